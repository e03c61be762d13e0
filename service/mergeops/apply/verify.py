"""Waits until fresh reads prove that a change works, or that it does not.

`watch` takes one look after another until every check holds, one fails, or time is up. The investigation's rules then
run on the touched objects. `hold` watches the sustained checks last, so that the old state cannot meet them.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from pydantic import BaseModel

from mergeops.apply.baseline import Baseline
from mergeops.apply.clusters import Clusters
from mergeops.apply.execute import reported
from mergeops.apply.look import Look, look
from mergeops.apply.observing import observe
from mergeops.apply.outcome import final_status, outcome, overall
from mergeops.contracts.check import Check, Observation, SustainedCheck
from mergeops.contracts.results import CheckResult, Status
from mergeops.contracts.run import Run

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 3
LONGEST_SUSTAINED_PAUSE_SECONDS = 10
# An app may crash until the database or the migration that came with it is up.
PATIENCE_BESIDE_A_START = 4
NOT_BEGUN = Observation("skipped", "Not checked, because the checks before it did not pass.")


def verify(
    checks: Sequence[Check],
    clusters: Clusters,
    run: Run,
    *,
    timeout: float,
    settle: float,
    baseline: Baseline | None = None,
) -> tuple[Status, list[CheckResult]]:
    """A result for each check, and for those that follow from the objects that the change touches."""
    baseline = baseline or Baseline()
    conditions = [each for each in checks if isinstance(each, SustainedCheck)]
    others = [each for each in checks if each not in conditions]
    last, is_final = watch(partial(look, others, baseline, clusters, run), timeout, settle)
    results = outcome(last, baseline, clusters, run, is_final=is_final)

    observations = [NOT_BEGUN] * len(conditions)
    if conditions and overall(each.status for each in results) == "ok":
        observations = hold(conditions, partial(observe, clusters=clusters, run=run), timeout)
    for check, each in zip(conditions, observations, strict=True):
        results.append(reported(check.name, final_status(each, is_final=True), each.detail, run))
    return overall(each.status for each in results), results


class Settling(BaseModel):
    """Says when the looks at a change may end. It holds what the earlier ones showed, and can be stored."""

    start: float
    calm_since: float | None = None
    calm_as: str = ""

    def end(self, seen: Look, moment: float, timeout: float, settle: float) -> tuple[Look, bool] | None:
        """Gives the last look, and whether what is unready has had its time. None while another look is needed.

        What holds when time is up still gets to settle.
        """
        observations = [each for _, each in seen.found]
        if any(each.state == "failed" for each in observations):
            return seen, False
        is_time_up, is_stuck = moment - self.start >= timeout, any(each.is_stuck for each in observations)
        signs = [(each.restarts, each.is_stuck) for each in observations if each.restarts is not None or each.is_stuck]
        needed = _settling_time(observations, settle) if signs else 0
        if not is_stuck and not all(each.holds or each.state == "superseded" for each in observations):
            self.calm_since = None
        elif self.calm_since is None or repr((signs, needed)) != self.calm_as:
            if is_time_up and self.calm_since is not None:
                return replace(seen, found=[(check, _unsettled(each)) for check, each in seen.found]), True
            self.calm_since, self.calm_as = moment, repr((signs, needed))
        if is_time_up and (self.calm_since is None or is_stuck):
            return seen, True
        is_early = not is_time_up and any(each.is_early for each in observations)
        if self.calm_since is not None and not is_early and moment - self.calm_since >= needed:
            return seen, is_stuck
        return None


def watch(
    one_look: Callable[[], Look],
    timeout: float,
    settle: float,
    now: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], None] = time.sleep,
) -> tuple[Look, bool]:
    settling = Settling(start=now())
    while True:
        seen, moment = one_look(), now()
        if ended := settling.end(seen, moment, timeout, settle):
            return ended
        sleep(pause_after(moment - settling.start))


def pause_after(seconds: float) -> float:
    return min(LONGEST_PAUSE_SECONDS, FIRST_PAUSE_SECONDS + seconds / 10)


def _settling_time(observations: Sequence[Observation], settle: float) -> float:
    return settle * (PATIENCE_BESIDE_A_START if any(each.is_starting for each in observations) else 1)


def _unsettled(observation: Observation) -> Observation:
    if not observation.restarts:
        return observation
    return Observation(
        "unready", f"Its pods do not stay ready: their containers have restarted {observation.restarts} times."
    )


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
