"""`mergeops investigate` and `mergeops timeline`"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mergeops.cli.progress import progress
from mergeops.cli.terminal import (
    NEGATIVE_VERDICT,
    UNFINISHED,
    ContextOption,
    JsonOption,
    RepoOption,
    load_settings,
    say,
    say_json,
    warn,
)

if TYPE_CHECKING:
    from mergeops.investigate.result import Culprit, Investigation

NameArgument = Annotated[str | None, typer.Argument(metavar="[NAME]", help="An app or a workload.", show_default=False)]
EnvironmentOption = Annotated[
    str | None, typer.Option("--env", metavar="ENV", help="An environment of the repository.")
]
NamespaceOption = Annotated[
    str | None, typer.Option("--namespace", "-n", metavar="NAMESPACE", help="It needs no checkout.")
]
EXIT_CODES = {"no_finding": 0, "failing": NEGATIVE_VERDICT, "unknown": UNFINISHED}


def investigate(
    name: NameArgument = None,
    env: EnvironmentOption = None,
    namespace: NamespaceOption = None,
    repo: RepoOption = None,
    context: ContextOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find what is wrong with an app, a workload or a namespace, the change behind it, and a fix."""
    found = _investigation(repo, context, name, env, namespace)
    if as_json:
        say_json(found.model_dump(mode="json"))
    else:
        print_briefing(found)
    raise typer.Exit(EXIT_CODES[found.status])


def timeline(
    name: NameArgument = None,
    env: EnvironmentOption = None,
    namespace: NamespaceOption = None,
    repo: RepoOption = None,
    context: ContextOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the commits, syncs, rollouts and events of an app, a workload or a namespace, oldest first."""
    found = _investigation(repo, context, name, env, namespace)
    if as_json:
        say_json(found.model_dump(mode="json", include={"schema_version", "target", "timeline", "degraded"}))
    else:
        _print_timeline(found)
        _print_degraded(found)
    if not found.timeline and found.status == "unknown":
        raise typer.Exit(UNFINISHED)


def print_briefing(found: "Investigation") -> None:
    say(found.summary, bold=True)
    if found.root_cause:
        say(f"{found.findings[0].rule}, confidence {found.confidence:.2f}", dim=True)
    if found.doubt:
        say(f"The independent check did not confirm this, so there is no fix. {found.doubt}")
    if found.culprit:
        _print_culprit(found.culprit)
    for position, finding in enumerate(found.findings):
        if position or not found.root_cause:
            say(f"\n[{finding.severity}] {finding.rule}: {finding.message}", bold=True)
        for evidence in finding.evidence:
            say(f"\n{evidence.id} {evidence.source}", dim=True)
            say("\n".join(f"  {line}" for line in evidence.excerpt.splitlines()))
    if found.timeline:
        say("\nRecent changes and events", bold=True)
        _print_timeline(found)
    if found.ruled_out:
        say("\nRuled out", bold=True)
        say("\n".join(f"  {each}" for each in found.ruled_out))
    _print_degraded(found)
    if found.suggested_request:
        say(f"\nTo plan the fix: mergeops plan {shlex.quote(found.suggested_request)}", bold=True)


def print_stored_briefing(stored: dict[str, Any]) -> None:
    from mergeops.investigate.result import Investigation

    print_briefing(Investigation.model_validate(stored))


def _investigation(
    repo: Path | None, context: str | None, name: str | None, env: str | None, namespace: str | None
) -> "Investigation":
    from mergeops.flows.investigate_locally import investigate_locally

    with progress("Investigating"):
        return investigate_locally(load_settings(), repo, context, name, env, namespace)


def _print_culprit(culprit: "Culprit") -> None:
    say(f"\n{culprit.wording} {culprit.commit[:7]}, by {culprit.author}: {culprit.subject}", bold=True)
    if culprit.resource:
        change = f"{culprit.field}: {culprit.before!r} → {culprit.after!r}" if culprit.field else "added or removed"
        say(f"  {culprit.path}:{culprit.line}  {culprit.resource} {change}")
    if culprit.caveat:
        say(f"  {culprit.caveat}")


def _print_timeline(found: "Investigation") -> None:
    for entry in found.timeline:
        say(f"{entry.at:%Y-%m-%d %H:%M:%S}  {entry.kind:<13}  {' '.join(entry.summary.split())}")


def _print_degraded(found: "Investigation") -> None:
    for each in found.degraded:
        warn(f"Not read: {each.source}. {each.reason}")
