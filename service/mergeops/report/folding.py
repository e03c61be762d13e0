"""Finds the rows of different targets that can be told as one."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from mergeops.core.environments import production_first
from mergeops.report.change_rows import MAX_NAMED, ChangeRow, merged
from mergeops.report.reach import AppSite, in_few_words, in_order

# With more versions of one change than this, a reader is better served by their pattern.
MAX_VERSIONS = 5

T = TypeVar("T")


class SharedRow(NamedTuple):
    row: ChangeRow
    places: tuple[AppSite, ...]


Occurrences = list[tuple[AppSite, ChangeRow]]


def shared_rows(occurrences: Occurrences) -> list[SharedRow]:
    """Equal rows are always told once. Rows that are only alike are, if there are many of them."""
    equal = _grouped(occurrences, lambda each: _essence(*each))
    shared = []
    for versions in _grouped(equal, _pattern):
        if len(versions) > MAX_VERSIONS:
            shared.append(_told_once([(place, _as_pattern(place, row)) for each in versions for place, row in each]))
        else:
            shared += map(_told_once, versions)
    shared = [each for versions in _grouped(shared, _new_value) for each in _in_all_objects(versions)]
    return [each for versions in _grouped(shared, _field) for each in _in_one_list(versions)]


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for each in items:
        groups.setdefault(key(each), []).append(each)
    return list(groups.values())


def _essence(place: AppSite, row: ChangeRow) -> ChangeRow:
    """Leave out what may differ between targets that have the same change: the namespace, and the app's name."""
    return replace(row.essence, resources=tuple(name.replace(place.app, "\0") for name in row.resources))


def _pattern(equal: Occurrences) -> Hashable:
    return frozenset(_essence(place, _as_pattern(place, row)) for place, row in equal)


def _as_pattern(place: AppSite, row: ChangeRow) -> ChangeRow:
    plain = place.without_own_names
    was, now = (side and plain(side) for side in row.sides or (None, None))
    return replace(
        row,
        path=plain(row.path),
        sides=row.sides and (was, now),
        ahead_of=row.ahead_of and plain(row.ahead_of),
        lines=plain(row.lines),
        resources=tuple(map(plain, row.resources)),
    )


def _told_once(occurrences: Occurrences) -> SharedRow:
    row = merged([row for _, row in occurrences])
    resources = dict.fromkeys(place.without_own_names(name) for place, own in occurrences for name in own.resources)
    namespaces = dict.fromkeys(place.without_own_names(name) for place, own in occurrences for name in own.namespaces)
    if len(row.resources) > max(MAX_NAMED, len(resources)):
        row = replace(row, resources=tuple(resources))
    if len(row.namespaces) > max(MAX_NAMED, len(namespaces)):
        row = replace(row, namespaces=tuple(namespaces))
    return SharedRow(row, tuple(in_order(place for place, _ in occurrences)))


def _new_value(shared: SharedRow) -> Hashable:
    row = shared.row
    return (_last_key(row), row.what, row.sides) if row.sides else shared


def _last_key(row: ChangeRow) -> str:
    return row.path.rpartition(".")[2]


def _in_all_objects(versions: Sequence[SharedRow]) -> Sequence[SharedRow]:
    """One value that changes alike in objects of many names, as a sidecar's image does."""
    if len(versions) <= MAX_VERSIONS:
        return versions
    row, paths = merged([each.row for each in versions]), dict.fromkeys(each.row.path for each in versions)
    if len(paths) > 1:
        row = replace(row, path=f"….{_last_key(row)}", lines="\n".join(f"at {path}" for path in paths))
    return [SharedRow(row, tuple(in_order(place for each in versions for place in each.places)))]


def _field(shared: SharedRow) -> Hashable:
    row, plain = shared.row, shared.places[0].without_own_names
    return (plain(row.path), row.what, frozenset(map(plain, row.resources))) if row.sides and not row.lines else shared


def _in_one_list(versions: Sequence[SharedRow]) -> Iterator[SharedRow]:
    """A field that changes in many ways gets a line for each. A way that most of its targets share keeps its row."""
    total = sum(len(each.places) for each in versions)
    rare = [each for each in versions if 2 * len(each.places) <= total]
    if len(rare) <= MAX_VERSIONS:
        yield from versions
        return
    yield from (each for each in versions if 2 * len(each.places) > total)
    rare.sort(key=lambda each: (production_first(each.places[0].site), len(each.places)))
    first, places = rare[0], tuple(in_order(place for each in rare for place in each.places))
    row = _as_pattern(first.places[0], first.row) if len({each.row.subject for each in rare}) > 1 else first.row
    what = f"changes in {len(rare)} different ways"
    yield SharedRow(replace(row, what=what, sides=None, lines="\n".join(map(_line, rare))), places)


def _line(version: SharedRow) -> str:
    was, now = (side or "unset" for side in version.row.sides or ())
    return f"{', '.join(in_few_words(each.label for each in version.places))}: {was} -> {now}"
