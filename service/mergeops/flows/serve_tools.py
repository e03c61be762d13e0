"""Serves the built-in tools to an editor, with the caller's checkout and kubeconfig."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import anyio
import yaml
from mcp.server.stdio import stdio_server

from mergeops.contracts.output import ToolResult
from mergeops.core.errors import MergeopsError
from mergeops.flows.answer import local_workspace
from mergeops.flows.planner import Planner
from mergeops.flows.planning import local_scope
from mergeops.flows.services import Services
from mergeops.repo.snapshot import Snapshot
from mergeops.tools.compact import DescribeOp, compact
from mergeops.tools.mcp_connections import mcp_server
from mergeops.tools.operators import built_in_operators
from mergeops.tools.propose import Propose, propose_tool
from mergeops.tools.servers import built_in_tools, server_names
from mergeops.tools.toolbox import REPOSITORY_TOOLS, Toolbox, skill_tool

# A workspace remembers what remote sources answered, and which of them were down.
FRESH_SECONDS = 300
INSTRUCTIONS = (
    "These tools read an infrastructure repository at its HEAD commit, and the systems that it deploys to. "
    "None changes anything. `load_skill` gives procedures: {}."
)


class ProposeAsFile(Propose):
    """Check a change and preview its plan. You get an actions file, from which the person can make a plan branch.
    Nothing changes until that is merged. Prefer the actions that edit git. `describe_op` gives an op's arguments."""

    def next_step(self) -> str:
        actions = [each.model_dump(mode="json", exclude_none=True) for each in self.actions]
        listed = yaml.safe_dump(actions, sort_keys=False, allow_unicode=True)
        return f"To plan it, save this and run `mergeops plan --actions FILE`:\n{listed}"


class CheckoutTools:
    """An editor stays open for hours, so each call reads the commit that is checked out by then."""

    def __init__(self, services: Services, directory: Path | None, context: str | None, servers: Sequence[str]) -> None:
        self.skills = {name: skill for each in built_in_operators()[0].values() for name, skill in each.skills.items()}
        self._services, self._directory, self._context = services, directory, context
        self._offers = list(map(built_in_tools, servers or server_names()))
        self._toolbox = self._opened()

    def definitions(self) -> list[dict[str, Any]]:
        return list(map(compact, self._toolbox.definitions()))

    async def call(self, name: str, arguments: object) -> ToolResult:
        try:
            commit = Snapshot.local(self._directory, self._services.redactor).commit
            if commit != self._toolbox.workspace.main.commit or time.monotonic() > self._stale_at:
                self._toolbox = self._opened()
        except MergeopsError as error:
            return ToolResult(text=self._services.redactor.text(str(error)), is_error=True)
        return await self._toolbox.call(name, arguments)

    def _opened(self) -> Toolbox:
        self._stale_at = time.monotonic() + FRESH_SECONDS
        workspace = local_workspace(self._services, self._directory, self._context)
        scope, _ = local_scope(self._context, self._services.settings.clusters)
        planner = Planner(self._services.settings, scope, lambda: workspace.catalog)
        workspace = replace(workspace, planning=planner.planning("", "preview"))
        propose = propose_tool((action for each in self._offers for action in each.actions), ProposeAsFile)
        tools = (tool for each in self._offers for tool in each.tools)
        return Toolbox(workspace, [*REPOSITORY_TOOLS, *tools, skill_tool(self.skills), DescribeOp, propose])


def serve_tools(services: Services, directory: Path | None, context: str | None, servers: Sequence[str]) -> None:
    tools = CheckoutTools(services, directory, context, servers)
    server = mcp_server("mergeops", tools, INSTRUCTIONS.format(", ".join(tools.skills)))

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)
