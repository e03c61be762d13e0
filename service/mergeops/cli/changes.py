"""Prints rendered changes in the terminal, for `review` and `plan`."""

import json
from typing import TYPE_CHECKING

from mergeops.cli.terminal import say

if TYPE_CHECKING:
    from mergeops.review.result import Change


def print_changes(changes: "list[Change]") -> None:
    from mergeops.report.changes import sections

    for section in sections(changes):
        say(f"\n{section.label}", bold=True)
        for row in section.rows:
            if field := row.field:
                was, now = (json.dumps(side, ensure_ascii=False)[:200] for side in (field.before, field.after))
                say(f"  ~ {row.subject} {field.path}: {was} -> {now}")
            else:
                say(f"  {'+' if row.change == 'added' else '-'} {row.subject}")
        if section.more:
            say(f"  and {section.more} more; --json has them all")
