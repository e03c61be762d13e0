"""Where a promotion takes a Rollout, and how much traffic that may put on the new revision."""

import hashlib
import json

from mergeops.contracts.fields import PlanData
from mergeops.core.errors import InputError
from mergeops.integrations.rollouts.client import BLUE_GREEN_PAUSE, STEP_PAUSE, Rollout, is_manual_pause


class Course(PlanData):
    strategy: str
    """A digest: with other steps, the same indexes would mean other weights."""
    start: int
    stop: int
    """The index of a pause, or that past the last step."""
    weight_before: int
    weight_after: int
    reach: int
    """The most that the new revision may get before a person is asked again."""
    resumes: bool = False
    overrides_analysis: bool = False

    def fits(self, rollout: Rollout) -> bool:
        return _digest(rollout) == self.strategy

    def is_run_by(self, rollout: Rollout) -> bool:
        if rollout.is_blue_green:
            return rollout.weight == 100
        is_there = rollout.index == self.stop and (bool(rollout.pauses) or self.stop == len(rollout.steps))
        return is_there or rollout.index > self.stop


def plot(rollout: Rollout, to_weight: int | None, *, is_full: bool) -> Course:
    start, end = rollout.index, len(rollout.steps)
    overrides = not is_full and to_weight is None and rollout.is_step_inconclusive
    stop = end if is_full else _stop(rollout, to_weight, overrides)
    # Past a timed pause it would have gone anyway. Past a manual one, all up to the next is this plan's doing.
    frees_it = overrides or rollout.is_held or any(map(is_manual_pause, rollout.steps[start:stop]))
    gate = next((at for at in range(stop, end) if is_manual_pause(rollout.steps[at])), end) if frees_it else stop
    return Course(
        strategy=_digest(rollout),
        start=start,
        stop=stop,
        weight_before=rollout.weight,
        weight_after=rollout.weight_at(stop),
        reach=_peak(rollout, gate),
        resumes=rollout.is_held,
        overrides_analysis=overrides,
    )


def _stop(rollout: Rollout, to_weight: int | None, overrides: bool) -> int:
    end = len(rollout.steps)
    ahead = [*(at for at in range(rollout.index + 1, end) if "pause" in rollout.steps[at]), end]
    if to_weight is None or rollout.is_blue_green:
        if not overrides and rollout.pauses not in ([STEP_PAUSE], [BLUE_GREEN_PAUSE]):
            raise InputError(f"{rollout.ref} is at no pause that a promotion would end. {rollout.waits_for}")
        if to_weight is None:
            return ahead[0]
    if to_weight == 100:
        return end
    within = [at for at in ahead if _peak(rollout, at) <= to_weight and rollout.weight_at(at) > rollout.weight]
    if not within:
        weights = ", ".join(dict.fromkeys(f"{rollout.weight_at(at)}%" for at in ahead))
        raise InputError(f"{rollout.ref} is at {rollout.weight}%, and can next stop only at: {weights}.")
    return max(within, key=rollout.weight_at)


def _peak(rollout: Rollout, last: int) -> int:
    return max(map(rollout.weight_at, range(min(rollout.index + 1, last), last + 1)))


def _digest(rollout: Rollout) -> str:
    return hashlib.sha256(json.dumps(rollout.strategy, sort_keys=True).encode()).hexdigest()[:16]
