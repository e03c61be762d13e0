"""Reads one object through the integrations' tables. A table is loaded when an object that it is for comes up."""

from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import TypeVar

from mergeops.contracts.references import ANY, PLACEHOLDER, Claim, Provided, Reference, ReferenceTable, itself
from mergeops.core.caching import once_per_object
from mergeops.core.resources import Resource
from mergeops.registry import integrations

UNKNOWN_GROUPS = "?"

T = TypeVar("T")


@once_per_object
def references_of(resource: Resource) -> list[Reference]:
    """Without those that name nothing, and those with a value that something else fills in later."""
    rows = (row for table in _tables_for(resource) for rows in _for_kind(table.refers, resource) for row in rows)
    return [each for row in rows for each in row(resource) if _is_definite(each)]


@once_per_object
def provided_by(resource: Resource) -> list[Provided]:
    if resource.family != "kubernetes":
        return []
    if not resource.body:
        return itself(resource)  # A live action that deletes an object gives only its name.
    found = [
        each for table in _tables_for(resource) for row in _for_kind(table.provides, resource) for each in row(resource)
    ]
    has_itself = any(each.kind == resource.kind for each in found)
    return found if has_itself else [*found, *itself(resource, is_watched=False)]


def claims_of(resource: Resource) -> list[Claim]:
    return [
        each for table in _tables_for(resource) for row in _for_kind(table.claims, resource) for each in row(resource)
    ]


def is_always_there(reference: Reference, referrer: Resource) -> bool:
    patterns = (each for table in _tables_for(referrer) for each in table.always_there.get(reference.kind, ()))
    return any(fnmatchcase(reference.name, each) for each in patterns)


def is_open_ended(resource: Resource) -> bool:
    """Whether objects may come of it that no table tells of, as from an unrendered chart or an unknown operator."""
    if resource.family != "kubernetes":
        return True
    own = _tables_under(resource.group)
    if not own:
        return "." in resource.group and not resource.group.endswith(".k8s.io")
    return any(resource.kind in table.open_ended for table in own)


def live_referrers(kind: str) -> list[str]:
    """Each `apiVersion/Kind` that is worth listing in the cluster when an object of this kind provides less."""
    tables = (each.load(name) for each in integrations() for name in each.reference_tables)
    return [each for table in tables for each in table.live_referrers.get(kind, ())]


def _is_definite(reference: Reference) -> bool:
    return bool(reference.name or reference.selector is not None) and not PLACEHOLDER.search(str(reference.identity))


def _for_kind(entries: Mapping[str, T], resource: Resource) -> Iterator[T]:
    return (entry for kinds, entry in entries.items() if kinds == ANY or resource.kind in kinds.split())


def _tables_for(resource: Resource) -> list[ReferenceTable]:
    if resource.family != "kubernetes":
        return _tables_under(resource.family)
    own = [each for key in (resource.group, f"{resource.group}/{resource.kind}") for each in _tables_under(key)]
    is_unknown = not own and resource.kind != "CustomResourceDefinition"
    return [*_tables_under(ANY), *(_tables_under(UNKNOWN_GROUPS) if is_unknown else own)]


def _tables_under(key: str) -> list[ReferenceTable]:
    return [load() for load in _loaders().get(key, ())]


@cache
def _loaders() -> dict[str, list[Callable[[], ReferenceTable]]]:
    found: dict[str, list[Callable[[], ReferenceTable]]] = {}
    for integration in integrations():
        for name, keys in integration.reference_tables.items():
            load = cache(partial(integration.load, name))
            for key in keys:
                found.setdefault(key, []).append(load)
    return found
