"""The two sides of a changed field as they may be shown."""

from os.path import commonprefix
from typing import Any

from mergeops.apps.display import shown
from mergeops.apps.fields import Steps
from mergeops.apps.resources import Resource
from mergeops.secrets.redactor import Redactor

MAX_TEXT_CHARS = 2000


def shown_change(resource: Resource, steps: Steps, before: Any, after: Any, redactor: Redactor) -> tuple[Any, Any]:
    """Of long texts, only the lines that differ."""
    sides = shown(resource, steps, before, redactor), shown(resource, steps, after, redactor)
    if not any(isinstance(each, str) and len(each) > MAX_TEXT_CHARS for each in sides):
        return sides
    old, new = (str(each or "").split("\n") for each in sides)
    if len(old) == len(new) == 1:
        start = max(0, len(commonprefix([*old, *new])) - 40)  # noqa: RUF071
        was, now = (f"…{line[start : start + 300]}…" for line in (*old, *new))
    else:
        differing = ([line for line in one if line not in others] for one, others in ((old, set(new)), (new, set(old))))
        was, now = ("\n".join(lines)[:MAX_TEXT_CHARS] + "\n…" for lines in differing)
    return was if before else None, now if after else None
