"""The built-in MCP servers. Each is one integration's tools, with the ops that an operator who has it may propose."""

from collections.abc import Sequence
from dataclasses import dataclass

from mergeops.contracts.action import Action, LiveAction
from mergeops.contracts.extensions import Operator
from mergeops.contracts.tool import Tool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.core.mcp_servers import BuiltInServer, OutsideServer
from mergeops.plans.ops import action_class
from mergeops.registry import integrations


@dataclass(frozen=True)
class BuiltInTools:
    tools: Sequence[type[Tool]]
    actions: Sequence[type[Action]]

    def within(self, workspace: Workspace) -> "BuiltInTools":
        """The part that is of use to this question."""
        planning = workspace.planning
        return BuiltInTools(
            [each for each in self.tools if each.is_offered(workspace)],
            [
                each
                for each in self.actions
                if planning and (planning.scope.reaches_clusters or not issubclass(each, LiveAction))
            ],
        )


def server_names() -> list[str]:
    return sorted(each.name for each in integrations() if each.tools)


def built_in_tools(server: str) -> BuiltInTools:
    if server not in server_names():
        raise InputError(f"There is no built-in server called {server}. There are: {', '.join(server_names())}")
    integration = next(each for each in integrations() if each.name == server)
    tools = list(map(integration.load, integration.tools))
    # An investigation reads many systems, so it belongs to no integration. It comes with the tools for pods and nodes.
    if "kubernetes" in integration.families:
        from mergeops.tools.investigate import InvestigateTool

        tools.insert(0, InvestigateTool)
    return BuiltInTools(
        tools, [action_class(op) for op in integration.actions if op not in integration.derived_actions]
    )


def built_in_tools_of(operator: Operator, workspace: Workspace) -> dict[str, BuiltInTools]:
    """What each of its built-in servers gives for this question. Finding out starts no server."""
    built_in = (name for name, each in operator.servers.items() if isinstance(each, BuiltInServer))
    return {name: built_in_tools(name).within(workspace) for name in built_in}


def plannable_servers(operator: Operator, workspace: Workspace) -> dict[str, str]:
    """Those whose tools a plan may call, each with its plugin."""
    allowed = workspace.planning.scope.plugins if workspace.planning else {}
    outside = ((name, each.plugin) for name, each in operator.servers.items() if isinstance(each, OutsideServer))
    return {name: plugin for name, plugin in outside if plugin and plugin in allowed}


def can_read(operator: Operator, workspace: Workspace) -> bool:
    """Whether it has something to look at that the repository's own tools do not show."""
    offers = built_in_tools_of(operator, workspace)
    needs_no_system = not offers or len(offers) < len(operator.servers)
    return needs_no_system or bool(workspace.live.clusters and any(each.tools for each in offers.values()))


def able_operators(workspace: Workspace) -> dict[str, Operator]:
    """Leaves out those that have nothing to read, unless the request may be a change that one of their ops makes."""
    return {
        name: operator
        for name, operator in workspace.extensions.operators.items()
        if can_read(operator, workspace)
        or any(each.actions for each in built_in_tools_of(operator, workspace).values())
    }
