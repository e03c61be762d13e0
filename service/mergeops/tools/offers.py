"""What operators can do for one question. Finding out starts no server."""

from mergeops.contracts.extensions import Operator
from mergeops.contracts.workspace import Workspace
from mergeops.core.mcp_servers import BuiltInServer, OutsideServer
from mergeops.tools.servers import Offer, offer_of


def offers_of(operator: Operator, workspace: Workspace) -> dict[str, Offer]:
    """Of its built-in servers."""
    built_in = (name for name, each in operator.servers.items() if isinstance(each, BuiltInServer))
    return {name: offer_of(name).within(workspace) for name in built_in}


def plannable_servers(operator: Operator, workspace: Workspace) -> dict[str, str]:
    """Those whose tools a plan may call, each with its plugin."""
    allowed = workspace.planning.scope.plugins if workspace.planning else {}
    outside = ((name, each.plugin) for name, each in operator.servers.items() if isinstance(each, OutsideServer))
    return {name: plugin for name, plugin in outside if plugin and plugin in allowed}


def able_operators(workspace: Workspace) -> dict[str, Operator]:
    """Leaves out those whose every system is not configured."""

    def is_able(operator: Operator) -> bool:
        offers = offers_of(operator, workspace)
        needs_no_system = not offers or len(offers) < len(operator.servers)
        return needs_no_system or any(each.tools or each.actions for each in offers.values())

    return {name: each for name, each in workspace.extensions.operators.items() if is_able(each)}
