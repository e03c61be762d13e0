"""Lays a comparison out as tables, with a column for each side."""

from collections.abc import Iterator, Sequence

from mergeops.answers.cells import Cell, Table, grouped, short_path, value_cell, where_they_differ
from mergeops.answers.results import Difference, Differences, DifferentField
from mergeops.core.resources import SourceLine
from mergeops.core.wording import listed

MAX_FIELDS_OF_BLOCK = 2


def comparison_tables(result: Differences) -> list[Table]:
    return [
        _versions(result),
        _changes(result, result.changes),
        _changes(result, result.undecided, "Not known on one side or both", is_folded=True),
        _changes(result, result.folded, "Differing only in names", is_folded=True),
    ]


def _versions(result: Differences) -> Table:
    columns = {"App": "{}", "Version": ": the {}", **_sides(result), "Behind": ", so {} is behind", "Where": " ({})"}
    has_clusters = len({(each.first.place, each.second.place) for each in result.versions}) > 1
    rows = [
        [
            Cell(each.app),
            Cell(each.of),
            *(value_cell(side.value, side.source) for side in (each.first, each.second)),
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
            found.append(((Cell(short_path(field.path), True), *sides), resource, change.between))
    every = {each.between for each in (*result.changes, *result.undecided, *result.folded)}
    rows = []
    for (field, *sides), same in grouped(found, lambda each: each[0]).items():
        pairs = dict.fromkeys(between for *_, between in same)
        where = Cell("" if pairs.keys() == every else listed(pairs, 4))
        rows.append([field, Cell(listed((resource for _, resource, _ in same), 2)), *sides, where])
    return Table({"Field": "{}", "Of": " of {}", **_sides(result), "Where": " ({})"}, rows, title, is_folded)


def _in_short(fields: Sequence[DifferentField]) -> Iterator[DifferentField]:
    """A block that only one side has is one row, unless it is as small as a variable."""
    for block, own in grouped(fields, lambda each: each.block).items():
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


def _source(source: str | None) -> SourceLine | None:
    path, _, line = (source or "").rpartition(":")
    return SourceLine(path, int(line)) if path else None
