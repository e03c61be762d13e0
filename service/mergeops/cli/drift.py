"""`mergeops drift`"""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from mergeops.cli.progress import progress
from mergeops.cli.terminal import (
    NEGATIVE_VERDICT,
    UNFINISHED,
    ContextOption,
    JsonOption,
    RepoOption,
    load_settings,
    redactor_for,
    say,
    say_json,
    warn,
)

if TYPE_CHECKING:
    from mergeops.drift.result import DriftedObject, DriftReport


def drift(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Compare one app.")] = None,
    env: Annotated[str | None, typer.Option("--env", metavar="ENV", help="Only the targets there.")] = None,
    repo: RepoOption = None,
    context: ContextOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare git with the live objects, and say which fields differ and who changed them."""
    from mergeops.drift.findings import drift_in
    from mergeops.flows.fetching import local_fetcher
    from mergeops.flows.planning import catalog_at, local_scope
    from mergeops.repo.config import load_config
    from mergeops.repo.snapshot import Snapshot

    settings = load_settings()
    snapshot = Snapshot.local(repo, redactor_for(settings))
    scope, _ = local_scope(context, settings.clusters)
    with progress("Comparing with the cluster"):
        report = drift_in(
            catalog_at(settings, snapshot, load_config(snapshot), local_fetcher(settings)), scope, name, env
        )
    if scope.only_cluster:
        report.notes.append(f"The context is {scope.only_cluster}.")
    if as_json:
        say_json(report.model_dump(mode="json"))
    else:
        _print(report)
    if report.drift or not report.complete:
        raise typer.Exit(NEGATIVE_VERDICT if report.drift else UNFINISHED)


def _print(report: "DriftReport") -> None:
    from mergeops.report.drift import by_reason, drift_headline

    say(drift_headline(report), bold=True)
    for entry in report.drift:
        _print_entry(entry)
    for title, undecided in (("Being deployed", report.in_progress), ("Unknown", report.unknown)):
        if undecided:
            say(f"\n{title}", bold=True)
        for names, reason in by_reason(undecided):
            say(f"  {names}: {reason}")
    for note in report.notes:
        warn(note)


def _print_entry(entry: "DriftedObject") -> None:
    say(f"\n{entry.resource} of {entry.target}", bold=True)
    if entry.missing:
        say("  Git has it, and the cluster does not.")
    for field in entry.fields:
        by = f" ({' at '.join(filter(None, (field.manager, field.time)))})" if field.manager else ""
        live, git = (
            "unset" if each is None else json.dumps(each, ensure_ascii=False) for each in (field.live, field.git)
        )
        say(f"  {field.path} differs{by}" if field.diff else f"  {field.path} is {live}, and in git {git}{by}")
        for line in (field.diff or "").splitlines():
            say(f"    {line}")
    for command in filter(None, (entry.restore, entry.adopt)):
        say(f'  mergeops plan "{command}"', dim=True)
