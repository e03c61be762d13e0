"""Asks the cluster about a reference that git does not resolve."""

from typing import Literal

from mergeops.contracts.context import Context
from mergeops.contracts.references import ANY, HASH, Reference, is_cluster_wide
from mergeops.core.errors import MergeopsError
from mergeops.kube.cluster import Ref
from mergeops.review.references.inventory import Entry, Resolution
from mergeops.review.references.matching import is_meant, satisfies
from mergeops.review.references.tables import provided_by


def in_cluster(reference: Reference, in_git: Resolution, context: Context) -> Resolution | Literal["absent", "unknown"]:
    if reference.is_kind_guessed or (reference.namespace in (None, ANY) and not is_cluster_wide(reference.kind)):
        return "unknown"
    if reference.selector is not None:
        return Resolution(True) if not in_git.found and _has_live_match(reference, context) else "unknown"
    # Git will overwrite the ports of an object that it has. Keys may be added to one by something else.
    is_settled = in_git.found and not (reference.part and reference.part.noun == "key")
    if is_settled or HASH in reference.name:
        return "unknown"
    key = (reference.kind, reference.name, reference.namespace)
    try:
        live = None if key in context.removed else context.read_live(Ref(reference.api_version, *key))
    except MergeopsError:
        return "unknown"
    if not live:
        return "absent"
    provided = next(each for each in provided_by(live) if each.kind == live.kind)
    return Resolution(satisfies(reference, provided), Entry(provided, live))


def _has_live_match(reference: Reference, context: Context) -> bool:
    """No match proves nothing: a workload may be scaled to zero."""
    namespace, labels = str(reference.namespace), (reference.selector or {}).get("matchLabels")
    if reference.kind == "Pod":
        return isinstance(labels, dict) and bool(context.pod_names(namespace, labels))
    live = context.list_live(reference.api_version, reference.kind, namespace)
    provided = (each for one in live if one.key not in context.removed for each in provided_by(one))
    return any(
        each.kind == reference.kind and is_meant(reference, each) and satisfies(reference, each) for each in provided
    )
