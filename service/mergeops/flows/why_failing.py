"""Starts "Why is NAME failing?" from an investigation, and holds what a model adds to the same check."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import anyio

from mergeops.agent.citations import withhold_proposal
from mergeops.agent.transcript import Transcript
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.evidence import Answer, EvidenceRef
from mergeops.flows.services import Services
from mergeops.investigate.graph import investigate
from mergeops.investigate.locate import AmbiguousError, locate
from mergeops.investigate.result import Investigation
from mergeops.tools.commands.tool import RunCommand
from mergeops.tools.servers import built_in_tools, server_names
from mergeops.tools.toolbox import Toolbox

ADDED_CLAIM_FAILED = "A live read that the model's answer rests on could not be confirmed."
# Ages and times of day move on while the facts stay. `500m` is a quantity, and no age is shown so.
CLOCK = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.]+Z?|\b\d\d:\d\d(?::\d\d)?\b|\b(?:\d+[dh]|\d{1,2}m|\d{1,3}s)+\b")


def first_look(
    services: Services, key: str, name: str, place: str | None, workspace: Workspace
) -> tuple[Investigation | None, list[str]]:
    """With notes for the answer. None if the question is about something else, such as a pipeline."""

    def look() -> str:
        live, catalog = workspace.live, workspace.catalog
        subject = locate(live, catalog, name, place)
        return anyio.run(investigate, subject, live, catalog, services.redactor).model_dump_json()

    try:
        return Investigation.model_validate_json(services.effects.remember(f"{key}/investigation", key, look)), []
    except MergeopsError as error:
        is_no_workload = isinstance(error, InputError) and not isinstance(error, AmbiguousError)
        return None, [] if is_no_workload else [f"I did not investigate {name}. {error}"]


def briefing_alone(found: Investigation, workspace: Workspace) -> Answer:
    return Answer(
        status="no_signal" if found.status == "unknown" else "answered",
        answer=found.summary,
        commit=workspace.main.commit,
        evidence=found.evidence,
        investigation=found.model_dump(mode="json"),
    )


async def rechecked(answer: Answer, found: Investigation, transcript: Transcript, workspace: Workspace) -> Answer:
    """Nothing that the model says reaches the investigation, except to lower its confidence."""
    # The opening turn's evidence is the investigation's own.
    own = {each.id for each in transcript.turns[0].evidence}
    problems = await unconfirmed([each for each in answer.evidence if each.id not in own], transcript, workspace)
    for evidence_id, problem in problems.items():
        answer.answer = answer.answer.replace(f"[{evidence_id}]", f"[{evidence_id}] (unconfirmed)")
        answer.notes.append(f"{evidence_id} is unconfirmed: {problem}.")
    if problems and found.root_cause:
        found = found.doubted(ADDED_CLAIM_FAILED)
    if problems or found.doubt:
        withhold_proposal(answer)
    answer.investigation = found.model_dump(mode="json")
    return answer


async def unconfirmed(cited: Sequence[EvidenceRef], transcript: Transcript, workspace: Workspace) -> dict[str, str]:
    """Repeats the live reads that a model's claims rest on, and returns the problem with each that fails, by its id.

    A read holds if the same call still shows all its lines.
    """
    if not cited:
        return {}
    tools: list[type[Tool]] = [RunCommand, *(tool for name in server_names() for tool in built_in_tools(name).tools)]
    toolbox = Toolbox(workspace, tools)
    settled = {tool.name for tool in tools if tool.reads_history or tool.checks_itself}
    problems: dict[str, str] = {}

    async def check(evidence: EvidenceRef) -> None:
        call = _call_behind(evidence, transcript)
        if call and call["name"] in settled:
            return
        result = await toolbox.call(call["name"], call["input"]) if call else None
        if not result or result.is_error or not result.evidence:
            problems[evidence.id] = "it could not be read again"
        elif not any(_lines(evidence) <= _lines(fresh) for fresh in result.evidence):
            problems[evidence.id] = "a fresh read says something else"

    async with anyio.create_task_group() as group:
        for evidence in cited:
            group.start_soon(check, evidence)
    return dict(sorted(problems.items()))


def _call_behind(evidence: EvidenceRef, transcript: Transcript) -> dict[str, Any] | None:
    for asked, answered in pairwise(transcript.turns):
        if any(each.id == evidence.id for each in answered.evidence):
            results = (each for each in answered.content if each["type"] == "tool_result")
            holders = {each["tool_use_id"] for each in results if f"[{evidence.id}]" in each["content"]}
            return next((each for each in asked.content if each.get("id") in holders), None)
    return None


def _lines(evidence: EvidenceRef) -> set[str]:
    """A line that the size limit cut is left out."""
    lines = evidence.excerpt.splitlines()
    return {CLOCK.sub("", line) for line in lines if len(lines) == 1 or "…" not in (line[:1], line[-1:])}
