"""`mergeops playbooks`"""

import typer

from mergeops.cli.terminal import JsonOption, RepoOption, say, say_json, warn

app = typer.Typer(help="The procedures that the model follows.", no_args_is_help=True)


@app.command("list")
def list_playbooks(repo: RepoOption = None, as_json: JsonOption = False) -> None:
    """List the built-in playbooks and the repository's own, and report broken ones."""
    from mergeops.repo.playbooks import load_playbooks
    from mergeops.repo.snapshot import Snapshot
    from mergeops.secrets.redactor import Redactor

    playbooks = load_playbooks(Snapshot.local_if_any(repo, Redactor()))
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
