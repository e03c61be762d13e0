"""Watches a plan's sustained checks. They begin once the change is live, so that the old state cannot meet them."""

import time
from collections.abc import Callable, Sequence

from mergeops.contracts.check import Observation, SustainedCheck

LONGEST_PAUSE_SECONDS = 10
NOT_BEGUN = Observation("skipped", "Not checked, because the checks before it did not pass.")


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
    pause = min(LONGEST_PAUSE_SECONDS, *(each.seconds / 4 for each in conditions))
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
