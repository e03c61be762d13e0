"""`mergeops eval`"""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mergeops.cli.progress import with_progress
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
    from mergeops.flows.evaluate import CaseResult, Score

COLORS = {"passed": "green", "failed": "red", "unfinished": "yellow", "skipped": None}
SEARCH_ALONE = "With no model, this grades search: whether its five passages hold the expected lines and facts."


def evaluate(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False, help="A YAML list of questions.")
    ],
    repo: RepoOption = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Ask this model every question.", show_default="as `ask` chooses"),
    ] = None,
    no_model: Annotated[bool, typer.Option("--no-model", help="Grade search alone, even if a key is set.")] = False,
    min_accuracy: Annotated[
        float, typer.Option(metavar="SHARE", min=0, max=1, help="Exit 1 if a smaller share passes, from 0 to 1.")
    ] = 1,
    max_usd: Annotated[float, typer.Option(metavar="USD", min=0, help="The most that the whole run may spend.")] = 5,
    context: ContextOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ask a file's questions, and report accuracy, refusals, cost and time."""
    from mergeops.flows.evaluate import EvalRun, Score, services_with_model

    evaluation = EvalRun(services_with_model(load_settings(), model, use_model=not no_model), file, repo, context)
    notes = evaluation.notes()
    for note in notes:
        warn(note)
    if not evaluation.has_model and not as_json:
        say(f"{SEARCH_ALONE}\n")
    results = []
    for result in with_progress("Asking", evaluation.run(max_usd)):
        results.append(result)
        if as_json:
            warn(f"{len(results)}/{len(evaluation.cases)} {result.verdict}")
        else:
            _print_result(result)
    score = Score.of(results)
    # Such as a guessed price, or a system that was down.
    for note in dict.fromkeys(note for each in results if each.answer for note in each.answer.notes):
        if note not in notes:
            warn(note)
    if as_json:
        graded = "answers" if evaluation.has_model else "search"
        questions = [each.model_dump(mode="json") for each in results]
        say_json(
            {
                "commit": evaluation.commit,
                "graded": graded,
                **score.model_dump(),
                "notes": notes,
                "questions": questions,
            }
        )
    else:
        _print_score(score, evaluation.commit)
    if score.unfinished:
        raise typer.Exit(UNFINISHED)
    if (score.accuracy or 0) < min_accuracy:
        raise typer.Exit(NEGATIVE_VERDICT)


def _print_result(result: "CaseResult") -> None:
    spent = f"{result.seconds:5.1f} s  ${result.cost_usd:.3f}"
    say(
        f"{result.verdict:<10}  {spent}  line {result.line}: {_one_line(result.question, 100)}",
        color=COLORS[result.verdict],
    )
    details = list(result.reasons)
    if result.verdict == "failed" and (answer := result.answer):
        found = ", ".join(each.label for each in answer.citations) or "nothing"
        details.append(f"It said: {_one_line(answer.answer, 300)}" if answer.model else f"Search found {found}")
        if answer.model:
            details.append(f"To see why: mergeops audit transcript {result.thread}")
    if result.not_graded:
        details.append(f"Not graded without a model: {', '.join(result.not_graded)}")
    for line in details:
        say(f"    {line}")


def _print_score(score: "Score", commit: str) -> None:
    graded, refusals = score.passed + score.failed, score.refusals
    accuracy = "nothing was graded" if score.accuracy is None else f"{score.passed} of {graded} ({score.accuracy:.1%})"
    others = "".join(f", {n} {what}" for n, what in ((score.unfinished, "unfinished"), (score.skipped, "skipped")) if n)
    median = "" if score.median_seconds is None else f", median {score.median_seconds:.1f} s"
    say(f"\nAccuracy: {accuracy}{others}", bold=True)
    if score.models:
        say(f"Refusals: {refusals.right} of {refusals.expected} expected, {refusals.wrong} unexpected")
    say(f"Cost: ${score.cost_usd:.3f}")
    say(f"Time: {score.seconds:.1f} s{median}")
    say(f"commit {commit[:7]} · {', '.join(score.models) or 'no model'}", dim=True)


def _one_line(text: str, width: int) -> str:
    return textwrap.shorten(text, width, placeholder=" …")
