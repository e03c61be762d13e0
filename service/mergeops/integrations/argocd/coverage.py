"""Finds the changes to an Application, an ApplicationSet or a cluster whose effect no rendering shows."""

from collections.abc import Iterator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import ResourceChange
from mergeops.apps.fields import value_at
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import Unseen
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.argocd.catalog import expansion_of, needs_clusters
from mergeops.integrations.argocd.render.application_sets import Expansion, Generated
from mergeops.integrations.argocd.render.caveats import revision_of
from mergeops.integrations.argocd.render.clusters import KnownClusters, cluster_in
from mergeops.integrations.argocd.render.stand_in_fit import unknown_choice


def repointed_sources(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    """Two addresses may both be taken for this repository's, and a revision that was left may not be at hand."""
    for change in (each for each in target.changes if each.resource.group == "argoproj.io"):
        for field in (each for each in change.fields if each.steps[-1:] in (("repoURL",), ("targetRevision",))):
            source = value_at(change.resource.body, field.steps[:-1])
            is_from_git = not dig(source, "chart") and not str(dig(source, "repoURL")).startswith("oci://")
            # A revision that is named now is a gap of the Application's own target.
            is_unpinned = revision_of(field.before) and not revision_of(field.after)
            if (
                is_from_git
                and field.before
                and (is_unpinned or (field.steps[-1] == "repoURL" and field.after))
                and _remote_words(comparison).isdisjoint(map(str, (field.before, field.after)))
            ):
                reason = (
                    f"{change.resource.label} has a new `{field.steps[-1]}`, and the other side was not fetched. "
                    "Compare the two yourself."
                )
                yield Unseen(tracer.cause(change, field.steps).path, reason)


def _remote_words(comparison: Comparison) -> set[str]:
    """The addresses and revisions that the changed targets fetched, or have a gap for."""
    renderings = (side for each in comparison.targets for side in (each.was, each.now))
    remotes = (one for each in renderings for one in (*each.fetched, *(gap.remote for gap in each.gaps)) if one)
    return {word for each in remotes for word in each}


def clusters_without_folders(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    """A cluster that a merge names gives no target if its folder is missing. The change may be what makes it so."""
    base, head = comparison.base, comparison.head
    gone = base.declaration_of(target.before) if target.before and not target.after else None
    if gone and gone.generated_by:
        for application, path in _expansion(head, gone.generated_by).left_out:
            if application.body["metadata"]["name"] == gone.name and target.paths:
                yield Unseen(target.paths[0], _without_folder(application, path))
    for change, application, path in newly_left_out(comparison, target):
        yield Unseen(tracer.cause(change, ("spec", "generators")).path, _without_folder(application, path))


def newly_left_out(comparison: Comparison, target: TargetChange) -> Iterator[tuple[ResourceChange, Generated, str]]:
    """The Applications that an edit to an ApplicationSet leaves without a folder, each with that folder."""
    base, head = comparison.base, comparison.head
    for change in (each for each in target.changes if each.after and each.resource.kind == "ApplicationSet"):
        was, now = (
            _expansion(catalog, Declaration(side.body, "", frozenset())).left_out if side else []
            for catalog, side in ((base, change.before), (head, change.after))
        )
        # It is another Argo CD's cluster, if that one deploys it.
        settled = {each.controller.name for each in head.targets if each.controller}
        settled |= {each.body["metadata"]["name"] for each, _ in was}
        yield from ((change, each, path) for each, path in now if each.body["metadata"]["name"] not in settled)


def changed_selectors(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    """Every selector is assumed to match the clusters that a merge names, so a new one changes no target."""
    for change in (each for each in target.changes if each.after and each.resource.kind == "ApplicationSet"):
        if field := next((each for each in change.fields if {"clusters", "selector"} <= set(each.steps)), None):
            application_set = Declaration(change.resource.body, "", frozenset())
            if any(each.is_assumed for each in _expansion(comparison.head, application_set).applications):
                yield Unseen(tracer.cause(change, field.steps).path, unknown_choice(application_set).reason)


def _expansion(catalog: Catalog, application_set: Declaration) -> Expansion:
    try:
        return expansion_of(catalog.layout, application_set)
    except InputError:
        return Expansion([], [])  # Its own target says why.


def _without_folder(application: Generated, path: str) -> str:
    return (
        f"The Application {application.body['metadata']['name']} needs {path}, which is not there. "
        "If its cluster is registered, Argo CD cannot sync it."
    )


def unfollowed_clusters(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    """ApplicationSets are expanded without a cluster's Secret that only another app's chart or overlay completes."""
    for change in target.changes:
        sides = [cluster_in(each.body) if each else None for each in (change.before, change.after)]
        if sides[0] == sides[1]:
            continue
        for catalog, cluster in zip((comparison.base, comparison.head), sides, strict=True):
            owners = (node.declaration.generated_by or node.declaration for node in catalog.nodes if node.declaration)
            sets = [each for each in dict.fromkeys(owners) if needs_clusters(each)]
            known = catalog.layout.shared(KnownClusters)
            if cluster and sets and not any(cluster in known.seen_by(each) for each in sets):
                reason = (
                    f"{change.resource.label} registers a cluster with Argo CD, and which Applications follow from "
                    "that was not worked out. Check with `argocd appset generate`."
                )
                yield Unseen(tracer.cause(change, ("metadata", "labels")).path, reason)
