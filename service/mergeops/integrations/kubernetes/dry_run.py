"""Asks the API server whether it would accept objects. It needs a writer, so only actions use it."""

from collections.abc import Iterable, Sequence

from mergeops.core.errors import MergeopsError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.kubernetes.objects import FOUNDATIONS, is_generated, is_hook, ref_of, without_secrets
from mergeops.kube.api import ApiError
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.writer import Writer


def try_applying(
    writer: Writer, resources: Sequence[Resource], new_namespaces: Iterable[str] = (), *, for_others: bool = False
) -> list[str]:
    """A server-side dry run. Gives the warnings, among them each object that could not be tried.

    If it is `for_others` to apply, such as Argo CD, the applier need not have the rights.
    """
    coming = {*new_namespaces, *(each.name for each in resources if each.kind == "Namespace")}
    defined = {dig(each.body, "spec", "names", "kind") for each in resources if each.kind in FOUNDATIONS}
    warnings = []
    for each in (each for each in resources if not is_hook(each)):
        try:
            warnings += [f"{each.label}: {text}" for text in writer.apply(ref_of(each), each.body, dry_run=True)]
        except (ApiError, UnknownKindError) as error:
            if isinstance(error, UnknownKindError) and each.kind in defined:
                warnings.append(f"{each.label} was not tried: its kind is yet to be defined.")
            elif isinstance(error, ApiError) and error.status == 404 and each.namespace in coming:
                warnings.append(f"{each.label} was not tried: its namespace is yet to be created.")
            elif for_others and isinstance(error, ApiError) and error.is_lack_of_rights:
                warnings.append(f"{each.label} was not tried: the applier may not change it.")
            elif is_generated(each.body):
                warnings.append(f"{each.label} was not tried: it holds values that are generated at each deployment.")
            else:
                raise MergeopsError(without_secrets(f"{each.label}: {error}", resources)) from None
    return [without_secrets(each, resources) for each in warnings]
