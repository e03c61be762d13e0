"""Lays a result out as tables, which the terminal, a comment and the model each show in their own way.

Rows that say the same of several environments or fields are joined, so that a table stays short.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from mergeops.answers.cells import Cell, value_cell, where_they_differ
from mergeops.answers.results import (
    ChangingCommit,
    Commits,
    Difference,
    Differences,
    DifferentField,
    Located,
    Result,
    Usages,
    Use,
    Value,
    Values,
    place_name,
)
from mergeops.apps.targets import NO_ENVIRONMENT
from mergeops.core.resources import SourceLine
from mergeops.core.text import shortened
from mergeops.core.wording import listed

MAX_FIELDS_OF_BLOCK = 2
MAX_PLACES = 20
MAX_CHANGES_OF_COMMIT = 6

T = TypeVar("T")


@dataclass(frozen=True)
class Table:
    columns: dict[str, str]
    """Each heading, and how a sentence gives a cell of that column, such as ` in {}`."""
    rows: list[list[Cell]]
    title: str = ""
    is_folded: bool = False


def tables_of(result: Result) -> list[Table]:
    """Without the columns and the tables that are empty."""
    tables: Sequence[Table] = []
    match result:
        case Values():
            tables = [_values(result.values)]
        case Differences():
            folded = _changes(result, result.folded, "Differing only in names", is_folded=True)
            undecided = _changes(result, result.undecided, "Not known on one side or both", is_folded=True)
            tables = [_versions(result), _changes(result, result.changes), undecided, folded]
        case Commits():
            columns = {"Date": "On {}", "Author": ", {}", "Field": " changed {}", "Where": " in {}", "From": " from {}"}
            columns |= {"To": " to {}", "Commit": " {}", "PR": " in PR {}", "Subject": ": {}"}
            tables = [Table(columns, [row for each in result.commits for row in _commit(each)])]
        case Usages():
            tables = [_uses(result.uses, "uses it"), _uses(result.definitions, "defines it", "Defined by")]
    return [_without_empty_columns(each) for each in tables if each.rows]


def _values(values: Sequence[Value]) -> Table:
    by_label = _grouped(values, lambda each: each.label)
    rows: dict[tuple[str, tuple[tuple[Cell, ...], ...]], list[str]] = {}
    for label, own in by_label.items():
        alike = _grouped(own, lambda each: (value_cell(each.value), _line(each), _live(each), Cell(each.note or "")))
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


def _versions(result: Differences) -> Table:
    columns = {"App": "{}", "Version": ": the {}", **_sides(result), "Behind": ", so {} is behind", "Where": " ({})"}
    has_clusters = len({(each.first.place, each.second.place) for each in result.versions}) > 1
    rows = [
        [
            Cell(each.app),
            Cell(each.of),
            *(value_cell(side.value, _line(side).line) for side in (each.first, each.second)),
            Cell(each.behind or ""),
            Cell(f"{each.first.place} → {each.second.place}" if has_clusters else ""),
        ]
        for each in result.versions
    ]
    return Table(columns, rows)


def _changes(result: Differences, changes: Sequence[Difference], title: str = "", *, is_folded: bool = False) -> Table:
    found: list[tuple[tuple[Cell, ...], str, str]] = []
    for change in changes:
        resource = change.name if "." in change.name and change.kind.islower() else f"{change.kind}/{change.name}"
        if change.change != "modified":
            sides = [Cell("absent"), Cell("present")][:: 1 if change.change == "added" else -1]
            found.append(((Cell(resource, True), *sides), "", change.between))
        for field in _in_short(change.fields):
            before, after = where_they_differ(field.before, field.after)
            sides = [value_cell(before, _source(field.before_source)), value_cell(after, _source(field.source))]
            found.append(((Cell(_short_path(field.path), True), *sides), resource, change.between))
    every = {each.between for each in (*result.changes, *result.undecided, *result.folded)}
    rows = []
    for (field, *sides), same in _grouped(found, lambda each: each[0]).items():
        pairs = dict.fromkeys(between for *_, between in same)
        where = Cell("" if pairs.keys() == every else listed(pairs, 4))
        rows.append([field, Cell(listed((resource for _, resource, _ in same), 2)), *sides, where])
    return Table({"Field": "{}", "Of": " of {}", **_sides(result), "Where": " ({})"}, rows, title, is_folded)


def _in_short(fields: Sequence[DifferentField]) -> Iterator[DifferentField]:
    """A block that only one side has is one row, unless it is as small as a variable."""
    for block, own in _grouped(fields, lambda each: each.block).items():
        telling = [each for each in own if not (block and each.path == f"{block}.name" and len(own) > 1)]
        if block and len(telling) > MAX_FIELDS_OF_BLOCK:
            whole = {
                each.path.removeprefix(block).lstrip("."): each.after if each.before is None else each.before
                for each in telling
            }
            sides = {"before": whole, "after": None} if own[0].after is None else {"before": None, "after": whole}
            telling = [telling[0].model_copy(update={"path": block, **sides})]
        yield from telling


def _sides(result: Differences) -> dict[str, str]:
    first, second = (each.replace("{", "{{").replace("}", "}}") for each in (result.first, result.second))
    return {f"In {result.first}": f" is {{}} in {first}", f"In {result.second}": f" and {{}} in {second}"}


def _commit(commit: ChangingCommit) -> Iterator[list[Cell]]:
    alike = _grouped(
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
        labels = _joined([_short_path(each.label) for each in same])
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
            Cell(_short_path(same[0].field), True),
            line,
            Cell(" ".join(same[0].owners), True),
        ]
        for (app, line), same in _grouped(uses, lambda each: (each.app, _line(each))).items()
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


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> dict[Any, list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _line(found: Located) -> Cell:
    return (
        Cell(f"{found.path}:{found.line}", True, SourceLine(found.path, found.line))
        if found.path and found.line
        else Cell()
    )


def _source(source: str | None) -> SourceLine | None:
    path, _, line = (source or "").rpartition(":")
    return SourceLine(path, int(line)) if path else None


def _places(found: Iterable[Located]) -> Cell:
    return _named_places(each.place for each in found)


def _named_places(places: Iterable[str]) -> Cell:
    names = dict.fromkeys(places)
    return Cell("" if list(names) == [NO_ENVIRONMENT] else listed(names, MAX_PLACES))


def _joined(labels: Sequence[str]) -> str:
    """`image of web` and `image of worker` give `image of web, worker`."""
    what, _, first = labels[0].partition(" of ")
    return f"{what} of {listed((each.partition(' of ')[2] for each in labels), 3)}" if first else what


def _short_path(path: str) -> str:
    return path.rpartition("template.spec.")[2].replace("[name=", "[")


def _without_empty_columns(table: Table) -> Table:
    kept = [at for at in range(len(table.columns)) if any(row[at].text for row in table.rows)]
    columns = dict(each for at, each in enumerate(table.columns.items()) if at in kept)
    return Table(columns, [[row[at] for at in kept] for row in table.rows], table.title, table.is_folded)
