"""An operator's tools for one task: its MCP servers, running, behind one list of names."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from mcp import types

from mergeops.contracts.extensions import Operator
from mergeops.contracts.output import Output, ToolResult
from mergeops.contracts.tool import Tool, describe_call
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError, MergeopsError, UnreachableError
from mergeops.core.mcp_servers import OWN_SERVER, BuiltInServer, OutsideServer
from mergeops.plans.plugin_call import PluginCall
from mergeops.tools.mcp_connections import RECORD, McpConnection, McpTarget, connected, mcp_server, text_of
from mergeops.tools.plugins.schemas import check_call, definition, offered_name, plan_only_listing
from mergeops.tools.propose import Propose, Withdraw, propose_tool
from mergeops.tools.servers import built_in_tools_of, plannable_servers
from mergeops.tools.structured import redacted_output
from mergeops.tools.toolbox import REPOSITORY_TOOLS, Toolbox, skill_tool


class OperatorTools:
    def __init__(self, operator: Operator, workspace: Workspace, connections: Sequence[McpConnection]) -> None:
        self._redactor = workspace.main.redactor
        self._connections = {each.name: each for each in connections}
        self._outside = {name: each for name, each in operator.servers.items() if isinstance(each, OutsideServer)}
        self._plannable = plannable_servers(operator, workspace)
        self._tools = {
            tool.name: (each, tool) for each in connections if each.name not in self._outside for tool in each.tools
        }
        problems = [each.problem for each in connections if each.problem]
        for name, server in self._outside.items():
            connection = self._connections[name]
            known = {each.name: each for each in connection.tools}
            for wanted in dict.fromkeys(server.read_only_tools):
                if wanted in known:
                    self._tools[offered_name(name, wanted, self._tools)] = connection, known[wanted]
                elif not connection.problem:
                    problems.append(f"The MCP server {name} has no tool {wanted}, which is listed as read-only.")
        self.unavailable = list(map(self._redactor.text, problems))

    def definitions(self) -> list[dict[str, Any]]:
        return [self._definition(name, *each) for name, each in self._tools.items()]

    async def call(self, name: str, arguments: object) -> ToolResult:
        """Never raises, like a toolbox's."""
        output = Output(self._redactor, "Ask for less.")
        if name not in self._tools or not isinstance(arguments, dict):
            output.error(f"There is no tool {name}. There are: {', '.join(self._tools)}")
            return output.result()
        connection, tool = self._tools[name]
        try:
            result = await connection.call(tool.name, arguments)
            if connection.name not in self._outside:
                own = ToolResult(text=text_of(result), is_error=result.is_error, **(result.meta or {})[RECORD])
                for action in (each for each in own.proposed if each["op"] == "plugin.call"):
                    self._check_planned(PluginCall.model_validate(action))
                return own
            # An outside server's word is only text: it can neither claim a read nor propose.
            output.is_error = result.is_error
            source = self._redactor.text(describe_call(name, arguments))[:200]
            output.evidence("output", source, redacted_output(text_of(result), self._redactor) or "(nothing)")
        except UnreachableError as error:
            output.unreachable(str(error))
            output.is_error = True
        except MergeopsError as error:
            output.error(str(error))
        return output.result()

    def _definition(self, name: str, connection: McpConnection, tool: types.Tool) -> dict[str, Any]:
        if connection.name in self._outside:
            return definition(name, tool, self._redactor)
        further = self._plan_only() if name == Propose.name else ""
        return {"name": name, "description": f"{tool.description}{further}", "input_schema": tool.input_schema}

    def _plan_only(self) -> str:
        tools = (
            (plugin, server, tool)
            for server, plugin in self._plannable.items()
            for tool in self._connections[server].tools
            if tool.name not in self._outside[server].read_only_tools
        )
        return plan_only_listing(tools, self._redactor)

    def _check_planned(self, action: PluginCall) -> None:
        if self._plannable.get(action.server) != action.plugin:
            raise InputError(f"You have no server {action.server} of the plugin {action.plugin}.")
        check_call(self._connections[action.server], action.tool, action.arguments)


@asynccontextmanager
async def open_tools(
    operator: Operator, workspace: Workspace, further: Sequence[type[Tool]] = ()
) -> AsyncIterator[OperatorTools]:
    offers = built_in_tools_of(operator, workspace)
    actions = [action for each in offers.values() for action in each.actions]
    propose = propose_tool([*actions, *([PluginCall] if plannable_servers(operator, workspace) else [])])
    skills = [skill_tool(operator.skills)] if operator.skills else []
    own: list[type[Tool]] = [*REPOSITORY_TOOLS, *skills, propose, Withdraw, *further]
    targets: dict[str, McpTarget] = {OWN_SERVER: mcp_server(OWN_SERVER, Toolbox(workspace, own))}
    for name, server in operator.servers.items():
        if not isinstance(server, BuiltInServer):
            targets[name] = server
        elif offers[name].tools:
            targets[name] = mcp_server(name, Toolbox(workspace, offers[name].tools))
    async with connected(targets) as connections:
        yield OperatorTools(operator, workspace, connections)
