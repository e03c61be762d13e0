"""Has a Rollout start each new revision in full, and switch the traffic over when a person says so."""

from typing import Literal

from mergeops.apps.edit.app_objects import ObjectName
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import with_patch
from mergeops.apps.merge_patch import patch_between
from mergeops.core.resources import dig
from mergeops.integrations.rollouts.actions.strategy import StrategyAction, analysis_by


class BlueGreen(StrategyAction):
    """Make a Rollout blue-green: a new revision runs behind a preview Service until it is promoted."""

    op: Literal["rollouts.blue_green"] = "rollouts.blue_green"
    analysis: ObjectName | None = None
    """An AnalysisTemplate that must pass before the promotion."""

    def describe(self) -> str:
        return f"Roll {self.place} out blue-green"

    def written(self, draft: Draft) -> Draft:
        rollout = self.chosen_rollout(draft)
        draft, active, preview = self.with_services(draft, rollout, "preview")
        old = dig(rollout.body, "spec", "strategy")
        settings = {"activeService": active, "previewService": preview, "autoPromotionEnabled": False}
        analysis = {"prePromotionAnalysis": analysis_by(draft, self.analysis)} if self.analysis else {}
        new = {"blueGreen": (dig(old, "blueGreen") or {}) | settings | analysis}
        draft = with_patch(draft, rollout, {"spec": {"strategy": patch_between(old, new)}})
        return draft.warning(f"During each update, {rollout.label} runs twice as many pods.")
