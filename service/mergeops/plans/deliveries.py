"""How each target that a plan edits gets to its cluster: the steps, the checks, and what stands in the way."""

import posixpath
from copy import copy

from mergeops.actions.action import LiveAction
from mergeops.actions.argocd import Onboard, Remove
from mergeops.actions.checks import ArgoSynced, Check
from mergeops.actions.delivery import delivery_for, parents_first
from mergeops.actions.dry_run import DryRun
from mergeops.actions.helm import CreateChart, Upgrade
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.targets import Target
from mergeops.plans import denials
from mergeops.plans.effects import Effect, git_effects
from mergeops.plans.plan import Intent
from mergeops.plans.scope import Scope


class Deliveries:
    def __init__(self, intent: Intent, comparison: Comparison, scope: Scope) -> None:
        self._onboarded = {each.app for each in intent.actions if isinstance(each, Onboard)}
        self._removed = {each.app for each in intent.actions if isinstance(each, Remove)}
        self._new_charts = {each.name for each in intent.actions if isinstance(each, CreateChart)}
        self.undeployed_charts: list[str] = []
        self.effects: list[Effect] = []
        self.clusters: set[str | None] = set()
        self.steps: list[LiveAction] = []
        self.checks: list[Check] = []
        self.every_check: list[Check] = []
        """Also those that need a cluster which is not known here, so that everyone derives the same digest."""
        self.warnings: list[str] = []
        self.refusals: list[str] = []
        self._comparison, self._scope = comparison, scope
        for change in parents_first(comparison.targets):
            self._add(change)

    def _add(self, change: TargetChange) -> None:
        target, scope, config = change.target, self._scope, self._comparison.base.config
        if target.app in self._new_charts and not change.before and _is_bare_chart(target):
            self.undeployed_charts.append(target.app)
            return
        is_in_cluster = _application(change) in self._onboarded or any(
            each.family not in ("terraform", "workflow") for each in (*change.was.resources, *change.now.resources)
        )
        if not is_in_cluster or not scope.reaches_clusters:
            self.effects += git_effects(self._comparison, change, None)
            if change.changes:
                self.warnings.append(f"mergeops neither delivers nor verifies {target.label}; your own pipeline must.")
            return
        bound = scope.bound_cluster(target, config)
        if bound and not scope.is_local and not scope.holds(bound):
            self.refusals.append(f"{target.label} is in the cluster {bound}, which this repository is not bound to.")
            return
        place = scope.place(target, config)
        effects = list(git_effects(self._comparison, change, place.cluster))
        self.effects += effects
        if change.changes or change.now.gaps:
            self.clusters.add(place.cluster if place.can_read_workloads else target.cluster)
        left = [each for each in effects if each.touch.kind != "Application" or each.touch.name not in self._removed]
        gone = [each for each in left if each.deletes and _application(change) not in self._removed]
        if gone and (target.delivery != "helm" or not change.after):
            what = f"{gone[0]}" + (f" and {len(gone) - 1} more" if len(gone) > 1 else "")
            self.warnings.append(
                f"This takes {what} out of git. mergeops neither prunes that nor checks that it is gone."
            )
        steps, checks = delivery_for(change, place.cluster, place.argocd)
        self.every_check += [each for each in checks if each not in self.every_check]
        if not place.can_read_workloads:
            if any(isinstance(each, DryRun) for each in steps):
                self.refusals.append(f"{target.label} must be dry-run first, in {target.cluster}, which is not known.")
            checks = [
                each.model_copy(update={"with_workloads": True}) for each in checks if isinstance(each, ArgoSynced)
            ]
            self.warnings.append(
                f"The cluster {target.cluster} is not known, so only Argo CD's word on {target.label} is checked."
            )
        # Pins the charts that Helm will download. With no reader, every derivation pins the same.
        steps = [each.prepared(self._comparison.head, None) if isinstance(each, Upgrade) else each for each in steps]
        # Helm and kubectl write the whole target, and not only what this plan changes in it.
        for step in steps if scope.binding and not change.is_broken else ():
            self.refusals += denials.outside_binding(step.touches(self._comparison.head, None), scope.binding)
        self.steps += [each for each in steps if each not in self.steps]
        self.checks += [each for each in checks if each not in self.checks]


def without_released(comparison: Comparison, intent: Intent) -> Comparison:
    """The objects of an Application that is removed with no cascade leave git's care, and are not deleted."""
    names = {each.app for each in intent.actions if isinstance(each, Remove) and not each.cascade}
    rest = copy(comparison)
    rest.targets = [each for each in comparison.targets if each.after or _application(each) not in names]
    return rest


def _is_bare_chart(target: Target) -> bool:
    """Whether it is a target only because a chart exists, with nothing that says where or how it is deployed."""
    is_inferred = posixpath.basename(target.inferred_from or "") == "Chart.yaml"
    return is_inferred and target.delivery == "external" and not target.namespace


def _application(change: TargetChange) -> str | None:
    target = change.target
    return target.controller.name if target.delivery == "argocd" and target.controller else None
