"""The commands about what a model may use: `mergeops operators`, `mcp`, `guard` and `playbooks`."""

from typing import Annotated

import typer

from mergeops.cli.terminal import (
    NEGATIVE_VERDICT,
    ContextOption,
    JsonOption,
    RepoOption,
    load_services,
    load_settings,
    redactor_for,
    say,
    say_json,
    warn,
)

playbooks_app = typer.Typer(help="The procedures that the model follows.", no_args_is_help=True)


def operators(as_json: JsonOption = False) -> None:
    """List the operators with their servers, skills and tools, and report broken plugins."""
    from mergeops.tools.extensions import InstalledExtensions

    settings = load_settings()
    listing = redactor_for(settings).json(InstalledExtensions.load(settings).listing())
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
    from mergeops.flows.serve_tools import serve_tools

    serve_tools(load_services(), repo, context, server or [])


def guard(
    command: Annotated[str, typer.Argument(metavar="COMMAND", help="The whole command line, as one argument.")],
    as_json: JsonOption = False,
) -> None:
    """Say whether a command line is an allowed read, and why. It runs nothing."""
    from mergeops.tools.guard.verdict import judge

    verdict = judge(command)
    if as_json:
        say_json({"allowed": verdict.allowed, "reason": verdict.reason})
    else:
        say(f"{'Allowed' if verdict.allowed else 'Refused'}: {verdict.reason}")
    if not verdict.allowed:
        raise typer.Exit(NEGATIVE_VERDICT)


@playbooks_app.command("list")
def list_playbooks(repo: RepoOption = None, as_json: JsonOption = False) -> None:
    """List the built-in playbooks and the repository's own, and report broken ones."""
    from mergeops.repo.playbooks import load_playbooks
    from mergeops.repo.snapshot import Snapshot

    playbooks = load_playbooks(Snapshot.local_if_any(repo, redactor_for(None)))
    found = sorted(playbooks.by_name.values(), key=lambda each: each.name)
    if as_json:
        listed = [{"name": each.name, "description": each.description, "path": each.path} for each in found]
        say_json({"playbooks": listed, "problems": playbooks.problems})
        return
    for each in found:
        say(f"{each.name} ({each.path or 'built in'})", bold=True)
        say(f"  {each.description}")
    for problem in playbooks.problems:
        warn(f"Skipped a broken playbook. {problem}")
