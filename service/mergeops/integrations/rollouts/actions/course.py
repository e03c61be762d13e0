"""The course of a promotion: where it takes a Rollout, and whether the Rollout is healthy enough to go on."""

import hashlib
import json
from dataclasses import dataclass, field

from mergeops.contracts.fields import PlanData
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.rollouts.client import (
    BLUE_GREEN_PAUSE,
    INCONCLUSIVE,
    STEP_PAUSE,
    Rollout,
    is_manual_pause,
)
from mergeops.kube.objects import Object
from mergeops.kube.pods import is_ready, restarts_of

BAD_ANALYSES = ("Failed", "Error", "Inconclusive")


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


def unready(pods: list[Object]) -> list[str]:
    return [each["metadata"]["name"] for each in pods if not is_ready(each)]


@dataclass
class HealthWatch:
    """Remembers each pod's restarts from when it first saw it."""

    _restarts: dict[str, int] = field(default_factory=dict)

    def trouble(self, rollout: Rollout, pods: list[Object], *, ignores_step_analysis: bool) -> str | None:
        if rollout.is_aborted or rollout.phase == "Degraded" or rollout.is_held:
            return rollout.waits_for
        excused = dig(rollout.status, "canary", "currentStepAnalysisRunStatus") if ignores_step_analysis else None
        for run in (each for each in rollout.analyses if each["status"] in BAD_ANALYSES and each != excused):
            return f"The analysis {run['name']} ended as {run['status']}. {run.get('message', '')}".strip()
        if INCONCLUSIVE in rollout.pauses and not excused:
            return rollout.waits_for
        for pod in pods:
            if restarts_of(pod) > self._restarts.setdefault(pod["metadata"]["uid"], restarts_of(pod)):
                return f"Its new pod {pod['metadata']['name']} has restarted."
        # It pauses only once its pods are ready.
        if rollout.pauses and (names := unready(pods)):
            return f"Its new pod {names[0]} is not ready."
        if rollout.pauses and not pods and rollout.replicas and (rollout.weight or rollout.is_blue_green):
            return "It has no new pod."
        return None
