"""Works out from a merge's rendered diff what to watch, and where. It reads no cluster."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from mergeops.apply.baseline import Baseline
from mergeops.apply.merges.watch import MergeWatch, TargetWatch, shows_arrival
from mergeops.apply.touched import in_diff
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.targets import Target
from mergeops.contracts.check import Check, ObjectCheck
from mergeops.contracts.deployer import deployer_of
from mergeops.contracts.scope import Placement, Scope
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.plans.deliveries import needs_delivery
from mergeops.plans.merge_receipt import TargetReceipt
from mergeops.repo import history

MAX_COMMITS = 250


def derive_watch(
    comparison: Comparison, scope: Scope, merged_at: datetime | None = None, environment: str | None = None
) -> MergeWatch:
    """With no `merged_at`, the first commit's date stands in. `environment` leaves out the targets of all others."""
    base, head = comparison.base.tree.snapshot, comparison.head.tree.snapshot
    if not (commits := history.since(head, base.commit, [""], limit=MAX_COMMITS)):
        raise InputError("The base already holds the head, so there is no change to verify.")
    changes = [
        each
        for each in comparison.targets
        if (each.changes or needs_delivery(each)) and not each.target.is_workflow and not each.target.repeats
        if not environment or comparison.head.environments.is_meant(environment, each.target.environment)
    ]
    watches = [(each, _watch_of(each, changes, comparison, scope)) for each in changes]
    for change, watch in watches:
        if watch and watch.checks and not watch.signs:
            watch.checks += _signs_of_parents(change.target, watches)
    return MergeWatch(
        base=base.commit,
        commits=[each.sha for each in commits],
        merged_at=merged_at or commits[-1].date,
        targets=[watch for _, watch in watches if watch],
        not_watched=[change.target.label for change, watch in watches if not watch],
    )


def _watch_of(
    change: TargetChange, changes: Sequence[TargetChange], comparison: Comparison, scope: Scope
) -> TargetWatch | None:
    """None for a target that the merge does not bring to one of the clusters."""
    target, base, head = change.target, comparison.base, comparison.head
    bound = scope.bound_cluster(target, head.config)
    is_elsewhere = bound and not scope.is_local and not scope.holds(bound)
    if target.is_terraform or is_elsewhere or (change.is_ahead_of_pin and target.pin and target.pin.is_fixed):
        return None
    watch = TargetWatch(
        receipt=TargetReceipt(app=target.app, environment=target.environment, cluster=target.cluster), key=target.key
    )
    deployer, side = deployer_of(target), head if change.after else base
    try:
        # On the command line, the caller has chosen the context for this very change.
        place = _place(target, [each.target for each in changes] if scope.is_local else side.targets, head, scope)
        checks = deployer.deliver(change, place, head).checks if needs_delivery(change) else []
    except InputError as error:
        watch.receipt.state, watch.receipt.is_final = "unknown", True
        watch.receipt.detail = head.tree.snapshot.redactor.text(str(error))
        return watch

    watch.awaited = deployer.awaited(target)
    watch.files = sorted(side.inputs(target) | target.defined_by)
    watch.previous_commit = next(
        (each.sha for each in history.touching(base.tree.snapshot, watch.files, limit=1)), None
    )
    if not place.can_read_workloads:
        watch.checks = deployer.checks_from_afar(checks)
        return watch

    removed = list(_removed(change, comparison))
    watch.removals = [*deployer.absence_checks(removed, place)]
    gone = {each.name for each in watch.removals}
    watch.checks = [each for each in checks if each.name not in gone]
    pruned = [each for each in removed if change.fate_of(each).outcome == "deleted"]
    watch.pruned = [each.name for each in deployer.absence_checks(pruned, place)]
    if not watch.signs and watch.removals:
        watch.awaits_removals = all(change.fate_of(each).outcome in ("deleted", "unknown") for each in removed)
    touched = list(in_diff(change, place.cluster, head.tree.snapshot.redactor))
    watch.baseline = Baseline(touched=touched, keeps_to_diff=True)
    return watch


def _place(target: Target, others: Sequence[Target], head: Catalog, scope: Scope) -> Placement:
    """A look at the wrong cluster could find a namesake there, and call the change live."""
    if not target.remote_cluster:
        others = [each for each in others if not each.remote_cluster]
        if not scope.known_cluster(target, head.config, others):
            setting = f"`environments.{target.environment}.cluster`"
            advice = "Name one environment, and its context." if scope.is_local else f"Set {setting} in the config."
            raise InputError(f"It is not known which cluster holds it. {advice}")
    return scope.place(target, head.config)


def _removed(change: TargetChange, comparison: Comparison) -> Iterator[Resource]:
    """Without the objects that only move to another target in the same place."""
    for removal in change.changes:
        if removal.before and not removal.after:
            elsewhere = comparison.changes_to(removal.before.identity)
            if not any(each.after and comparison.same_place(change.target, to.target) for to, each in elsewhere):
                yield removal.before


def _signs_of_parents(target: Target, watches: Sequence[tuple[TargetChange, TargetWatch | None]]) -> list[Check]:
    """Of a chart that was not rendered, only the object that declares it shows that the new version has arrived."""
    parents = (watch for change, watch in watches if watch and deployer_of(target).is_declared_by(target, change))
    return [each for watch in parents for each in watch.signs if isinstance(each, ObjectCheck)]


def successor_signs(merged: Catalog, main: Catalog, watch: TargetWatch, scope: Scope) -> list[Check]:
    """What shows that the target is as the default branch has it now, and no longer as the merge left it."""
    before, after = merged.by_key.get(watch.key), main.by_key.get(watch.key)
    if before and after:
        change = TargetChange(before, after, merged.rendered(before), main.rendered(after), [])
        with suppress(InputError):
            checks = deployer_of(after).deliver(change, scope.place(after, main.config), main).checks
            return [each for each in checks if isinstance(each, ObjectCheck) and shows_arrival(each)]
    return []
