"""Fits the changes into a comment, leaving room for what stands before and after them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mergeops.report.change_rows import ChangeRow
from mergeops.report.changes import Section, sections
from mergeops.review.result import Change

MAX_CHARS = 30_000
MAX_SECTIONS = 20
MAX_UNSHOWN_NAMED = 60
# About what a row's Markdown adds to its text.
MARKUP_CHARS = 40


@dataclass(frozen=True)
class FittedChanges:
    sections: list[Section]
    unshown: list[Section]
    """Those for which there is room only to name their targets."""

    @property
    def unshown_labels(self) -> list[str]:
        return [each.label for each in self.unshown[:MAX_UNSHOWN_NAMED]]


def fitted_changes(changes: Sequence[Change]) -> FittedChanges:
    every = sections(changes)
    # A removal is what a reader can least afford to miss.
    by_urgency = sorted(range(len(every)), key=lambda index: every[index].rows[0].mark != "-")
    chosen, unshown = by_urgency[:MAX_SECTIONS], by_urgency[MAX_SECTIONS:]

    # Each section gets an equal share of what the smaller ones have left.
    fitted: dict[int, Section] = {}
    room = MAX_CHARS
    for index in sorted(chosen, key=lambda index: _section_size(every[index])):
        fitted[index] = _cut(every[index], room // (len(chosen) - len(fitted)))
        room -= _section_size(fitted[index])
    return FittedChanges([fitted[index] for index in sorted(fitted)], [every[index] for index in unshown])


def _cut(section: Section, room: int) -> Section:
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


def _section_size(section: Section) -> int:
    rows = sum(_heading_size(row) + len(row.lines) for row in section.rows)
    return MARKUP_CHARS + len(section.label) + sum(map(len, section.reach)) + rows


def _heading_size(row: ChangeRow) -> int:
    parts = (row.subject, row.path, row.what, row.where, row.ahead_of, *(row.sides or ()))
    return MARKUP_CHARS + sum(len(part) for part in parts if part)
