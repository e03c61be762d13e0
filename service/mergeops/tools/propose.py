"""The one way in which the model can ask for a change. It returns typed actions, and does nothing."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, get_args

from pydantic import ConfigDict, Field, create_model

from mergeops.actions.action import BaseAction
from mergeops.actions.prometheus import Expect, WriteRules
from mergeops.plans.build import build_plan
from mergeops.plans.ops import Action, Edit
from mergeops.plans.plan import Plan
from mergeops.tools.output import Output
from mergeops.tools.tool import Tool
from mergeops.tools.workspace import Workspace

MAX_PROPOSED = 20
MAX_CHANGES_SHOWN = 30
MAX_FIELDS_SHOWN = 10


class Propose(Tool):
    """Propose the change that the request asks for, and only if it asks for one. You get a preview of the plan. Code
    then opens a plan PR, which changes nothing until a person merges it. Prefer the actions that edit git, and among
    them `scale`, `image.set` and `value.set` to `file.write`. Give all actions in one call; a later call replaces an
    earlier one."""

    model_config = ConfigDict(str_max_length=None)

    name = "propose"
    actions: list[Action]

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return workspace.planning is not None

    def run(self, workspace: Workspace, output: Output) -> None:
        planning = workspace.planning
        assert planning
        now, lifetime = datetime.now(UTC), timedelta(hours=1)
        draft = build_plan("preview", planning.request, self.actions, workspace.catalog, planning.scope, now, lifetime)
        notes = _promql_notes(draft.plan, workspace)
        _preview(draft.plan, output)
        for note in notes:
            output.say(note)
        output.proposed = [action.model_dump(mode="json") for action in self.actions]
        if not draft.plan.risk.denied:
            output.say(self.next_step())

    def next_step(self) -> str:
        return "Noted. The reply will link the plan PR, so do not describe the plan again."


def propose_tool(further: Iterable[type[BaseAction]] = (), base: type[Propose] = Propose) -> type[Propose]:
    """Everyone may edit git, and add a condition. An operator's servers add their own ops."""
    return _restricted(tuple(dict.fromkeys([*get_args(Edit), Expect, *further])), base)


@cache
def _restricted(actions: tuple[type[BaseAction], ...], base: type[Propose]) -> type[Propose]:
    one_of: Any = Annotated[reduce(or_, actions), Field(discriminator="op")]
    listed = (list[one_of], Field(min_length=1, max_length=MAX_PROPOSED))
    return create_model("Propose", __base__=base, __doc__=base.__doc__, actions=listed)


def _promql_notes(plan: Plan, workspace: Workspace) -> list[str]:
    if plan.risk.denied or not any(isinstance(each, Expect | WriteRules) for each in plan.actions):
        return []
    from mergeops.tools.servers.prometheus.trial import tried

    return list(tried(plan, workspace.live))


def _preview(plan: Plan, output: Output) -> None:
    if plan.risk.denied:
        output.say(" ".join(["Policy denies this.", *plan.risk.reasons, "Do not look for a way around it."]))
        return
    clusters = (f"Cluster: {each}." for each in plan.blast_radius.clusters)
    output.say(" ".join([f"{plan.summary}.", *clusters, f"Risk: {plan.risk.level}.", *plan.risk.reasons]))
    lines = [f"Edits {path}" for path in plan.edited_files]
    for change in plan.changes[:MAX_CHANGES_SHOWN]:
        fields = (
            f"{each.path}: {each.diff or f'{each.before} -> {each.after}'}"[:400]
            for each in change.fields[:MAX_FIELDS_SHOWN]
        )
        lines.append(" ".join([f"{change.kind}/{change.name} is {change.change}.", "; ".join(fields)]))
    lines += [f"After the merge: {step.describe()}" for step in plan.steps]
    lines += [f"Finding ({each.severity}): {each.message}" for each in plan.findings[:MAX_CHANGES_SHOWN]]
    lines += [f"Not rendered: {each.path}: {each.reason}" for each in plan.not_rendered[:MAX_CHANGES_SHOWN]]
    lines += [f"Warning: {each}" for each in plan.warnings]
    output.say("\n".join(lines), "the plan's preview")
