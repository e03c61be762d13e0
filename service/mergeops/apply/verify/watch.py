"""Looks again and again, until there is a verdict or time is up."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from mergeops.actions.action import Run
from mergeops.actions.checks import (
    Check,
    ConditionHolds,
    ObjectCheck,
    WorkloadReady,
    about,
)
from mergeops.actions.results import CheckResult, Status
from mergeops.apply.clusters import Clusters
from mergeops.apply.reporting import reported
from mergeops.apply.verify.conditions import NOT_BEGUN, hold
from mergeops.apply.verify.reading import look
from mergeops.apply.verify.verdict import Verdict
from mergeops.apply.verify.weighing import AfterDelivery, Round, final_status, overall, weighed

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 3


def verify(
    checks: Sequence[Check], clusters: Clusters, run: Run, *, timeout: float, settle: float
) -> tuple[Status, list[CheckResult]]:
    """One result for each check, and one for each workload that a check turned out to cover."""
    look_at = partial(look, clusters=clusters, run=run)
    conditions = [each for each in checks if isinstance(each, ConditionHolds)]
    others = [each for each in checks if each not in conditions]
    found, is_time_up = watch(partial(_round, others, look_at), timeout, settle)
    results = [
        reported(check.name, final_status(each, is_time_up=is_time_up), each.detail, run) for check, each in found
    ]
    is_live = overall(each.status for each in results) == "ok"
    verdicts = hold(conditions, look_at, timeout) if conditions and is_live else [NOT_BEGUN] * len(conditions)
    for check, each in zip(conditions, verdicts, strict=True):
        results.append(reported(check.name, final_status(each, is_time_up=True), each.detail, run))
    return overall(each.status for each in results), results


def watch(
    one_round: Callable[[], Round],
    timeout: float,
    settle: float,
    now: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], None] = time.sleep,
) -> tuple[Round, bool]:
    """Gives the last round, and whether time ran out. Pods that are ready by then still get to settle."""
    start = now()
    calm_since, restarts = None, None
    while True:
        found = weighed(one_round())
        states, moment = {each.state for _, each in found}, now()
        if "failed" in states:
            return found, False
        counts = [each.restarts for _, each in found if each.restarts is not None]
        is_time_up = moment - start >= timeout
        if not states <= {"ok", "superseded", "skipped"}:
            calm_since = None
        elif calm_since is None or counts != restarts:
            if is_time_up and calm_since is not None:
                return [(check, _unsettled(each)) for check, each in found], True
            calm_since, restarts = moment, counts
        if calm_since is None and is_time_up:
            return found, True
        if calm_since is not None and (not counts or moment - calm_since >= settle):
            return found, False
        sleep(min(LONGEST_PAUSE_SECONDS, FIRST_PAUSE_SECONDS + (moment - start) / 30))


def _round(checks: Sequence[Check], look_at: Callable[[Check], Verdict]) -> Round:
    """Each read is at least as fresh as those that it is weighed against: controllers, then objects, then pods."""
    order = sorted(
        range(len(checks)), key=lambda n: (isinstance(checks[n], ObjectCheck), isinstance(checks[n], AfterDelivery))
    )
    verdicts = {index: look_at(checks[index]) for index in order}
    found = [(check, verdicts[index]) for index, check in enumerate(checks)]
    return [*found, *((check, look_at(check)) for check in _uncovered_workloads(found))]


def _uncovered_workloads(found: Round) -> Iterator[WorkloadReady]:
    covered = {(check.cluster, check.ref) for check, _ in found if isinstance(check, WorkloadReady)}
    for check, verdict in found:
        for ref in (ref for ref in verdict.workloads if (check.cluster, ref) not in covered):
            yield WorkloadReady(**about(ref, check.cluster))


def _unsettled(verdict: Verdict) -> Verdict:
    if not verdict.restarts:
        return verdict
    return Verdict("unready", f"Its pods do not stay ready: their containers have restarted {verdict.restarts} times.")
