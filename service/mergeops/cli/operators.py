"""`mergeops operators` and `mergeops mcp`"""

from typing import Annotated

import typer

from mergeops.cli.terminal import ContextOption, JsonOption, RepoOption, say, say_json, warn


def operators(as_json: JsonOption = False) -> None:
    """List the operators with their servers, skills and tools, and report broken plugins."""
    from mergeops.core.settings import load_settings
    from mergeops.flows.list_operators import list_operators
    from mergeops.secrets.redactor import Redactor

    settings = load_settings()
    listing = Redactor(settings.secrets()).json(list_operators(settings).model_dump())
    if as_json:
        say_json(listing)
        return
    for operator in listing["operators"]:
        say(operator["name"], bold=True)
        say(f"  {operator['description']}")
        say(f"  skills: {', '.join(operator['skills']) or 'none'}")
        for server in operator["servers"]:
            say(f"  server {server['name']} ({server['type']})")
            for part in ("tools", "actions"):
                if server[part]:
                    say(f"    {part}: {', '.join(server[part])}")
    for problem in listing["problems"]:
        warn(problem)


def mcp(
    repo: RepoOption = None,
    context: ContextOption = None,
    server: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Serve only these built-in servers' tools.")
    ] = None,
) -> None:
    """Serve the read and propose tools to an MCP client, over stdio."""
    from mergeops.core.settings import load_settings
    from mergeops.flows.serve_tools import serve_tools
    from mergeops.flows.services import Services

    serve_tools(Services(load_settings()), repo, context, server or [])
