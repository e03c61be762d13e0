"""Prints rendered changes in the terminal, for `review` and `plan`."""

from typing import TYPE_CHECKING

from mergeops.cli.terminal import say

if TYPE_CHECKING:
    from mergeops.report.change_rows import ChangeRow
    from mergeops.review.result import Change

LINE_COLORS = {"+": "green", "-": "red"}


def print_changes(changes: "list[Change]") -> None:
    from mergeops.report.changes import sections

    for section in sections(changes):
        say(f"\n{section.label}", bold=True)
        for line in section.reach:
            say(f"  ({line})", dim=True)
        for row in section.rows:
            say(f"  {_heading(row)}")
            for line in row.lines.split("\n") if row.lines else ():
                say(f"      {line}", color=LINE_COLORS.get(line[:1]) if row.is_diff else None)
        if section.more:
            say(f"  and {section.more} more; --json has them all")


def _heading(row: "ChangeRow") -> str:
    # The mark says that a resource is added or removed.
    what = row.what if row.mark == "~" else ""
    where = f"in namespace {row.where}" if row.where else ""
    position = f"ahead of {row.ahead_of}" if row.ahead_of else ""
    heading = " ".join(filter(None, (row.mark, row.subject, row.path, what, where, position)))
    if row.sides:
        was, now = (side or "unset" for side in row.sides)
        return f"{heading}: {was} -> {now}"
    return f"{heading}:" if row.lines else heading
