"""The model loop: ask, run the tools that it calls, and ask again, until it answers or meets a limit."""

from dataclasses import dataclass
from typing import Any

import anyio

from mergeops.agent.budget import Limits
from mergeops.agent.checking import check_answer
from mergeops.agent.citations import CheckedText
from mergeops.agent.model import Model, ModelError
from mergeops.agent.prompt import data_block, inert
from mergeops.agent.shown import Shown
from mergeops.agent.transcript import Transcript, proposed_in
from mergeops.contracts.output import Output, ToolResult
from mergeops.contracts.tool import describe_call
from mergeops.contracts.workspace import Workspace
from mergeops.plans.ops import parse_action
from mergeops.secrets.redactor import Redactor
from mergeops.store.conversations import Handoff, Turn
from mergeops.tools.toolbox import ToolSet

MAX_CALLS_PER_TURN = 10
LAST_TURN = "This is your last turn. Answer now from what you have, and say what is still unknown."
# The rest of the time is kept for the model's answer.
SHARE_OF_TIME_FOR_LOOKING = 0.75
CORRECTION = (
    "These failed the check, and would be left out:\n{}\n"
    "Correct each, cite the lines that say it, or drop it. Then give the whole answer again."
)
UNFINISHED = {
    "refusal": "the model declined to answer",
    "max_tokens": "the model's reply was cut off at its length limit",
    "model_context_window_exceeded": "the conversation no longer fits the model's context",
}


@dataclass(frozen=True)
class Stopped:
    reason: str
    reached_spend_cap: bool = False
    is_busy: bool = False
    """The model's service is overloaded, so a later attempt may get further."""


class HandedOff:
    """The transcript says to whom."""


async def ask_within_cap(model: Model, transcript: Transcript, limits: Limits) -> Stopped | None:
    """Adds the model's next reply to the transcript, unless the thread cannot afford it."""
    remaining = limits.thread_usd - transcript.thread_cost_usd
    max_tokens = model.meter.affordable_output(model.estimate_input_tokens(transcript.conversation), remaining)
    if not max_tokens:
        reason = f"this thread reached its spend cap of ${limits.thread_usd:.2f}; a new thread starts afresh"
        return Stopped(reason, reached_spend_cap=True)
    try:
        transcript.add(await model.reply(transcript.conversation, max_tokens))
    except ModelError as error:
        return Stopped(str(error), is_busy=error.is_busy)
    return None


class Loop:
    """Asks the model and runs its tool calls until it answers. Its only state is the transcript, so it can resume."""

    def __init__(self, workspace: Workspace, transcript: Transcript, limits: Limits) -> None:
        self._workspace, self._transcript, self._limits = workspace, transcript, limits
        self._redactor = workspace.main.redactor
        self._wrap_up_at = anyio.current_time() + limits.deadline_seconds * SHARE_OF_TIME_FOR_LOOKING

    async def run(self, model: Model, tools: ToolSet) -> CheckedText | Stopped | HandedOff:
        while True:
            if outcome := await self._step(model, tools):
                return outcome

    def last_draft(self) -> CheckedText | None:
        drafts = self._drafts()
        return self._check(drafts[-1].text) if drafts else None

    async def _step(self, model: Model, tools: ToolSet) -> CheckedText | Stopped | HandedOff | None:
        last = self._transcript.turns[-1]
        if last.role == "user":
            return await ask_within_cap(model, self._transcript, self._limits)
        if last.stop_reason in UNFINISHED:
            return Stopped(UNFINISHED[last.stop_reason])
        turns_left = self._limits.max_turns - len(self._transcript.replies)
        if calls := _calls(last):
            if turns_left <= 0:
                return Stopped(f"this question reached its limit of {self._limits.max_turns} model turns")
            turn = self._turn_from(calls, await self._run_tools(tools, calls))
            if turns_left == 1 or self._is_late:
                turn.content.append({"type": "text", "text": LAST_TURN})
            self._transcript.add(turn)
            return HandedOff() if turn.handoff else None
        checked = self._check(last.text)
        faults = [*checked.rejected, *checked.unsupported]
        if not faults or turns_left <= 0 or len(self._drafts()) > 1:
            return checked
        correction = self._redactor.text(CORRECTION.format("\n".join(f"- {each}" for each in faults)))
        self._transcript.add(Turn(role="user", content=[{"type": "text", "text": inert(correction)}]))
        return None

    async def _run_tools(self, tools: ToolSet, calls: list[dict[str, Any]]) -> list[ToolResult]:
        unfinished = ToolResult(text="Not finished: time is running out.", is_error=True)
        too_many = ToolResult(text=f"Not run: at most {MAX_CALLS_PER_TURN} calls a turn.", is_error=True)
        results = [unfinished if index < MAX_CALLS_PER_TURN else too_many for index in range(len(calls))]
        handoffs = self._transcript.handoffs
        by = {"operator": handoffs[-1].to} if handoffs else {}

        async def run(index: int, name: str, arguments: object) -> None:
            self._transcript.audit("tool_call", call=index, tool=name, arguments=arguments, **by)
            results[index] = await tools.call(name, arguments)

        async with anyio.create_task_group() as group:
            if not self._is_late:
                group.cancel_scope.deadline = self._wrap_up_at
            for index, call in enumerate(calls[:MAX_CALLS_PER_TURN]):
                group.start_soon(run, index, call["name"], call["input"])
        return results

    def _turn_from(self, calls: list[dict[str, Any]], results: list[ToolResult]) -> Turn:
        blocks = [
            {"type": "tool_result", "tool_use_id": call["id"], "content": inert(each.text), "is_error": each.is_error}
            for call, each in zip(calls, results, strict=True)
        ]
        turn = Turn(
            role="user",
            content=blocks,
            reads=[read for each in results for read in each.reads],
            evidence=[evidence for each in results for evidence in each.evidence],
            lookups=[describe_call(*self._redactor.json([call["name"], call["input"]])) for call in calls],
            flagged=[origin for each in results for origin in each.flagged],
            unavailable=[system for each in results for system in each.unavailable],
            refused=[reason for each in results for reason in each.refused],
            doubted={subject: doubt for each in results for subject, doubt in each.doubted.items()},
            proposed=next((each.proposed for each in reversed(results) if each.proposed), []),
            withdraws=any(each.withdraws for each in results),
            playbook=next((each.playbook for each in results if each.playbook), None),
        )
        if not (handoff := next((each.handoff for each in results if each.handoff), None)):
            return turn
        return handoff_turn(handoff, self._check(handoff.findings), turn, self._transcript, self._redactor)

    @property
    def _is_late(self) -> bool:
        return anyio.current_time() >= self._wrap_up_at

    def _drafts(self) -> list[Turn]:
        return [turn for turn in self._transcript.replies if not _calls(turn) and turn.stop_reason not in UNFINISHED]

    def _check(self, text: str) -> CheckedText:
        return check_answer(self._redactor.text(text), self._workspace, Shown.in_transcript(self._transcript))


def _calls(turn: Turn) -> list[dict[str, Any]]:
    return [block for block in turn.content if block["type"] == "tool_use"]


def handoff_turn(
    handoff: Handoff, findings: CheckedText, last: Turn, transcript: Transcript, redactor: Redactor
) -> Turn:
    """`last` holds the results of the calls that were made beside the handoff, which no model has seen."""
    turns = [*transcript.turns, last]
    handoff = Handoff(to=handoff.to, request=redactor.text(handoff.request), findings=findings.text)
    evidence = Output(redactor, "Read again what you need.")
    # What the findings cite goes first, so that it is never what gets cut.
    for each in {each.id: each for each in (*findings.evidence, *(e for t in turns for e in t.evidence))}.values():
        evidence.cited(each)
    steps = [*transcript.handoffs, handoff]
    notes = [
        f"To {each.to}: {each.request}" + (f"\nFindings:\n{each.findings}" if each.findings else "") for each in steps
    ]
    proposed = "\n".join(parse_action(each).describe() for each in proposed_in(turns))
    unavailable = "\n".join(dict.fromkeys(system for turn in turns for system in turn.unavailable))
    sections = {
        "handoffs so far; the last is to you": "\n\n".join(notes),
        "evidence so far, which you may cite": evidence.text if evidence.recorded else "",
        "already proposed, and part of the plan": redactor.text(proposed),
        "systems that are down": unavailable,
    }
    blocks = [data_block(about, text) for about, text in sections.items() if text]
    content = [{"type": "text", "text": "\n\n".join([transcript.turns[0].text, *blocks])}]
    return last.model_copy(update={"content": content, "reads": [], "handoff": handoff})
