"""Proves with fresh reads that a plan worked.

`watch` observes every check in rounds until they all hold, one fails, or time is up. Each observation is read beside
the others of its round: ready pods prove nothing while they are still the old ones. `hold` then watches the sustained
checks, which begin only once the change is live, so that the old state cannot meet them.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from mergeops.apply.clusters import Clusters
from mergeops.apply.execute import StepStatus, reported
from mergeops.contracts.check import (
    Check,
    CheckContext,
    DeliveryCheck,
    ObjectCheck,
    Observation,
    SustainedCheck,
)
from mergeops.contracts.results import CheckResult, Status
from mergeops.contracts.run import Run
from mergeops.core.errors import MergeopsError

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 3
Observations = Sequence[tuple[Check, Observation]]

WORST_FIRST: tuple[Status, ...] = ("failed", "pending", "superseded")
LONGEST_SUSTAINED_PAUSE_SECONDS = 10
NOT_BEGUN = Observation("skipped", "Not checked, because the checks before it did not pass.")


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
    one_round: Callable[[], Observations],
    timeout: float,
    settle: float,
    now: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], None] = time.sleep,
) -> tuple[Observations, bool]:
    """Gives the last round, and whether time ran out. Pods that are ready by then still get to settle."""
    start = now()
    calm_since, restarts = None, None
    while True:
        found = read_together(one_round())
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


def _round(checks: Sequence[Check], look_at: Callable[[Check], Observation]) -> Observations:
    """Each read is at least as fresh as those that it is compared with: controllers, then objects, then pods."""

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


def read_together(found: Observations) -> Observations:
    """Reads each observation beside the others of its round."""
    deliveries = [(check, each) for check, each in found if isinstance(check, DeliveryCheck)]
    controllers = {check.key: each for check, each in deliveries}
    synced = {check.key for check, each in deliveries if check.is_last_step and each.state == "ok"}

    def in_context(check: Check, observation: Observation) -> Observation:
        if not isinstance(check, ObjectCheck) or observation.is_unread:
            return observation
        controller = controllers.get(check.via or "")
        if not check.awaits_arrival:
            observation = _unless_superseded(observation, controller)
            is_overdue = observation.state == "undelivered" and check.via in synced
            return replace(observation, state="unready") if is_overdue else observation
        beside = [_unless_superseded(each, controller) for other, each in found if _is_beside(other, check)]
        # Its own fields tell first: a controller may hold back its word until the pods are healthy.
        return _once_delivered(observation, beside or ([controller] if controller else []))

    return [(check, in_context(check, observation)) for check, observation in found]


def final_status(observation: Observation, *, is_time_up: bool) -> StepStatus:
    if observation.state == "unready":
        return "failed" if is_time_up else "pending"
    return "pending" if observation.state == "undelivered" else observation.state


def overall(statuses: Iterable[str]) -> Status:
    present = set(statuses)
    return next((each for each in WORST_FIRST if each in present), "ok")


def _is_beside(other: Check, workload: ObjectCheck) -> bool:
    if not isinstance(other, ObjectCheck) or not other.proves_arrival:
        return False
    return (other.cluster, other.ref) == (workload.cluster, workload.ref)


def _unless_superseded(observation: Observation, controller: Observation | None) -> Observation:
    if observation.state != "undelivered" or observation.is_unread or not controller or not controller.later_commit:
        return observation
    detail = f"The later commit {controller.later_commit[:12]} is live. {observation.detail}"
    return replace(observation, state="superseded", detail=detail)


def _once_delivered(pods: Observation, delivery: Sequence[Observation]) -> Observation:
    """Until the change arrives, the pods are the old ones, whether they are ready or crashing."""
    states = {each.state for each in delivery}
    if "superseded" in states:
        return Observation("superseded", "Its pods are those of a later commit.")
    return pods if states <= {"ok"} else Observation("undelivered", "The change has not reached it.")


def hold(
    conditions: Sequence[SustainedCheck],
    look: Callable[[SustainedCheck], Observation],
    timeout: float,
    now: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], None] = time.sleep,
) -> list[Observation]:
    """Each has `timeout` to begin its unbroken stretch, as a rate still holds the minutes before the change. All must
    hold at the end."""
    start, since = now(), dict[int, float]()
    pause = min(LONGEST_SUSTAINED_PAUSE_SECONDS, *(each.seconds / 4 for each in conditions))
    while True:
        observations, moment = [look(each) for each in conditions], now()
        since = {at: since.get(at, moment) for at, each in enumerate(observations) if each.state == "ok"}
        early = {at for at, began in since.items() if moment - began < conditions[at].seconds}
        is_broken = len(since) < len(conditions)
        is_hopeless = moment - start >= timeout or any(each.state == "skipped" for each in observations)
        if is_hopeless if is_broken else not early:
            return [_final(each, at in early) for at, each in enumerate(observations)]
        sleep(pause)


def _final(observation: Observation, is_early: bool) -> Observation:
    """Someone approved the plan on this condition, so one that was not judged leaves the plan pending."""
    if is_early:
        return Observation("undelivered", f"It was not watched to the end. {observation.detail}")
    return Observation("undelivered", observation.detail) if observation.state == "skipped" else observation
