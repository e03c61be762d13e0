"""`mergeops apps`"""

from typing import TYPE_CHECKING, Annotated

import typer

from mergeops.cli.progress import progress
from mergeops.cli.terminal import (
    JsonOption,
    RepoOption,
    load_settings,
    redactor_for,
    say,
    say_json,
    warn,
)

if TYPE_CHECKING:
    from mergeops.apps.catalog.listing import ListedTarget


def apps(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Show one app, with all of its files.")] = None,
    env: Annotated[str | None, typer.Option("--env", metavar="ENV", help="Only the targets there.")] = None,
    repo: RepoOption = None,
    as_json: JsonOption = False,
) -> None:
    """List each target, why it is that app in that environment, and which files feed it."""
    from mergeops.flows.fetching import local_fetcher
    from mergeops.flows.list_apps import list_apps
    from mergeops.flows.planning import catalog_at
    from mergeops.repo.config import load_config
    from mergeops.repo.snapshot import Snapshot

    settings = load_settings()
    snapshot = Snapshot.local(repo, redactor_for(settings))
    with progress("Listing the apps"):
        listing = list_apps(catalog_at(settings, snapshot, load_config(snapshot), local_fetcher(settings)), name, env)
    if as_json:
        say_json(listing.model_dump(mode="json"))
        return
    for target in listing.targets:
        _print(target, with_files=bool(name))
    if not listing.targets:
        say("No app was found. List any under `apps` in .github/mergeops.yaml.")
    if listing.orphans:
        say("Not deployed", bold=True)
    for orphan in listing.orphans:
        say(f"  {orphan.path}: {orphan.reason}")
    for note in listing.notes:
        warn(note)


def _print(target: "ListedTarget", *, with_files: bool) -> None:
    from mergeops.report.apps import facts_about, files_in_short

    say(f"{target.label}: {facts_about(target)}", bold=True)
    say(f"  {target.reason}")
    say(f"  From {' > '.join(target.owners or target.defined_by[:1])}")
    for problem in target.problems:
        say(f"  {problem}", color="yellow")
    for line in target.files if with_files else files_in_short(target.files):
        say(f"    {line}", dim=True)
    say()
