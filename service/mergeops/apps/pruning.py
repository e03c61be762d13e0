"""Works out whether an object that leaves git is deleted from its cluster, and by whom.

Each deployer has settings of its own, and heeds only its own marks on an object. Argo CD even has two sets: one for
an object that leaves an Application, and one for when the Application is deleted.
"""

from dataclasses import dataclass
from typing import Literal

from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import Target
from mergeops.core.resources import Resource, dig, items_at

Marks = dict[str, set[str]]
"""Annotations or labels, each with the values that keep an object."""

SYNC_OPTIONS = "argocd.argoproj.io/sync-options"
HELM_MARKS: Marks = {"helm.sh/resource-policy": {"keep"}}
ARGO_CD_PRUNE_MARKS: Marks = {SYNC_OPTIONS: {"prune=false", "prune=confirm"}}
ARGO_CD_DELETE_MARKS: Marks = {SYNC_OPTIONS: {"delete=false", "delete=confirm"}, **HELM_MARKS}
FLUX_MARKS: Marks = {
    "kustomize.toolkit.fluxcd.io/prune": {"disabled"},
    "kustomize.toolkit.fluxcd.io/reconcile": {"disabled"},
    "kustomize.toolkit.fluxcd.io/ssa": {"ignore"},
}


@dataclass(frozen=True)
class Fate:
    outcome: Literal["deleted", "deletable", "abandoned", "kept", "unknown"]
    """`deletable` goes with the next sync that someone asks to prune. `abandoned` stays in a cluster that its owner
    has left. `unknown` is up to the team's own pipeline."""
    by: str = ""
    """What deletes it or keeps it, as the subject of a sentence."""


UNKNOWN_FATE = Fate("unknown")


def fate_of(
    resource: Resource, before: Target, after: Target | None, was: Rendered, now: Rendered, removal: Fate | None
) -> Fate:
    """`after` is None if the whole target is gone, and `removal` then says what happens to its owner."""
    if removal and removal.outcome == "abandoned":
        return removal
    installer = was.installed_by.get(resource.identity)
    if release := next((each for each in was.resources if each.identity == installer), None):
        if resource.identity in was.chart_crds:
            return Fate("kept", "Helm, which never deletes what is in a chart's `crds` folder,")
        if not now.counterpart(release):
            if (own := fate_of(release, before, after, was, now, removal)).outcome == "kept":
                return own
            if dig(release.body, "spec", "suspend") is True:
                return Fate("kept", f"the suspension of {release.label}")
        return _unless_marked(resource, HELM_MARKS, Fate("deleted", release.label))
    if before.delivery == "helm":
        return _unless_marked(resource, HELM_MARKS, Fate("deleted" if after else "deletable", "Helm"))
    if not before.controller:
        return UNKNOWN_FATE
    return _when_pruned(resource, before, after) if after else _when_owner_goes(resource, before, removal)


def owner_label(target: Target) -> str:
    kind = "Application" if target.delivery == "argocd" else "Kustomization"
    return f"the {kind} {target.controller.name if target.controller else target.app}"


def _when_pruned(resource: Resource, before: Target, after: Target) -> Fate:
    """The old settings may still be in force when the change arrives, so either side's pruning counts."""
    settings = {each.controller.pruning for each in (before, after) if each.controller}
    if settings == {"never"}:
        return Fate("kept", f"{owner_label(before)}, which does not prune,")
    marks = FLUX_MARKS if before.delivery == "flux" else ARGO_CD_PRUNE_MARKS
    pruned = Fate("deleted" if "automatic" in settings else "deletable", owner_label(before))
    return _unless_marked(resource, marks, pruned)


def _when_owner_goes(resource: Resource, target: Target, removal: Fate | None) -> Fate:
    assert target.controller
    if removal and removal.outcome == "kept":
        return removal
    if not target.controller.cascades:
        if target.delivery == "flux":
            return Fate("kept", f"{owner_label(target)}, which deletes nothing when it goes,")
        if target.controller.generated_by or (removal and removal.outcome != "unknown"):
            return Fate("kept", f"{owner_label(target)}, which has no finalizer to delete it,")
        # Whoever deletes the Application by hand decides, and `argocd app delete` cascades by default.
        return _unless_marked(resource, ARGO_CD_DELETE_MARKS, Fate("deletable", owner_label(target)))
    if target.delivery == "flux":
        return _unless_marked(resource, FLUX_MARKS, Fate("deleted", owner_label(target)))
    if resource.kind == "CustomResourceDefinition":
        return Fate("kept", "Argo CD, which never deletes a CRD with its Application,")
    return _unless_marked(resource, ARGO_CD_DELETE_MARKS, Fate("deleted", owner_label(target)))


def _unless_marked(resource: Resource, marks: Marks, otherwise: Fate) -> Fate:
    # Only Flux reads its marks from labels too.
    for place in ("annotations", "labels") if marks is FLUX_MARKS else ("annotations",):
        for (*_, key), value in items_at(resource.body, "metadata", place):
            if marks.get(str(key), set()) & {option.strip().lower() for option in str(value).split(",")}:
                return Fate("kept", f"`{key}`")
    return otherwise
