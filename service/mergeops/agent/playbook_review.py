"""Has the model apply the security playbook to a rendered change. Code checks the line of each finding."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import anyio
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mergeops.agent.budget import Limits, ModelChoice
from mergeops.agent.loop import UNFINISHED, Stopped, ask_within_cap
from mergeops.agent.model import Model
from mergeops.agent.prompt import data_block
from mergeops.agent.transcript import Transcript
from mergeops.apps.comparison import Comparison
from mergeops.apps.display import shown
from mergeops.apps.targets import target_label
from mergeops.apps.trace import Edits
from mergeops.contracts.output import Output
from mergeops.core.settings import Settings
from mergeops.core.severity import Severity
from mergeops.repo.history import lines_or_empty
from mergeops.repo.playbooks import Playbook
from mergeops.review.engine import MODEL_RULE
from mergeops.review.result import Finding, Review, Side
from mergeops.review.reviewer import redactor_for
from mergeops.secrets.redactor import Redactor
from mergeops.store.conversations import Turn

PLAYBOOK = "security-review"
MAX_FINDINGS = 10

ChangedLine = tuple[str, Side, int]


class Report(BaseModel):
    """Report one risk."""

    model_config = ConfigDict(extra="forbid")

    path: str
    line: int
    is_removed_line: bool = False
    severity: Severity
    resource: str = Field(max_length=200)
    message: str = Field(max_length=1000, description="One or two sentences: what is wrong, and what it allows.")

    @property
    def place(self) -> ChangedLine:
        return self.path, "base" if self.is_removed_line else "head", self.line


@dataclass
class Judgement:
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


async def judge_by_playbook(
    settings: Settings,
    transcript: Transcript,
    limits: Limits,
    playbook: Playbook,
    review: Review,
    comparison: Comparison,
) -> Judgement:
    redactor, judgement = redactor_for(comparison), Judgement()
    lines, places = _changed_lines(comparison, redactor)
    changes = _rendered_changes(review, comparison, redactor)
    if lines.is_full or changes.is_full:
        judgement.notes.append("The change is too large for the model, which saw only its first part.")
    if lines.flagged:
        judgement.notes.append(
            f"Text that looks like instructions to an AI was treated as data: {', '.join(lines.flagged[:5])}"
        )
    if not transcript.turns:
        known = "\n".join(f"{each.path}:{each.line} {each.message}" for each in (*review.findings, *review.waived)[:50])
        blocks = {"rendered change": changes.text, "changed lines": lines.text, "already reported": known or "Nothing."}
        text = "\n\n".join(data_block(about, each) for about, each in blocks.items())
        transcript.add(Turn(role="user", content=[{"type": "text", "text": text}]))
    if stopped := await _ask(settings, transcript, limits, playbook, places):
        extent = "only partly" if any(map(_reports_in, transcript.replies)) else "not"
        judgement.notes.append(f"The playbook was {extent} applied, because {stopped.reason}.")
    _collect(transcript, places, review, redactor, judgement)
    return judgement


async def _ask(
    settings: Settings, transcript: Transcript, limits: Limits, playbook: Playbook, places: set[ChangedLine]
) -> Stopped | None:
    """Answers each report, until the model has no more."""
    rules = (Path(__file__).parent / "review_prompt.md").read_text(encoding="utf-8")
    system = [{"type": "text", "text": f"{rules}\n{playbook.body}", "cache_control": {"type": "ephemeral"}}]
    tool = {"name": "report", "description": Report.__doc__, "input_schema": Report.model_json_schema()}
    async with Model(settings, ModelChoice(settings.routine_model, "medium"), system, [tool]) as model:
        with anyio.move_on_after(limits.deadline_seconds):
            while not _is_finished(transcript):
                last = transcript.turns[-1]
                if last.stop_reason in UNFINISHED:
                    return Stopped(UNFINISHED[last.stop_reason])
                if len(transcript.replies) >= limits.max_turns:
                    return Stopped(f"it reached its limit of {limits.max_turns} model turns")
                if not model.can_continue(transcript.turns):
                    transcript.start_over(transcript.turns[0])
                elif last.role == "assistant":
                    transcript.add(Turn(role="user", content=[_receipt(each, places) for each in _reports_in(last)]))
                elif stopped := await ask_within_cap(model, transcript, limits):
                    return stopped
            return None
    return Stopped(f"the model took longer than {limits.deadline_seconds:g} s")


def _is_finished(transcript: Transcript) -> bool:
    last = transcript.turns[-1]
    has_no_more = last.role == "assistant" and last.stop_reason not in UNFINISHED and not _reports_in(last)
    return has_no_more or sum(len(_reports_in(each)) for each in transcript.replies) >= MAX_FINDINGS


def _reports_in(reply: Turn) -> list[dict[str, Any]]:
    return [each for each in reply.content if each["type"] == "tool_use" and reply.stop_reason not in UNFINISHED]


def _checked(call: dict[str, Any], places: set[ChangedLine]) -> Report | None:
    with suppress(ValidationError):
        report = Report.model_validate(call["input"])
        return report if report.place in places else None
    return None


def _receipt(call: dict[str, Any], places: set[ChangedLine]) -> dict[str, Any]:
    text = "Noted." if _checked(call, places) else "Dropped: it must fit the schema, and name a listed line."
    return {"type": "tool_result", "tool_use_id": call["id"], "content": text}


def _collect(
    transcript: Transcript, places: set[ChangedLine], review: Review, redactor: Redactor, into: Judgement
) -> None:
    taken = {(each.path, each.side, each.line) for each in (*review.findings, *review.waived)}
    reports = [_checked(call, places) for reply in transcript.replies for call in _reports_in(reply)][:MAX_FINDINGS]
    for report in filter(None, reports):
        if report.place not in taken:
            taken.add(report.place)
            said = redactor.json(report.model_dump(exclude={"is_removed_line"}))
            into.findings.append(Finding(rule=MODEL_RULE, side=report.place[1], by="model", **said))
    if dropped := reports.count(None):
        into.notes.append(f"{dropped} of the model's findings named no changed line, and were dropped.")


def _changed_lines(comparison: Comparison, redactor: Redactor) -> tuple[Output, set[ChangedLine]]:
    output, edits, places = Output(redactor), Edits(comparison), set[ChangedLine]()
    for path in sorted({path for target in comparison.targets for path in target.paths}):
        output.say(f"== {path}")
        sides = {"base": comparison.base, "head": comparison.head}
        texts = {side: lines_or_empty(catalog.tree.snapshot, path) for side, catalog in sides.items()}
        for cause in (cause for edit in edits.of(path) for cause in edit.causes):
            sign, text = "+" if cause.side == "head" else "-", texts[cause.side][cause.line - 1]
            if output.row(f"{sign}{cause.line}| ", redactor.text(text), f"{path}:{cause.line}"):
                places.add((path, cause.side, cause.line))
    return output, places


def _rendered_changes(review: Review, comparison: Comparison, redactor: Redactor) -> Output:
    output = Output(redactor)
    added = {
        (target.target.label, each.after.kind, each.after.namespace, each.after.name): each.after
        for target in comparison.targets
        for each in target.changes
        if each.after and not each.before
    }
    for change in review.changes:
        output.say(f"{change.app} in {change.environment}: {change.kind}/{change.name} {change.change}")
        if change.supplied:
            output.say(change.body or "")
        elif change.change == "added":
            label = target_label(change.app, change.environment, change.cluster)
            resource = added[label, change.kind, change.namespace, change.name]
            output.say(json.dumps(shown(resource, (), resource.body, redactor))[:4000])
        for each in change.fields:
            output.say(f"  {each.path}: {each.in_words()}")
    return output
