"""What Flux writes: a Kustomization's objects with a server-side apply, and a HelmRelease's with Helm."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from mergeops.apps.live.prediction import WriteMethod
from mergeops.contracts.writes import Write
from mergeops.core.errors import MergeopsError
from mergeops.core.resources import Resource
from mergeops.integrations.flux.client import FluxObject, has_keeping_mark, owner_of
from mergeops.integrations.kubernetes.objects import annotation, ref_of
from mergeops.integrations.kubernetes.writes import bodies_of, with_unknown_values, writing
from mergeops.kube.cluster import Reader, Ref

FIELD_MANAGER = "kustomize-controller"


def applied_by_kustomization(resources: Iterable[Resource], earlier: Sequence[Resource]) -> list[Write]:
    """Flux takes over what kubectl has written, so a field that was added by hand goes."""
    previous = bodies_of(earlier)

    def method_for(resource: Resource) -> WriteMethod:
        policy = annotation(resource.body, "kustomize.toolkit.fluxcd.io/ssa").lower()
        return WriteMethod(
            FIELD_MANAGER,
            previous.get(resource.identity),
            spares=lambda live: [()] if policy in ("ifnotpresent", "ignore") or _is_paused(live) else [],
            undoes_edits=policy != "merge",
        )

    return writing(map(_without_variables, resources), method_for)


def applied_by_release(resources: Iterable[Resource], earlier: Sequence[Resource]) -> list[Write]:
    previous = bodies_of(earlier)
    return writing(
        map(_without_variables, resources),
        lambda each: WriteMethod(previous=previous.get(each.identity), reads_last_applied=False),
    )


def pruned_by(kustomization: FluxObject, coming: Sequence[Resource], reader: Reader) -> list[Ref]:
    """What its inventory lists, and git no longer has."""
    staying = {(each.kind, ref_of(each).name, place) for each in coming for place in (each.namespace, None)}
    left = [each for each in kustomization.inventory or () if kustomization.prunes and each[1:] not in staying]
    return [each for each in left if not _is_spared(each, kustomization, reader)]


def _is_spared(ref: Ref, owner: FluxObject, reader: Reader) -> bool:
    with suppress(MergeopsError):
        live = reader.get(ref)
        return not live or has_keeping_mark(live) or owner_of(live) not in (None, owner.address)
    return False


def _is_paused(live: dict[str, object]) -> bool:
    return annotation(live, "kustomize.toolkit.fluxcd.io/reconcile").lower() == "disabled"


def _without_variables(resource: Resource) -> Resource:
    """Flux fills in `${name}` from objects that may not be in git."""
    return with_unknown_values(resource, lambda _, text: "${" in text)
