"""Looks again and again, until there is a observation or time is up."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from mergeops.apply.clusters import Clusters
from mergeops.apply.reporting import reported
from mergeops.apply.verify.conditions import NOT_BEGUN, hold
from mergeops.apply.verify.weighing import Round, final_status, overall, weighed
from mergeops.contracts.check import (
    Check,
    CheckContext,
    ObjectCheck,
    Observation,
    SustainedCheck,
)
from mergeops.contracts.results import CheckResult, Status
from mergeops.contracts.run import Run
from mergeops.core.errors import MergeopsError

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 3


def verify(
    checks: Sequence[Check], clusters: Clusters, run: Run, *, timeout: float, settle: float
) -> tuple[Status, list[CheckResult]]:
    """One result for each check, and one for each workload that a check turned out to cover."""
    look_at = partial(look, clusters=clusters, run=run)
    conditions = [each for each in checks if isinstance(each, SustainedCheck)]
    others = [each for each in checks if each not in conditions]
    found, is_time_up = watch(partial(_round, others, look_at), timeout, settle)
    results = [
        reported(check.name, final_status(each, is_time_up=is_time_up), each.detail, run) for check, each in found
    ]
    is_live = overall(each.status for each in results) == "ok"
    observations = hold(conditions, look_at, timeout) if conditions and is_live else [NOT_BEGUN] * len(conditions)
    for check, each in zip(conditions, observations, strict=True):
        results.append(reported(check.name, final_status(each, is_time_up=True), each.detail, run))
    return overall(each.status for each in results), results


def look(check: Check, clusters: Clusters, run: Run) -> Observation:
    try:
        return check.observe(CheckContext(clusters.reader(check.cluster), clusters.binding, run))
    except MergeopsError as error:
        return Observation("undelivered", f"It could not be read: {error}", is_unread=True)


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


def _round(checks: Sequence[Check], look_at: Callable[[Check], Observation]) -> Round:
    """Each read is at least as fresh as those that it is weighed against: controllers, then objects, then pods."""

    def turn(index: int) -> int:
        check = checks[index]
        return 1 + check.awaits_arrival if isinstance(check, ObjectCheck) else 0

    observations = {index: look_at(checks[index]) for index in sorted(range(len(checks)), key=turn)}
    found = [(check, observations[index]) for index, check in enumerate(checks)]
    planned = {(each.type, each.cluster, each.ref) for each in checks if isinstance(each, ObjectCheck)}
    further = (check for _, observation in found for check in observation.further_checks)
    return [*found, *((each, look_at(each)) for each in further if (each.type, each.cluster, each.ref) not in planned)]


def _unsettled(observation: Observation) -> Observation:
    if not observation.restarts:
        return observation
    return Observation(
        "unready", f"Its pods do not stay ready: their containers have restarted {observation.restarts} times."
    )
