"""`mergeops get`, `compare`, `history` and `uses`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mergeops.answers.queries import Compare, Get, History, Query, Uses
from mergeops.cli.progress import progress
from mergeops.cli.terminal import (
    BAD_INPUT,
    NEGATIVE_VERDICT,
    UNFINISHED,
    JsonOption,
    RepoOption,
    load_settings,
    say,
    say_json,
    warn,
)

if TYPE_CHECKING:
    from mergeops.answers.cells import Table

EXIT_CODES = {"answered": 0, "not_found": NEGATIVE_VERDICT, "ambiguous": BAD_INPUT, "not_rendered": UNFINISHED}
# A longer cell pushes the rest of its own row aside, and not of every row.
MAX_COLUMN_CHARS = 60

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="An app, or a workload in it.", show_default=False)]
FieldArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="[FIELD]", help="Such as version, memory limit, LOG_LEVEL or a path.", show_default=False),
]
EnvOption = Annotated[str | None, typer.Option("--env", metavar="ENV", help="Only there: ENV or CLUSTER/ENV.")]


def get(
    name: NameArgument,
    field: FieldArgument = None,
    env: EnvOption = None,
    context: Annotated[
        str | None, typer.Option(metavar="NAME", help="Also show the live values of this kubeconfig context.")
    ] = None,
    repo: RepoOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a field's effective value in each environment, and the line that sets it."""
    _answer(Get(name, *_field_and_place(field, env)), repo, as_json, context)


def compare(
    words: Annotated[list[str], typer.Argument(metavar="[NAME] ENV ENV", show_default=False)],
    repo: RepoOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show how an app differs between two environments. With no name, show which apps are behind."""
    if len(words) not in (2, 3):
        raise typer.BadParameter("Give two environments, and perhaps an app before them.")
    _answer(Compare(words[0] if len(words) == 3 else None, *words[-2:]), repo, as_json)


def history(
    name: NameArgument,
    field: FieldArgument = None,
    env: EnvOption = None,
    repo: RepoOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the commits that changed a field's effective value: who, when, and from what to what."""
    _answer(History(name, *_field_and_place(field, env)), repo, as_json)


def uses(
    thing: Annotated[list[str], typer.Argument(metavar="THING", help="Such as db, or Secret/db.", show_default=False)],
    env: EnvOption = None,
    repo: RepoOption = None,
    as_json: JsonOption = False,
) -> None:
    """List what refers to a Secret, ConfigMap, Service, image, host, module or variable, and who owns it."""
    name, place = _field_and_place(thing, env)
    _answer(Uses(name or "", place), repo, as_json)


def _field_and_place(words: list[str] | None, env: str | None) -> tuple[str | None, str | None]:
    """`in ENV` works here as it does in a comment."""
    words = words or []
    if words[-2:-1] == ["in"] and not env:
        words, env = words[:-2], words[-1]
    return " ".join(words).strip() or None, env


def _answer(query: Query, repo: Path | None, as_json: bool, context: str | None = None) -> None:
    from mergeops.answers.prose import remarks
    from mergeops.answers.tables import tables_of
    from mergeops.flows.exact import query_locally

    with progress("Rendering"):
        result = query_locally(load_settings(), repo, query, context)
    if as_json:
        say_json(result.model_dump(mode="json"))
    else:
        (warn if result.status == "ambiguous" else say)(result.summary)
        for table in tables_of(result):
            _print(table)
        for remark in remarks(result):
            warn(f"\n{remark}")
    raise typer.Exit(EXIT_CODES[result.status])


def _print(table: "Table") -> None:
    if table.is_folded:
        say(f"\n{table.title}, and left out: {len(table.rows)}. --json has them.", dim=True)
        return
    rows = [[each.upper() for each in table.columns], *([cell.text for cell in row] for row in table.rows)]
    widths = [
        max(len(each) for each in column if len(each) <= MAX_COLUMN_CHARS or each is column[0])
        for column in zip(*rows, strict=True)
    ]
    say(f"\n{table.title}".rstrip() if table.title else "", bold=bool(table.title))
    for position, row in enumerate(rows):
        say("  ".join(map(str.ljust, row, widths)).rstrip(), dim=not position)
