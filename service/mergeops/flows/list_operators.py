"""Describes the operators that this installation has. It starts no server."""

from pydantic import BaseModel

from mergeops.core.mcp_servers import BuiltInServer, McpServer
from mergeops.core.settings import Settings
from mergeops.tools.extensions import InstalledExtensions
from mergeops.tools.servers import offer_of


class ListedServer(BaseModel):
    name: str
    type: str
    tools: list[str]
    actions: list[str] = []


class ListedOperator(BaseModel):
    name: str
    description: str
    skills: list[str]
    servers: list[ListedServer]


class Listing(BaseModel):
    operators: list[ListedOperator]
    problems: list[str]


def list_operators(settings: Settings) -> Listing:
    extensions = InstalledExtensions.load(settings)
    operators = [
        ListedOperator(
            name=each.name,
            description=each.description,
            skills=list(each.skills),
            servers=[_listed(name, server) for name, server in each.servers.items()],
        )
        for each in extensions.operators.values()
    ]
    return Listing(operators=operators, problems=list(extensions.problems))


def _listed(name: str, server: McpServer) -> ListedServer:
    if not isinstance(server, BuiltInServer):
        return ListedServer(name=name, type=server.type, tools=list(server.read_only_tools))
    offer = offer_of(name)
    ops = [each.model_fields["op"].default for each in offer.actions]
    return ListedServer(name=name, type=server.type, tools=[each.name for each in offer.tools], actions=ops)
