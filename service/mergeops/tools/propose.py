"""The one way in which the model can ask for a change. It returns typed actions, and does nothing."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from pydantic import ConfigDict, Field, create_model

from mergeops.apps.text_diff import line_diff
from mergeops.contracts.action import Action, Trial
from mergeops.contracts.output import DENIED, Output
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.plans.build import DraftPlan
from mergeops.plans.ops import EDITS, AnyAction, action_class, one_of
from mergeops.plans.plan import Plan
from mergeops.registry import integrations
from mergeops.repo.history import lines_or_empty
from mergeops.repo.snapshot import Snapshot

MAX_PROPOSED = 20
MAX_CHANGES_SHOWN = 30
MAX_FIELDS_SHOWN = 10


class Propose(Tool):
    """Propose the change that the request asks for, and only if it asks for one. You get a preview of the plan. Code
    then opens a plan PR, which changes nothing until a person merges it. Prefer the actions that edit git, and among
    them `scale`, `image.set` and the `value` ops to `file.write`. Give all actions in one call; a later call replaces
    an earlier one."""

    model_config = ConfigDict(str_max_length=None)

    name = "propose"
    actions: list[AnyAction]

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return workspace.planning is not None

    def run(self, workspace: Workspace, output: Output) -> None:
        assert workspace.planning
        draft: DraftPlan = workspace.planning.preview(self.actions)
        notes = list(_trial_notes(draft.plan, workspace))
        _preview(draft.plan, output)
        for path in () if draft.plan.risk.denied else draft.plan.edited_files:
            _show_edit(workspace.main, draft.catalog.tree.snapshot, path, output)
        for note in notes:
            output.say(note)
        output.proposed = [action.model_dump(mode="json") for action in self.actions]
        if not draft.plan.risk.denied:
            output.say(self.next_step())

    def next_step(self) -> str:
        return (
            "If this is not what was asked for, propose again or `withdraw`. The person sees your last words above "
            'the plan, so say only what it does not, such as an assumption or a doubt, or else just "Done."'
        )


class Withdraw(Tool):
    """Take back all that has been proposed, so that no plan is made. Then tell the person why."""

    name = "withdraw"

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return workspace.planning is not None

    def run(self, workspace: Workspace, output: Output) -> None:
        output.withdraws = True
        output.say("Withdrawn. No plan will be made.")


def propose_tool(further: Iterable[type[Action]] = (), base: type[Propose] = Propose) -> type[Propose]:
    """Everyone may edit git, and use the general ops. An operator's servers add their own."""
    general = (action_class(op) for each in integrations() for op in each.general_actions)
    return _restricted(tuple(dict.fromkeys([*EDITS, *general, *further])), base)


@cache
def _restricted(actions: tuple[type[Action], ...], base: type[Propose]) -> type[Propose]:
    any_of_them: Any = one_of(actions)
    listed = (list[any_of_them], Field(min_length=1, max_length=MAX_PROPOSED))
    return create_model("Propose", __base__=base, __doc__=base.__doc__, actions=listed)


def _trial_notes(plan: Plan, workspace: Workspace) -> Iterator[str]:
    for integration in () if plan.risk.denied else integrations():
        if integration.trial and any(each.op in integration.actions for each in plan.actions):
            trial: Trial = integration.load(integration.trial)
            yield from trial(plan.actions, plan.checks, plan.blast_radius.clusters, workspace.live)


def _preview(plan: Plan, output: Output) -> None:
    if plan.risk.denied:
        output.say(" ".join([DENIED, *plan.risk.reasons, "Do not look for a way around it."]))
        return
    clusters = (f"Cluster: {each}." for each in plan.blast_radius.clusters)
    output.say(" ".join([f"{plan.summary}.", *clusters, f"Risk: {plan.risk.level}.", *plan.risk.reasons]))
    lines = [f"Environments: {', '.join(plan.blast_radius.environments) or 'none that mergeops knows'}."]
    for change in plan.changes[:MAX_CHANGES_SHOWN]:
        fields = (f"{each.path}: {each.in_words()}"[:400] for each in change.fields[:MAX_FIELDS_SHOWN])
        unasked = ", though that was not asked for" if change.unasked else ""
        subject = f"{change.app} in {change.environment}: {change.kind}/{change.name}"
        lines.append(f"{subject} is {change.change}{unasked}. {'; '.join(fields)}")
    lines += [f"After the merge: {step.describe()}" for step in plan.steps]
    lines += [f"Finding ({each.severity}): {each.message}" for each in plan.findings[:MAX_CHANGES_SHOWN]]
    lines += [f"Not rendered: {each.path}: {each.reason}" for each in plan.not_rendered[:MAX_CHANGES_SHOWN]]
    lines += [f"Warning: {each}" for each in plan.warnings]
    output.say("\n".join(lines), "the plan's preview")


def _show_edit(before: Snapshot, after: Snapshot, path: str, output: Output) -> None:
    old, new = lines_or_empty(before, path), lines_or_empty(after, path)
    output.say(f"Edits {path}:\n{line_diff(old, new, old, new)}", "the plan's preview")
