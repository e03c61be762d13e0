"""One look at a change: has it arrived, and do the objects that it touches work? It knows no plan, and never waits.

A look goes as far as it can. The checks by kind begin once the deployers have done their part, and those on Services,
routes and claims once the workloads have rolled out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mergeops.apply.baseline import Baseline
from mergeops.apply.clusters import Clusters
from mergeops.apply.observing import Observations, fault_key, observe, read_together, unread
from mergeops.apply.touched import ByKind, checks_by_kind, with_those_of
from mergeops.contracts.check import Check, CheckContext, ObjectCheck, Observation
from mergeops.contracts.run import Run
from mergeops.core.errors import MergeopsError


@dataclass(frozen=True)
class Look:
    found: Observations
    by_kind: ByKind = field(default_factory=ByKind)


class UnknownDependents(Check):
    """Stands in a look for the checks that could not be worked out."""

    type: Literal["dependents"] = "dependents"
    why: Observation

    @property
    def name(self) -> str:
        return "What depends on the touched objects works"

    def observe(self, context: CheckContext) -> Observation:
        return self.why


def look(checks: Sequence[Check], baseline: Baseline, clusters: Clusters, run: Run) -> Look:
    """`checks` say whether the change has arrived. They come from a plan, or from a rendered diff."""

    def observed(some: Iterable[Check]) -> Observations:
        found = ((check, observe(check, clusters, run, is_planned=check in checks)) for check in some)
        return [(check, _beside_baseline(check, each, baseline)) for check, each in found]

    in_turn = observed(sorted(checks, key=_turn))
    planned = sorted(in_turn, key=lambda each: checks.index(each[0]))
    if not all(each.holds for check, each in planned if not isinstance(check, ObjectCheck)):
        return Look(read_together(planned))

    try:
        touched = with_those_of(checks, baseline.touched, clusters, run)
        is_known = baseline.faults is not None and not baseline.keeps_to_diff
        by_kind = checks_by_kind([each for each in touched if is_known or not each.only_if_changed], clusters)
    except MergeopsError as error:
        unknown = [] if any(each.is_unread for _, each in planned) else [UnknownDependents(why=unread(error))]
        return Look([*read_together(planned), *observed(unknown)])

    further = [each for each in by_kind.checks if not any(_replaces(other, each) for other in checks)]
    found = read_together([*planned, *observed(each for each in further if not each.awaits_workloads)])
    if all(each.holds for check, each in found if not _is_a_side_check(check)):
        found = [*found, *observed(each for each in further if each.awaits_workloads)]
    if by_kind.unread:
        refused = Observation("skipped", f"Not checked: the reader may not list {', '.join(by_kind.unread)}.")
        found = [*found, *observed([UnknownDependents(why=refused)])]
    return Look(found, by_kind)


def _turn(check: Check) -> int:
    """Each read is at least as fresh as those that it is compared with: controllers, then objects, then pods."""
    return 1 + check.awaits_arrival if isinstance(check, ObjectCheck) else 0


def _is_a_side_check(check: Check) -> bool:
    """It asks what another system, such as Traefik, makes of an object. Pods do not wait for that."""
    return isinstance(check, ObjectCheck) and check.awaits_arrival and not check.judges_health


def _replaces(planned: Check, by_kind: ObjectCheck) -> bool:
    def place(check: ObjectCheck) -> object:
        return check.cluster, check.kind, check.object, check.namespace or "default"

    if not isinstance(planned, ObjectCheck) or place(planned) != place(by_kind):
        return False
    return planned.type == by_kind.type or (planned.judges_health and by_kind.judges_health)


def _beside_baseline(check: Check, found: Observation, baseline: Baseline) -> Observation:
    """An old fault does not fail the change, and proves nothing about it either. It gets time to clear up."""
    if found.if_new and fault_key(check) in baseline.sound:
        return found.if_new
    earlier = (baseline.faults or {}).get(fault_key(check), ())
    if found.state in ("unready", "failed") and found.faults and set(found.faults) <= set(earlier):
        detail = f"It was already failing before the change. {found.detail}"
        return Observation("skipped", detail, restarts=0, is_old_fault=True)
    return found
