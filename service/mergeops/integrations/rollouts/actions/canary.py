"""Sets the steps by which a Rollout moves traffic to a new revision."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from pydantic import Field, field_validator

from mergeops.apps.edit.app_objects import ObjectName
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import with_patch
from mergeops.apps.merge_patch import patch_between
from mergeops.contracts.fields import PlanData
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.rollouts.actions.strategy import Object, StrategyAction, analysis_by
from mergeops.integrations.rollouts.actions.traefik_routing import with_weighted_route

MANUAL = "manual"


class CanaryStep(PlanData):
    weight: int = Field(ge=1, le=100)
    pause: str = Field(default=MANUAL, pattern=rf"^({MANUAL}|[1-9]\d{{0,4}}[smh])$")


class Canary(StrategyAction):
    """Set a Rollout's canary steps. After the last, it goes to 100%."""

    op: Literal["rollouts.canary"] = "rollouts.canary"
    steps: list[CanaryStep] = Field(min_length=1, max_length=20)
    """Each a percentage, and then a pause: such as `10m`, or `manual` to wait for a promotion."""
    analysis: ObjectName | None = None
    """An AnalysisTemplate that must pass at each weight."""
    traefik: bool = False
    """Split the IngressRoute's requests exactly. Otherwise a weight is a share of the pods."""

    @field_validator("steps")
    @classmethod
    def _rises(cls, steps: list[CanaryStep]) -> list[CanaryStep]:
        if any(later.weight <= earlier.weight for earlier, later in pairwise(steps)):
            raise ValueError("each weight must be above the one before it")
        return steps

    def describe(self) -> str:
        return f"Roll {self.place} out as a canary: {', '.join(f'{each.weight}%' for each in self.steps)}"

    def written(self, draft: Draft) -> Draft:
        rollout = self.chosen_rollout(draft)
        old = dig(rollout.body, "spec", "strategy")
        canary = (dig(old, "canary") or {}) | {"steps": list(self._steps(draft))}
        if self.traefik and not dig(canary, "trafficRouting", "traefik"):
            if canary.get("trafficRouting"):
                raise InputError(f"{rollout.label} already has another traffic router.")
            draft, stable, new = self.with_services(draft, rollout, "canary")
            draft, weighted = with_weighted_route(draft, f"{rollout.name}-rollout", stable, new)
            routing = {"traefik": {"weightedTraefikServiceName": weighted}}
            canary |= {"stableService": stable, "canaryService": new, "trafficRouting": routing}
        draft = with_patch(draft, rollout, {"spec": {"strategy": patch_between(old, {"canary": canary})}})
        replicas, first = dig(rollout.body, "spec", "replicas"), self.steps[0].weight
        if not canary.get("trafficRouting") and isinstance(replicas, int) and 0 < (replicas + 1) * first < 100:
            return draft.warning(
                f"A weight is a share of the pods here. With {replicas}, the first new pod gets about "
                f"{100 // (replicas + 1)}% of the traffic, not {first}%."
            )
        return draft

    def _steps(self, draft: Draft) -> Iterator[Object]:
        for step in self.steps:
            yield {"setWeight": step.weight}
            if self.analysis:
                yield {"analysis": analysis_by(draft, self.analysis)}
            yield {"pause": {} if step.pause == MANUAL else {"duration": step.pause}}
