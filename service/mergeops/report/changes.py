"""Arranges rendered changes for people. A change that several targets share is told once, under all of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mergeops.apps.targets import target_label
from mergeops.apps.text_diff import line_diff
from mergeops.core.environments import production_first
from mergeops.report.change_rows import ChangeRow, rows_of
from mergeops.report.folding import shared_rows
from mergeops.report.reach import AppSite, in_lines, in_numbers, in_order, spelled_out
from mergeops.report.wording import MANY_TARGETS
from mergeops.review.result import Change

MAX_ROWS = 40
MAX_LABEL_CHARS = 100
MAX_CHARS = 30_000
MAX_SECTIONS = 20
MAX_UNSHOWN_NAMED = 60
MAX_OPEN_ROWS = 10
MAX_OPEN_SECTIONS = 8
# About what a row's Markdown adds to its text.
MARKUP_CHARS = 40
# Of the targets of a wide change, up to this share are exceptions.
FEW = 0.1


@dataclass(frozen=True)
class ChangeSection:
    """The changes that exactly these targets share."""

    places: tuple[AppSite, ...]
    rows: list[ChangeRow]
    more: int = 0
    """How many rows are left out."""
    among: tuple[AppSite, ...] = ()
    """All the changed targets, if they are many and most of them share a change."""

    @property
    def is_majority(self) -> bool:
        return 2 * len(self.places) > len(self.among) > 0

    @property
    def is_outlier(self) -> bool:
        return len(self.places) <= FEW * len(self.among)

    @property
    def label(self) -> str:
        if self._exceptions:
            return f"All but {len(self._exceptions)} of the {len(self.among)} targets"
        label = in_numbers(self.places) if self.reach else "; ".join(spelled_out(self.places))
        return f"Only {label}" if self.is_outlier else label

    @property
    def reach(self) -> list[str]:
        """The targets by name, if they are too many for the label."""
        if self._exceptions:
            return [f"Not: {line}" for line in in_lines(self._exceptions)]
        fits_label = len(self.places) == 1 or len("; ".join(spelled_out(self.places))) <= MAX_LABEL_CHARS
        return [] if fits_label and len(self.places) < MANY_TARGETS else in_lines(self.places)

    @property
    def _exceptions(self) -> list[AppSite]:
        is_nearly_all = len(self.among) - len(self.places) <= FEW * len(self.among)
        return in_order(set(self.among) - set(self.places)) if is_nearly_all else []


def sections(changes: Sequence[Change]) -> list[ChangeSection]:
    """Those that reach production first, and then the widest."""
    by_place: dict[AppSite, list[Change]] = {}
    for change in changes:
        site = target_label("", change.environment, change.cluster).removeprefix(" in ")
        label = " (supplied)" if change.supplied else ""
        place = AppSite(change.app, site + label) if site else AppSite(change.app + label, site)
        by_place.setdefault(place, []).append(change)

    every = tuple(in_order(by_place))
    by_places: dict[tuple[AppSite, ...], list[ChangeRow]] = {}
    for row, places in shared_rows([(place, row) for place in every for row in rows_of(by_place[place])]):
        by_places.setdefault(places, []).append(row)
    has_majority = len(every) >= MANY_TARGETS and any(2 * len(each) > len(every) for each in by_places)

    arranged = []
    for places in sorted(by_places, key=lambda each: (production_first(each[0].site), -len(each), each)):
        rows = sorted(by_places[places], key=_importance)
        arranged.append(ChangeSection(places, rows[:MAX_ROWS], len(rows[MAX_ROWS:]), every if has_majority else ()))
    _without_repeated_bodies(arranged)
    return arranged


def _without_repeated_bodies(arranged: list[ChangeSection]) -> None:
    """Show an object that several targets add in much the same form once, and then only how the others differ."""
    first_seen: dict[tuple[str, ...], tuple[str, list[str]]] = {}
    for section in arranged:
        for index, row in enumerate(section.rows):
            # Of a body that is cut, it is not known that the rest is the same.
            if row.mark != "+" or not row.lines or "…" in row.lines:
                continue
            body = row.lines.split("\n")
            label, model = first_seen.setdefault(row.resources, (section.label, body))
            diff = line_diff(model, body, model, body)
            if diff and "…" not in diff and diff.count("\n") + 2 < len(body):
                section.rows[index] = replace(row, lines=f"@@ as under {label}, except:\n{diff}")


def _importance(row: ChangeRow) -> tuple[int, bool, int]:
    """What goes and comes, then the rarest changes: a version label on every object says least."""
    return "-+~".index(row.mark), row.mark == "~" and not row.path, len(row.resources)


@dataclass(frozen=True)
class FittedChanges:
    sections: list[ChangeSection]
    unshown: list[ChangeSection]
    """Those for which there is room only to name their targets."""

    def is_open(self, section: ChangeSection) -> bool:
        """In a wide change, neither what most targets share nor an outlier may hide behind its heading."""
        telling = [each for each in self.sections if each.is_majority or each.is_outlier][:MAX_OPEN_SECTIONS]
        are_few = len(self.sections) <= (MAX_OPEN_SECTIONS if section.among else 2)
        return len(section.rows) <= MAX_OPEN_ROWS and (are_few or section in telling)

    @property
    def unshown_labels(self) -> list[str]:
        return [each.label for each in self.unshown[:MAX_UNSHOWN_NAMED]]


def fitted_changes(changes: Sequence[Change]) -> FittedChanges:
    every = sections(changes)
    # A removal is what a reader can least afford to miss.
    by_urgency = sorted(range(len(every)), key=lambda index: every[index].rows[0].mark != "-")
    chosen, unshown = by_urgency[:MAX_SECTIONS], by_urgency[MAX_SECTIONS:]

    # Each section gets an equal share of what the smaller ones have left.
    fitted: dict[int, ChangeSection] = {}
    room = MAX_CHARS
    for index in sorted(chosen, key=lambda index: _section_size(every[index])):
        fitted[index] = _cut(every[index], room // (len(chosen) - len(fitted)))
        room -= _section_size(fitted[index])
    return FittedChanges([fitted[index] for index in sorted(fitted)], [every[index] for index in unshown])


def _cut(section: ChangeSection, room: int) -> ChangeSection:
    """Rows come before their lines: it is better to name ten changes than to show one whole."""
    room -= _section_size(replace(section, rows=[]))
    rows: list[ChangeRow] = []
    for row in section.rows:
        if rows and _heading_size(row) > room:
            break
        room -= _heading_size(row)
        rows.append(row)
    # The diffs of what exists go before the bodies of what is new.
    for index in sorted(range(len(rows)), key=lambda index: rows[index].mark == "+"):
        rows[index] = replace(rows[index], lines=_first_lines(rows[index].lines, room))
        room -= len(rows[index].lines)
    return replace(section, rows=rows, more=section.more + len(section.rows) - len(rows))


def _first_lines(text: str, room: int) -> str:
    if len(text) <= room or not text:
        return text
    kept = text[: max(0, room)].rpartition("\n")[0]
    return f"{kept}\n… no room for more".lstrip("\n")


def _section_size(section: ChangeSection) -> int:
    rows = sum(_heading_size(row) + len(row.lines) for row in section.rows)
    return MARKUP_CHARS + len(section.label) + sum(map(len, section.reach)) + rows


def _heading_size(row: ChangeRow) -> int:
    parts = (row.subject, row.path, row.what, row.where, row.ahead_of, *(row.sides or ()))
    return MARKUP_CHARS + sum(len(part) for part in parts if part)
