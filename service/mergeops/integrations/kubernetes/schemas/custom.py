"""Finds what defines a custom kind: a CRD that the repository renders, the cluster's, or the server's catalog."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from mergeops.contracts.context import Context
from mergeops.contracts.node import Node, body
from mergeops.core.errors import MergeopsError, UnreachableError
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.schemas.built_in import Schema
from mergeops.integrations.kubernetes.schemas.catalog import schema_in_catalog
from mergeops.integrations.kubernetes.schemas.in_git import CRD, crds_in, defines
from mergeops.kube.cluster import Ref


@dataclass(frozen=True)
class Definition:
    """What one source says of a kind in one version of its API."""

    source: Literal["git", "cluster", "catalog"]
    schema: Schema | None
    """None if the CRD does not serve that version."""
    served: tuple[str, ...] = ()
    """The versions that the CRD serves and has not deprecated."""
    is_deprecated: bool = False


def definitions_of(resource: Resource, context: Context) -> Iterator[Definition]:
    """From the first source that has any. Git may have several, and each is rendered only when it is asked for."""
    api_version = body(resource).at("apiVersion").text
    version = api_version.rpartition("/")[2]
    is_found = False
    for crd in _in_git(resource, context):
        is_found = True
        yield _definition("git", crd, version)
    if is_found:
        return
    if live := _in_cluster(resource, api_version, context):
        yield _definition("cluster", live, version)
    elif context.schema_catalog:
        try:
            if schema := schema_in_catalog(context.schema_catalog, api_version, resource.kind):
                yield Definition("catalog", schema)
        except UnreachableError as error:
            context.note("The schema catalog could not be read", str(error))


def _in_git(resource: Resource, context: Context) -> Iterable[Resource]:
    """A CRD that is deployed together with the object settles it."""
    beside = [each for each in context.objects if each.kind == CRD and defines(each, resource.group, resource.kind)]
    return beside or (crds_in(context.neighbours, resource.group, resource.kind) if context.neighbours else ())


def _in_cluster(resource: Resource, api_version: str, context: Context) -> Resource | None:
    with suppress(MergeopsError):
        if reader := context.connect():
            name = f"{reader.kind(resource.kind, api_version).plural}.{resource.group}"
            return context.find_live(Ref("apiextensions.k8s.io/v1", CRD, name))
    return None


def _definition(source: Literal["git", "cluster"], crd: Resource, version: str) -> Definition:
    served = [each for each in body(crd).at("spec", "versions") if each.at("served").is_true]
    current = tuple(each.at("name").text for each in served if not each.at("deprecated").is_true)
    entry = next((each for each in served if each.at("name").text == version), Node(None))
    if not entry:
        return Definition(source, None, current)
    schema = entry.at("schema", "openAPIV3Schema").value
    return Definition(source, schema if isinstance(schema, dict) else {}, current, entry.at("deprecated").is_true)
