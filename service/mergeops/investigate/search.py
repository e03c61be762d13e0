"""Looks in a cluster for a name that the repository does not know."""

from collections.abc import Iterable
from itertools import product

from mergeops.investigate.signals.signals import WORKLOAD_KINDS
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader
from mergeops.kube.discovery import NAMESPACE_NAME, OBJECT_NAME


def namespaces_running(reader: Reader, name: str, among: Iterable[str] | None) -> list[str]:
    """Those in scope that have a workload of this name. A refusal matters only if nothing is found."""
    if not OBJECT_NAME.fullmatch(name):
        return []
    places = [None] if among is None else [each for each in among if _may_look_in(reader, each)]
    found, refusal = set[str](), None
    for kind, place in product(WORKLOAD_KINDS, places):
        try:
            named = reader.list(kind, place, fields=f"metadata.name={name}", whole=False)
            found |= {each["metadata"]["namespace"] for each in named}
        except ApiError as error:
            refusal = error
    if refusal and not found:
        raise refusal
    return sorted(found)


def has_namespace(reader: Reader, name: str) -> bool:
    return _may_look_in(reader, name) and bool(reader.get_named("Namespace", name))


def _may_look_in(reader: Reader, namespace: str) -> bool:
    return bool(NAMESPACE_NAME.fullmatch(namespace)) and reader.may_read(namespace)
