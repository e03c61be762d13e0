"""`mergeops verify`"""

from typing import TYPE_CHECKING, Annotated

import typer

from mergeops.cli.investigate import print_stored_briefing
from mergeops.cli.plan import TimeoutOption, print_results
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
    from mergeops.plans.merge_receipt import MergeReceipt


def verify(
    base: Annotated[str | None, typer.Option(metavar="REF", show_default="the head's first parent")] = None,
    head: Annotated[str, typer.Option(metavar="REF")] = "HEAD",
    env: Annotated[str | None, typer.Option("--env", metavar="ENV", help="Only the targets there.")] = None,
    repo: RepoOption = None,
    context: ContextOption = None,
    timeout: TimeoutOption = None,
    as_json: JsonOption = False,
) -> None:
    """Wait until the change between two commits is live in the cluster, and check that it works. It only reads."""
    from mergeops.flows.merges.locally import verify_locally

    settings = load_settings()
    seconds = settings.verify_seconds if timeout is None else timeout
    warn(f"Verifying {head}…")
    receipt = verify_locally(settings, repo, context, (base or f"{head}^", head), env, seconds)
    if as_json:
        say_json(receipt.model_dump(mode="json"))
    else:
        _print(receipt)
    if receipt.status != "ok":
        raise typer.Exit(UNFINISHED if receipt.status == "pending" else NEGATIVE_VERDICT)


def _print(receipt: "MergeReceipt") -> None:
    from mergeops.report.merges import label_of, merge_headline, title_of

    say(merge_headline(receipt), bold=True)
    for target in receipt.targets:
        say(f"\n{label_of(target)}: {title_of([target])}", bold=True)
        print_results(target.checks)
        if not target.checks:
            say(f"  {target.detail}")
        for name in target.left_running:
            say(f"  {name} left git, and is still in the cluster.")
        if target.blame:
            say(f"  {target.blame}")
        if target.investigation:
            say()
            print_stored_briefing(target.investigation)
        if target.next_step:
            say(f'\nNext: mergeops plan "{target.next_step}"')
    if receipt.not_watched:
        say(f"\nNot watched: {', '.join(receipt.not_watched)}")
