"""Finds the APIs to render a chart with, when the cluster lacks an add-on that the first rendering assumed."""

from collections.abc import Iterable

from mergeops.core.resources import Resource
from mergeops.integrations.helm.render.cluster_questions import BUILT_IN_KINDS
from mergeops.kube.cluster import Reader
from mergeops.kube.discovery import UnknownKindError


def apis_if_any_is_lacking(resources: Iterable[Resource], reader: Reader) -> tuple[str, ...]:
    """The APIs to render with instead. It is empty if the cluster serves the kind of every object."""
    served, is_any_lacking = set(BUILT_IN_KINDS), False
    kinds = {(each.body["apiVersion"], each.kind) for each in resources if each.family == "kubernetes"}
    for api_version, kind in kinds:
        try:
            reader.kind(kind, api_version)
            served |= {api_version, f"{api_version}/{kind}"}
        except UnknownKindError:
            is_any_lacking = True
    return tuple(sorted(served)) if is_any_lacking else ()
