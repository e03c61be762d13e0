"""Makes again, by code, the live reads that a model's claims rest on."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import anyio

from mergeops.agent.transcript import Transcript
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.evidence import EvidenceRef
from mergeops.tools.commands.tool import RunCommand
from mergeops.tools.servers import built_in_tools, server_names
from mergeops.tools.toolbox import Toolbox

# Ages and times of day move on while the facts stay. `500m` is a quantity, and no age is shown so.
CLOCK = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.]+Z?|\b\d\d:\d\d(?::\d\d)?\b|\b(?:\d+[dh]|\d{1,2}m|\d{1,3}s)+\b")


async def unconfirmed(cited: Sequence[EvidenceRef], transcript: Transcript, workspace: Workspace) -> dict[str, str]:
    """The problem with each that does not hold, by its id. One holds if the same call still shows all its lines."""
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
