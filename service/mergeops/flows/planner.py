"""Builds the plans of one request. The plan that a model saw as its last preview is published, and not built again."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import Action
from mergeops.contracts.scope import Scope
from mergeops.contracts.workspace import Planning
from mergeops.core.caching import cached_property
from mergeops.core.settings import Settings
from mergeops.flows.planning import draft_plan, require_trusted_sources
from mergeops.plans.build import DraftPlan, build_plan, name_plan


class _Preview(NamedTuple):
    asked: tuple[str, str, list[Action]]
    """The plan's id, the request and the actions."""
    draft: DraftPlan


class Planner:
    def __init__(self, settings: Settings, scope: Scope, new_catalog: Callable[[], Catalog]) -> None:
        self._settings, self._scope, self._new_catalog = settings, scope, new_catalog
        self._last: _Preview | None = None

    @cached_property
    def catalog(self) -> Catalog:
        return self._new_catalog()

    def planning(self, request: str, suffix: str) -> Planning:
        """What a model needs to propose. `suffix` ends the id of its plan."""
        return Planning(self._scope, lambda actions: self._preview(name_plan(actions, suffix), request, actions))

    def draft(self, plan_id: str, request: str, actions: Sequence[Action], evidence: Sequence[str] = ()) -> DraftPlan:
        if self._last and self._last.asked == (plan_id, request, list(actions)):
            require_trusted_sources(self._last.draft)
            return self._last.draft.citing(evidence)
        return draft_plan(self._settings, plan_id, request, actions, self._unspoiled(), self._scope).citing(evidence)

    def _preview(self, plan_id: str, request: str, actions: Sequence[Action]) -> DraftPlan:
        now, lifetime = datetime.now(UTC), timedelta(hours=self._settings.plan_hours)
        draft = build_plan(plan_id, request, actions, self._unspoiled(), self._scope, now, lifetime)
        self._last = _Preview((plan_id, request, list(actions)), draft)
        return draft

    def _unspoiled(self) -> Catalog:
        """A source that an earlier proposal was refused must not count against the next one."""
        if self.catalog.fetcher.untrusted:
            self.catalog = self._new_catalog()
        return self.catalog
