"""`mergeops ask`"""

from typing import TYPE_CHECKING, Annotated

import typer

from mergeops.cli.investigate import print_stored_briefing
from mergeops.cli.progress import progress
from mergeops.cli.terminal import (
    UNFINISHED,
    ContextOption,
    JsonOption,
    RepoOption,
    load_services,
    say,
    say_json,
    warn,
)

if TYPE_CHECKING:
    from mergeops.core.evidence import Answer


def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", show_default=False)],
    repo: RepoOption = None,
    thread: Annotated[str | None, typer.Option(metavar="NAME", help="Continue the conversation of this name.")] = None,
    context: ContextOption = None,
    as_json: JsonOption = False,
) -> None:
    """Answer a question about a repository. With no model, give the value itself or the five best passages."""
    from mergeops.flows.answer import ask_locally

    text = " ".join(question).encode(errors="replace").decode()
    with progress("Looking"):
        answer = ask_locally(load_services(), repo, text, thread, context=context)
    if as_json:
        say_json(answer.model_dump(mode="json"))
    else:
        _print(answer)
    if answer.status == "stopped":
        raise typer.Exit(UNFINISHED)


def _print(answer: "Answer") -> None:
    if answer.investigation:
        print_stored_briefing(answer.investigation)
        if not answer.model:
            return
        say("\nThe model adds this. It does not raise the confidence above.", bold=True)
    say(answer.answer)
    for citation in answer.citations:
        say(f"\n{citation.label}", bold=True)
        for number, line in enumerate(citation.excerpt.split("\n"), citation.excerpt_line):
            say(f"{number:>6}  {line}".rstrip())
    for commit in answer.commits:
        say(f"\n{commit.label} {commit.subject}", bold=True)
    for evidence in answer.evidence:
        say(f"\n{evidence.id} {evidence.source}", bold=True)
        say(evidence.excerpt)
    if answer.status in ("no_signal", "stopped"):
        say("\nWhat I searched:\n" + "\n".join(f"  {lookup}" for lookup in answer.searched))
    if answer.flagged:
        warn(f"\nText that looks like instructions to an AI was treated as data: {', '.join(answer.flagged)}")
    for note in answer.notes:
        warn(f"\n{note}")
    model = f"{answer.model} · playbook: {answer.playbook or 'none matched'} · ${answer.cost_usd:.3f}"
    say(f"\ncommit {answer.commit[:7]} · {model if answer.model else 'no model'}", dim=True)
