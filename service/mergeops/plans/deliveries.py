"""How each target that a plan edits gets to its cluster: the steps, the checks, and what stands in the way."""

import posixpath
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.targets import Target
from mergeops.contracts.action import LiveAction
from mergeops.contracts.check import Check
from mergeops.contracts.deployer import deployer_of
from mergeops.contracts.policy import Effect
from mergeops.contracts.scope import Placement, Scope
from mergeops.plans import denials
from mergeops.plans.effects import git_effects
from mergeops.plans.plan import Intent


class Delivery(NamedTuple):
    change: TargetChange
    place: Placement | None = None
    """None if the repository is bound to no cluster."""
    steps: Sequence[LiveAction] = ()


class Deliveries:
    def __init__(self, intent: Intent, comparison: Comparison, scope: Scope) -> None:
        self._onboarded = _apps(intent, "onboarded")
        self._removed = _apps(intent, "removed", "released")
        events = filter(None, (each.app_event() for each in intent.actions))
        self._deleted_owners = {(each.owner_kind, each.name) for each in events}
        self._new_charts = _apps(intent, "scaffolded")
        self.undeployed_charts: list[str] = []
        self.effects: list[Effect] = []
        self.clusters: set[str | None] = set()
        self.made: list[Delivery] = []
        """Each target that will be deployed, by mergeops or by another."""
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
        is_in_cluster = _owner_name(change) in self._onboarded or any(
            each.family not in ("terraform", "workflow") for each in (*change.was.resources, *change.now.resources)
        )
        if not is_in_cluster or not scope.reaches_clusters:
            self.effects += git_effects(self._comparison, change, None)
            if change.changes:
                self.warnings.append(f"mergeops neither delivers nor verifies {target.label}; your own pipeline must.")
            if is_in_cluster and needs_delivery(change):
                self.made.append(Delivery(change))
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
        left = [each for each in effects if (each.touch.kind, each.touch.name) not in self._deleted_owners]
        gone = [each for each in left if each.deletes and _owner_name(change) not in self._removed]
        if gone and (not deployer_of(target).prunes or not change.after):
            what = f"{gone[0]}" + (f" and {len(gone) - 1} more" if len(gone) > 1 else "")
            self.warnings.append(
                f"This takes {what} out of git. mergeops neither prunes that nor checks that it is gone."
            )
        if needs_delivery(change):
            self._deliver(change, place)

    def _deliver(self, change: TargetChange, place: Placement) -> None:
        target, scope, head = change.target, self._scope, self._comparison.head
        deployer = deployer_of(target)
        steps, checks = deployer.deliver(change, place, head)
        if steps or checks or (not deployer.is_controller and change.changes):
            self.made.append(Delivery(change, place, steps))
        self.every_check += [each for each in checks if each not in self.every_check]
        if not place.can_read_workloads:
            if any(each.required_dry_runs(head) for each in steps):
                self.refusals.append(f"{target.label} must be dry-run first, in {target.cluster}, which is not known.")
            checks = deployer.checks_from_afar(checks)
            self.warnings.append(
                f"The cluster {target.cluster} is not known, "
                f"so only {deployer.title}'s word on {target.label} is checked."
            )
        # A step may write the whole target, and not only what this plan changes in it.
        for step in steps if scope.binding and not change.is_broken else ():
            self.refusals += denials.outside_binding(step.touches(head, None), scope.binding)
        self.steps += [each for each in steps if each not in self.steps]
        self.checks += [each for each in checks if each not in self.checks]


def needs_delivery(change: TargetChange) -> bool:
    """Removing a target deletes nothing by itself, so nothing follows that."""
    is_changed = change.changes or change.now.gaps or change.is_redeclared
    return bool(change.after and is_changed) and not change.target.is_terraform


def without_released(comparison: Comparison, intent: Intent) -> Comparison:
    """The objects of a released app leave git's care, and are not deleted."""
    names = _apps(intent, "released")
    rest = copy(comparison)
    rest.targets = [each for each in comparison.targets if each.after or _owner_name(each) not in names]
    return rest


def _is_bare_chart(target: Target) -> bool:
    """Whether it is a target only because a chart exists, with nothing that says where or how it is deployed."""
    is_inferred = posixpath.basename(target.inferred_from or "") == "Chart.yaml"
    return is_inferred and target.delivery == "external" and not target.namespace


def _owner_name(change: TargetChange) -> str | None:
    return change.target.controller.name if change.target.controller else None


def _apps(intent: Intent, *events: str) -> set[str]:
    found = filter(None, (each.app_event() for each in intent.actions))
    return {each.name for each in found if each.what in events}


def parents_first(changes: Sequence[TargetChange]) -> list[TargetChange]:
    """The order in which to deliver: a target comes after the one that deploys its owner."""

    def depth(change: TargetChange, seen: tuple[TargetChange, ...] = ()) -> int:
        others = (each for each in changes if each not in (change, *seen))
        parents = (each for each in others if deployer_of(change.target).is_declared_by(change.target, each))
        return max((1 + depth(each, (change, *seen)) for each in parents), default=0)

    return sorted(changes, key=depth)
