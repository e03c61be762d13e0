"""Matches the lines of a template with a value, and works out what part of a change falls to each."""

import re
from typing import Any

from mergeops.apps.edit.places import Assignment, LineLocation
from mergeops.apps.edit.text.template_file import spelled, with_written_value
from mergeops.apps.source_lines import Row


def ends_with(row: Row, keys: list[str]) -> bool:
    return row.keys[-len(keys) :] == keys


def is_parameter(row: Row, keys: list[str]) -> bool:
    """The `value` of an entry under `set`."""
    return row.line.key == "value" and row.scopes[1].names.strip(" \"'") == ".".join(keys)


def setting(row: Row, new: Any) -> Assignment:
    return Assignment(LineLocation(row.path, line=row.number), with_written_value(row, spelled(new, row)))


def indent(row: Row) -> int:
    return len(row.text) - len(row.text.lstrip())


def replacement(written: str, old: str, new: Any) -> Any:
    """What a value must become, if it is all or a part of the old text. None if it has no part in the change."""
    if written == old:
        return new
    before, found, after = old.partition(written) if written else ("", "", "")
    if found and isinstance(new, str) and new.startswith(before) and new.endswith(after):
        return new.removeprefix(before).removesuffix(after)
    return None


def differing_parts(old: str, new: str) -> tuple[str, str]:
    """Such as the two tags of two image references."""
    ours, theirs = (re.split(r"([/:@=])", each) for each in (old, new))
    while len(ours) > 1 and len(theirs) > 1 and ours[0] == theirs[0]:
        ours, theirs = ours[1:], theirs[1:]
    while len(ours) > 1 and len(theirs) > 1 and ours[-1] == theirs[-1]:
        ours, theirs = ours[:-1], theirs[:-1]
    return "".join(ours), "".join(theirs)
