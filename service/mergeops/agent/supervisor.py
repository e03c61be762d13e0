"""Answers from the repository, or gives the request to the operator that owns it, and on from there."""

from typing import Any

import anyio

from mergeops.agent.budget import Limits, Meter, ModelChoice
from mergeops.agent.citations import CheckedText
from mergeops.agent.loop import HandedOff, Loop, Stopped
from mergeops.agent.model import Model
from mergeops.agent.prompt import system_prompt
from mergeops.agent.transcript import Transcript
from mergeops.contracts.workspace import Workspace
from mergeops.core.settings import Settings
from mergeops.tools.commands.tool import RunCommand
from mergeops.tools.propose import Withdraw, propose_tool
from mergeops.tools.servers import able_operators
from mergeops.tools.toolbox import REPOSITORY_TOOLS, Toolbox, ToolSet, handoff_tool

MAX_HANDOFFS = 4


class StartedOver:
    """The stored turns could not be sent back to the model."""


LoopOutcome = CheckedText | Stopped | HandedOff | StartedOver


class Supervisor:
    """Runs the model loop for one question, with the tools and the prompt of whichever operator has it now.

    All who work on the question share its transcript, and so its turns, its spend cap and its audit log.
    """

    def __init__(
        self, settings: Settings, route: ModelChoice, workspace: Workspace, transcript: Transcript, limits: Limits
    ) -> None:
        self.meter = Meter(route.model, settings)
        self.unavailable: list[str] = []
        self._settings, self._route, self._workspace = settings, route, workspace
        self._transcript, self._limits = transcript, limits
        self._operators = able_operators(workspace)

    async def run(self) -> CheckedText | Stopped:
        loop = Loop(self._workspace, self._transcript, self._limits)
        outcome: LoopOutcome = HandedOff()
        with anyio.move_on_after(self._limits.deadline_seconds):
            while isinstance(outcome, HandedOff | StartedOver):
                outcome = await self._work(loop)
        if isinstance(outcome, HandedOff | StartedOver):
            outcome = Stopped(f"this question reached its deadline of {self._limits.deadline_seconds:g} s")
        # If a correction was asked for and never came, the draft's sound parts still stand.
        return (loop.last_draft() or outcome) if isinstance(outcome, Stopped) else outcome

    async def _work(self, loop: Loop) -> LoopOutcome:
        handoffs = self._transcript.handoffs
        operator = self._operators.get(handoffs[-1].to) if handoffs else None
        if handoffs and not operator:
            return Stopped(f"the operator {handoffs[-1].to} is no longer there")
        others = [each for each in self._operators.values() if each is not operator and len(handoffs) < MAX_HANDOFFS]
        further = [handoff_tool([each.name for each in others])] if others else []
        if not operator:
            tools = Toolbox(self._workspace, [*REPOSITORY_TOOLS, RunCommand, propose_tool(), Withdraw, *further])
            return await self._converse(loop, tools, system_prompt(self._workspace, None, others, []))
        # A question about the repository does not pay for importing MCP.
        from mergeops.tools.operator_tools import open_tools

        async with open_tools(operator, self._workspace, further) as running:
            self.unavailable += running.unavailable
            system = system_prompt(self._workspace, operator, others, running.unavailable)
            return await self._converse(loop, running, system)

    async def _converse(self, loop: Loop, tools: ToolSet, system: list[dict[str, Any]]) -> LoopOutcome:
        async with Model(self._settings, self._route, system, tools.definitions(), self.meter) as model:
            if not model.can_continue(self._transcript.conversation):
                self._transcript.start_over(self._transcript.turns[0])
                return StartedOver()
            return await loop.run(model, tools)
