"""Lays a result out as tables, which the terminal, a comment and the model each show in their own way.

Rows that say the same of several environments or fields are joined, so that a table stays short.
"""

from collections.abc import Iterable, Iterator, Sequence

from mergeops.answers.cells import Cell, Table, grouped, short_path, value_cell, where_they_differ
from mergeops.answers.comparison_tables import comparison_tables
from mergeops.answers.results import (
    ChangingCommit,
    Commits,
    Differences,
    Located,
    Result,
    Usages,
    Use,
    Value,
    Values,
    place_name,
)
from mergeops.apps.targets import NO_ENVIRONMENT
from mergeops.core.text import shortened
from mergeops.core.wording import listed

MAX_PLACES = 20
MAX_CHANGES_OF_COMMIT = 6


def tables_of(result: Result) -> list[Table]:
    """Without the columns and the tables that are empty."""
    tables: Sequence[Table] = []
    match result:
        case Values():
            tables = [_values(result.values)]
        case Differences():
            tables = comparison_tables(result)
        case Commits():
            columns = {"Date": "On {}", "Author": ", {}", "Field": " changed {}", "Where": " in {}", "From": " from {}"}
            columns |= {"To": " to {}", "Commit": " {}", "PR": " in PR {}", "Subject": ": {}"}
            tables = [Table(columns, [row for each in result.commits for row in _commit(each)])]
        case Usages():
            tables = [_uses(result.uses, "uses it"), _uses(result.definitions, "defines it", "Defined by")]
    return [_without_empty_columns(each) for each in tables if each.rows]


def _values(values: Sequence[Value]) -> Table:
    by_label = grouped(values, lambda each: each.label)
    rows: dict[tuple[str, tuple[tuple[Cell, ...], ...]], list[str]] = {}
    for label, own in by_label.items():
        alike = grouped(own, lambda each: (value_cell(each.value), _line(each), _live(each), Cell(each.note or "")))
        cells = tuple((_places(same), *key) for key, same in alike.items())
        rows.setdefault((label.partition(" of ")[0], cells), []).append(label)
    columns = {
        "Field": "{}",
        "Where": " in {}",
        "Value": " is {}",
        "Set in": " {}",
        "Live": ", live: {}",
        "Note": ". {}",
    }
    return Table(columns, [[Cell(_joined(labels)), *row] for (_, cells), labels in rows.items() for row in cells])


def _live(value: Value) -> Cell:
    return value_cell(value.live) if value.live_cluster else Cell()


def _commit(commit: ChangingCommit) -> Iterator[list[Cell]]:
    alike = grouped(
        commit.changes,
        lambda each: (each.label.partition(" of ")[0], *map(value_cell, where_they_differ(each.before, each.after))),
    )
    about = [
        Cell(commit.commit[:7], True, commit=commit.commit),
        Cell(f"#{commit.pull}", True, pull=commit.pull) if commit.pull else Cell(),
        Cell(shortened(commit.subject, 80)),
    ]
    who = [Cell(f"{commit.date:%Y-%m-%d}"), Cell(commit.author)]
    for (_, *sides), same in list(alike.items())[:MAX_CHANGES_OF_COMMIT]:
        labels = _joined([short_path(each.label) for each in same])
        yield [
            *who,
            Cell(labels),
            _named_places(place_name(each.environment, each.cluster) for each in same),
            *sides,
            *about,
        ]
    if len(alike) > MAX_CHANGES_OF_COMMIT:
        yield [*who, Cell("other fields"), Cell(), Cell(), Cell(), *about]


def _uses(uses: Sequence[Use], verb: str, title: str = "") -> Table:
    rows = [
        [
            Cell(app),
            _places(same),
            Cell(listed((each.resource for each in same), 2)),
            Cell(short_path(same[0].field), True),
            line,
            Cell(" ".join(same[0].owners), True),
        ]
        for (app, line), same in grouped(uses, lambda each: (each.app, _line(each))).items()
    ]
    columns = {
        "App": f"{{}} {verb}",
        "Where": " in {}",
        "Resource": ": {}",
        "Field": ", {}",
        "Line": " {}",
        "Owners": ", owned by {}",
    }
    return Table(columns, rows, title)


def _line(found: Located) -> Cell:
    return Cell(f"{found.path}:{found.line}", True, found.source) if found.source else Cell()


def _places(found: Iterable[Located]) -> Cell:
    return _named_places(each.place for each in found)


def _named_places(places: Iterable[str]) -> Cell:
    names = dict.fromkeys(places)
    return Cell("" if list(names) == [NO_ENVIRONMENT] else listed(names, MAX_PLACES))


def _joined(labels: Sequence[str]) -> str:
    """`image of web` and `image of worker` give `image of web, worker`."""
    what, _, first = labels[0].partition(" of ")
    return f"{what} of {listed((each.partition(' of ')[2] for each in labels), 3)}" if first else what


def _without_empty_columns(table: Table) -> Table:
    kept = [at for at in range(len(table.columns)) if any(row[at].text for row in table.rows)]
    columns = dict(each for at, each in enumerate(table.columns.items()) if at in kept)
    return Table(columns, [[row[at] for at in kept] for row in table.rows], table.title, table.is_folded)
