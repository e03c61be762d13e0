"""Reads the live object that each rendered one stands for."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from mergeops.core.errors import InputError, MergeopsError, UnreachableError
from mergeops.core.resources import ObjectKey, Resource, dig
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import OutOfScopeError, Reader
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.objects import Object

MAX_OBJECTS = 2000
READS_AT_ONCE = 8

Reading = Object | str | None
"""The live object, None if there is none, or why that cannot be told."""


def read_all(resources: Sequence[Resource], reader: Reader | None) -> list[Reading]:
    if len(resources) > MAX_OBJECTS:
        raise InputError(f"It has more than {MAX_OBJECTS:,} objects.")
    with ThreadPoolExecutor(READS_AT_ONCE) as pool:
        return list(pool.map(lambda each: _read(each, reader), resources))


def key_of(resource: Resource) -> ObjectKey:
    """With the hash that Kustomize gives a generated object, which `Resource.key` lacks."""
    kind, name, namespace = resource.key
    return kind, str(dig(resource.body, "metadata", "name") or name), namespace


def _read(resource: Resource, reader: Reader | None) -> Reading:
    if not reader:
        return "mergeops cannot read the cluster that it goes to."
    try:
        kind = reader.kind(resource.kind, resource.body["apiVersion"])
        if kind.namespaced and not resource.namespace:
            return "The repository does not say which namespace it goes to."
        return reader.get_named(kind, key_of(resource)[1], resource.namespace)
    except UnknownKindError:
        return None
    except OutOfScopeError:
        return "It is outside this repository's scope."
    except UnreachableError:
        raise
    except MergeopsError as error:
        return "mergeops may not read it." if isinstance(error, ApiError) and error.status == 403 else str(error)
