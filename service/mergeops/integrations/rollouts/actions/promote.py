"""`rollouts.promote`: takes an update past its pauses, one at a time and only while it is healthy, or all at once.

Planning works out the `Course`: where the promotion ends, and how much traffic that may put on the new revision.
"""

import hashlib
import json
import time
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from pydantic import Field, model_validator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import Level, NotYetError, Touch
from mergeops.contracts.fields import Pinned, PlanData
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import dig
from mergeops.integrations.rollouts.actions.base import RolloutAction, patched, require_update
from mergeops.integrations.rollouts.checks import pods_of
from mergeops.integrations.rollouts.client import (
    API_VERSION,
    BLUE_GREEN_PAUSE,
    INCONCLUSIVE,
    STEP_PAUSE,
    Rollout,
    is_manual_pause,
)
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object
from mergeops.kube.pods import is_ready, restarts_of
from mergeops.kube.writer import Writer

BAD_ANALYSES = ("Failed", "Error", "Inconclusive")

MAX_SECONDS = 1800
POLL_SECONDS = 0.5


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


def _plot(rollout: Rollout, to_weight: int | None, *, is_full: bool) -> Course:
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


class PromoteRollout(RolloutAction):
    """Take a Rollout's update on to its next pause. It stops at the first sign of bad health."""

    takes_up_halfway = True

    op: Literal["rollouts.promote"] = "rollouts.promote"
    to_weight: int | None = Field(default=None, ge=1, le=100)
    """Go on, pause by pause, up to this percentage."""
    full: bool = False
    """To 100% at once, skipping all steps, analysis and health checks."""
    hold_seconds: int = Field(default=30, ge=0, le=600)
    """How long it must stay healthy at a pause before it is taken past it."""
    timeout_seconds: int = Field(default=600, ge=1, le=MAX_SECONDS)
    course: Pinned[Course] = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.full and self.to_weight:
            raise ValueError("give to_weight or full, not both")
        if self.hold_seconds >= self.timeout_seconds:
            raise ValueError("hold_seconds must be less than timeout_seconds")
        return self

    def describe(self) -> str:
        way = f" from {self.course.weight_before}% to {self.course.weight_after}%" if self.course else ""
        return f"{'Fully promote' if self.full else 'Promote'} {self.ref}{way}"

    def risks(self) -> list[tuple[Level, str]]:
        if self.course and self.course.overrides_analysis:
            return [("high", f"It overrides an inconclusive analysis of {self.ref}.")]
        return [("high", f"It skips the remaining steps and analysis of {self.ref}.")] if self.full else []

    def warnings(self) -> list[str]:
        if not (course := self.course):
            return []
        resumed = [f"Someone paused {self.ref}. This resumes it."] if course.resumes else []
        goes_on = f"No manual pause holds {self.ref} at {course.weight_after}%: it may go on to {course.reach}%."
        return [*resumed, goes_on] if course.reach > course.weight_after else resumed

    def pins(self, rollout: Rollout) -> Object:
        require_update(rollout)
        if rollout.is_aborted or rollout.phase == "Degraded" or not rollout.is_observed:
            raise InputError(f"{self.ref} cannot be promoted. {rollout.waits_for}")
        if self.to_weight and INCONCLUSIVE in rollout.pauses:
            raise InputError(f"{self.ref} is not promoted step by step past an inconclusive analysis.")
        return {"course": _plot(rollout, self.to_weight, is_full=self.full)}

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        """Rules judge objects, so the weight is given as the Rollout's status will have it."""
        (touch,) = super().touches(catalog, reader)
        if not self.course:
            return [touch]
        return [replace(touch, body=self._at(self.course.reach), before=self._at(self.course.weight_before))]

    def rollback_note(self) -> str:
        return f"Abort {self.ref} while its update is under way. After that, revert the update in git."

    def patch(self, rollout: Rollout) -> Object:
        if self.full:
            return {"status": {"promoteFull": True}}
        past_analysis = {"controllerPause": False, "currentStepIndex": rollout.index + 1}
        return {"status": {"pauseConditions": None} | (past_analysis if rollout.is_step_inconclusive else {})}

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        return None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        if not (course := self.course):
            raise InputError(f"The plan does not say where {self.ref} stood.")
        health, deadline = HealthWatch(), time.monotonic() + self.timeout_seconds
        calm_since: dict[int, float] = {}
        must_resume = course.resumes
        while True:
            rollout, now = self.read(writer), time.monotonic()
            if not rollout.is_updating or (self.full and rollout.status.get("promoteFull") and not rollout.is_held):
                return f"Promoted {self.ref} to 100%."
            if not course.fits(rollout):
                raise self._stopped(rollout, "Its steps have been changed.")
            pods = pods_of(writer, rollout, rollout.pod_hash)
            overrides = course.overrides_analysis and rollout.index == course.start
            is_due = rollout.is_at_planned_pause or (overrides and rollout.is_step_inconclusive)
            if must_resume and rollout.is_held and rollout.index == course.start:
                must_resume = patched(writer, rollout, {"spec": {"paused": False}}, dry_run=False) is None
            elif self.full and not rollout.is_aborted and not rollout.is_held:
                patched(writer, rollout, self.patch(rollout), dry_run=False)
            elif trouble := health.trouble(rollout, pods, ignores_step_analysis=overrides):
                raise self._stopped(rollout, trouble)
            elif course.is_run_by(rollout):
                return f"Promoted {self.ref} to {rollout.position}. It was healthy at each pause on the way."
            elif is_due and now - calm_since.setdefault(rollout.index, now) >= self.hold_seconds:
                patched(writer, rollout, self.patch(rollout), dry_run=False)
            if now >= deadline:
                if names := unready(pods):
                    raise self._stopped(rollout, f"Its new pod {names[0]} was not ready in time.")
                raise NotYetError(f"Time ran out with {self.ref} at {rollout.position}. {rollout.waits_for}")
            time.sleep(POLL_SECONDS)

    def _stopped(self, rollout: Rollout, why: str) -> MergeopsError:
        return MergeopsError(f"Stopped promoting {self.ref} at {rollout.position}. {why}")

    def _at(self, weight: int) -> Object:
        status = {"canary": {"weights": {"canary": {"weight": weight}}}}
        return {"apiVersion": API_VERSION, "kind": "Rollout", "metadata": {"name": self.name}, "status": status}
