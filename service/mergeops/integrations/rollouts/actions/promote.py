"""Takes a Rollout's update past its pauses, one at a time and only while it is healthy, or all at once."""

import time
from dataclasses import replace
from typing import Literal, Self

from pydantic import Field, model_validator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import Level, NotYetError, Touch
from mergeops.contracts.fields import Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError, MergeopsError
from mergeops.integrations.rollouts.actions.base import RolloutAction, patched, require_update
from mergeops.integrations.rollouts.actions.course import Course, HealthWatch, plot, unready
from mergeops.integrations.rollouts.checks import pods_of
from mergeops.integrations.rollouts.client import API_VERSION, INCONCLUSIVE, Rollout
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object
from mergeops.kube.writer import Writer

MAX_SECONDS = 1800
POLL_SECONDS = 0.5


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
        return {"course": plot(rollout, self.to_weight, is_full=self.full)}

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
