"""Plans a change to a checkout, and leaves it on a local branch."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from mergeops.apply.execute import dry_run, inapplicable
from mergeops.contracts.action import Action
from mergeops.contracts.check import SustainedCheck
from mergeops.contracts.results import CheckResult
from mergeops.contracts.run import Run
from mergeops.contracts.scope import Scope
from mergeops.contracts.workspace import Planning
from mergeops.core.errors import InputError
from mergeops.core.evidence import Answer
from mergeops.core.settings import Settings
from mergeops.flows.fetching import local_fetcher
from mergeops.flows.planner import Planner
from mergeops.flows.planning import catalog_at, local_scope
from mergeops.plans.build import name_plan
from mergeops.plans.commands import USAGE, action_for, names_nothing, parse_change
from mergeops.plans.ops import parse_action
from mergeops.plans.plan import Plan
from mergeops.remote.trust import Trust
from mergeops.repo.commits import create_branch
from mergeops.repo.config import load_config
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor


@dataclass(frozen=True)
class LocalPlan:
    plan: Plan
    branch: str | None
    dry_run: list[CheckResult]
    answer: Answer | None = None
    """What the model said, if it made the proposal."""
    obstacles: Sequence[str] = ()
    """Why `mergeops apply` could not finish it with the caller's settings."""

    @property
    def has_failed(self) -> bool:
        return any(each.status == "failed" for each in self.dry_run)


def plan_locally(
    settings: Settings, directory: Path | None, context: str | None, request: str, actions: Sequence[Action]
) -> LocalPlan:
    """With no actions, they are taken from the request."""
    base = Snapshot.local(directory, Redactor(settings.secrets()))
    config, command, answer = load_config(base), None if actions else parse_change(request), None
    scope, clusters = local_scope(context, settings.clusters)

    def planner_with(trust: Callable[[], Trust]) -> Planner:
        return Planner(settings, scope, lambda: catalog_at(settings, base, config, local_fetcher(settings, trust())))

    planner, suffix = planner_with(Trust.in_everything), secrets.token_hex(3)
    if command and not (settings.has_model and names_nothing(command, planner.catalog)):
        actions = [action_for(command, planner.catalog, scope)]
    elif not actions:
        planner = planner_with(lambda: Trust.for_model(base, request))
        answer = _ask_model(settings, directory, request, planner.planning(request, suffix))
        actions = list(map(parse_action, answer.proposed))
    draft = planner.draft(name_plan(actions, suffix), request, actions)
    if not draft.commit:
        return LocalPlan(draft.plan, None, [], answer)
    create_branch(draft.commit, draft.branch)
    results = dry_run(draft.plan.steps, clusters, Run(draft.plan.id, draft.catalog, lambda _: False))
    obstacles = [*inapplicable(draft.plan.steps, clusters), *_unwatchable(draft.plan, scope)]
    return LocalPlan(draft.plan, draft.branch, results, answer, obstacles)


def _unwatchable(plan: Plan, scope: Scope) -> list[str]:
    if any(each.prometheus for each in scope.clusters.values()):
        return []
    conditions = (each for each in plan.checks if isinstance(each, SustainedCheck))
    return [f"Check that {each.name}: its cluster has no `prometheus` address." for each in conditions]


def _ask_model(settings: Settings, directory: Path | None, request: str, planning: Planning) -> Answer:
    if not settings.has_model:
        raise InputError("With no model, a request must be one of:\n  " + "\n  ".join(USAGE))
    from mergeops.flows.answer import ask_locally
    from mergeops.flows.services import Services

    context = planning.scope.only_cluster
    answer = ask_locally(Services(settings), directory, request, None, context=context, planning=planning)
    if not answer.proposed:
        raise InputError(f"The model proposed no change. {answer.answer}")
    return answer
