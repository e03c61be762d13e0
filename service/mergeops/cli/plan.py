"""`mergeops plan` and `mergeops apply`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mergeops.cli.investigate import print_stored_briefing
from mergeops.cli.progress import progress
from mergeops.cli.review import print_changes, print_findings
from mergeops.cli.terminal import (
    NEGATIVE_VERDICT,
    UNFINISHED,
    ContextOption,
    JsonOption,
    RepoOption,
    load_services,
    load_settings,
    say,
    say_json,
    warn,
)
from mergeops.core.errors import ChoiceNeededError, InputError

if TYPE_CHECKING:
    from mergeops.contracts.results import CheckResult
    from mergeops.core.evidence import Answer
    from mergeops.flows.plan_locally import LocalPlan

TimeoutOption = Annotated[
    float | None, typer.Option(metavar="SECONDS", min=0, help="How long to wait for the verdict.", show_default="600")
]


def plan(
    request: Annotated[
        list[str] | None,
        typer.Argument(metavar="REQUEST", help="A fixed command, or with a model any wording.", show_default=False),
    ] = None,
    actions: Annotated[
        Path | None, typer.Option(metavar="FILE", exists=True, dir_okay=False, help="A YAML list of actions.")
    ] = None,
    repo: RepoOption = None,
    context: ContextOption = None,
    as_json: JsonOption = False,
) -> None:
    """Plan a change, and leave it with its plan file on a new local branch."""
    from mergeops.flows.plan_locally import plan_locally
    from mergeops.plans.build import NothingToChangeError
    from mergeops.plans.ops import parse_actions

    text = " ".join(request or []).encode(errors="replace").decode()
    if not text.strip() and not actions:
        raise InputError("Give a request, or --actions FILE.")
    listed = parse_actions(actions.read_bytes(), str(actions)) if actions else []
    try:
        with progress("Planning"):
            result = plan_locally(load_settings(), repo, context, text or "Run the actions of a file", listed)
    except NothingToChangeError as nothing:
        if as_json:
            say_json({"summary": str(nothing), "actions": [], "changes": [], "branch": None})
        else:
            say(str(nothing))
        return
    except ChoiceNeededError as unclear:
        if as_json:
            say_json({"question": unclear.question, "choices": unclear.choices, "branch": None})
        raise
    if as_json:
        dry_run = [each.model_dump() for each in result.dry_run]
        own = {"branch": result.branch, "dry_run": dry_run, "obstacles": result.obstacles}
        said = {"model_says": result.answer.answer if result.answer and result.answer.status == "answered" else None}
        say_json(result.plan.model_dump(mode="json") | own | said)
    else:
        _print(result)
    if result.plan.risk.denied or result.has_failed:
        raise typer.Exit(NEGATIVE_VERDICT)


def apply(
    plan_id: Annotated[str, typer.Argument(metavar="PLAN_ID")],
    repo: RepoOption = None,
    context: ContextOption = None,
    timeout: TimeoutOption = None,
    as_json: JsonOption = False,
) -> None:
    """Apply a plan that is merged into the default branch, and wait for the verdict."""
    from mergeops.flows.apply_locally import apply_locally

    services = load_services()
    warn(f"Applying {plan_id}…")
    seconds = services.settings.verify_seconds if timeout is None else timeout
    with progress("Applying and verifying"):
        receipt = apply_locally(services, repo, context, plan_id, seconds)
    if as_json:
        say_json(receipt.model_dump(mode="json"))
    else:
        in_part = f", but verified in part ({len(receipt.not_checked)} not proven)" if not receipt.complete else ""
        say(f"{plan_id}: {receipt.status}{in_part if receipt.status == 'ok' else ''}", bold=True)
        print_results(receipt.checks)
        if receipt.investigation:
            say()
            print_stored_briefing(receipt.investigation)
        elif receipt.not_investigated:
            warn(f"The failure could not be investigated. {receipt.not_investigated}")
        if receipt.revert:
            say(f"\nThe branch {receipt.revert} holds a plan that reverts it.")
    if receipt.status != "ok":
        raise typer.Exit(UNFINISHED if receipt.status == "pending" else NEGATIVE_VERDICT)


def _print(result: "LocalPlan") -> None:
    from mergeops.review.result import Review

    plan = result.plan
    if result.answer:
        _print_models_words(result.answer)
    say(f"{plan.summary}: {'DENIED' if plan.risk.denied else f'{plan.risk.level} risk'}", bold=True)
    clusters = (f"Cluster: {each}" for each in plan.blast_radius.clusters)
    for line in (*clusters, *plan.risk.reasons, *(f"Warning: {each}" for each in plan.warnings)):
        say(f"  {line}")
    if plan.risk.denied:
        return
    print_changes(plan.asked_changes)
    if plan.unasked_changes:
        say("\nNot asked for, but it comes along", bold=True)
        print_changes(plan.unasked_changes)
    print_findings(Review(base="", head="", findings=plan.findings, not_reviewed=plan.not_rendered))
    if result.dry_run:
        say("\nAfter the merge", bold=True)
        print_results(result.dry_run)
    say("\nSuccess means", bold=True)
    for name in [each.name for each in plan.checks] or ["Nothing that mergeops can verify."]:
        say(f"  {name}")
    if result.has_failed:
        say(f"\nThe dry run failed, so do not merge the branch {result.branch} as it is.")
    elif result.obstacles:
        say("\n`mergeops apply` cannot finish it with your settings", bold=True)
        for obstacle in result.obstacles:
            say(f"  {obstacle}")
        say(f"\nAdd what is missing, or open a pull request from the branch {result.branch} for the server to apply.")
    else:
        say(f"\nMerge the branch {result.branch}, then run: mergeops apply {plan.id}")


def _print_models_words(answer: "Answer") -> None:
    if answer.status == "answered":
        say(f"The model says: {answer.answer}\n")
    for origin in answer.flagged:
        warn(f"The model read text that looks like instructions to it, in {origin}.")
    for note in answer.notes:
        warn(note)


def print_results(results: "list[CheckResult]") -> None:
    for each in results:
        say(f"  [{each.status}] {each.name}: {each.detail}")
