"""Tables and their cells, and how a value is made to fit in one."""

import json
import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any, TypeVar

from mergeops.core.resources import SourceLine
from mergeops.core.text import shortened

MAX_VALUE_CHARS = 200
MAX_UNKNOWN_CHARS = 70
CHARS_BEFORE_DIFFERENCE = 40
DIGEST = re.compile(r"(@sha256:[0-9a-f]{12})[0-9a-f]{52}")

T = TypeVar("T")


@dataclass(frozen=True)
class Cell:
    text: str = ""
    is_code: bool = False
    line: SourceLine | None = None
    commit: str | None = None
    pull: int | None = None
    """These three are what it links to."""


@dataclass(frozen=True)
class Table:
    columns: dict[str, str]
    """Each heading, and how a sentence gives a cell of that column, such as ` in {}`."""
    rows: list[list[Cell]]
    title: str = ""
    is_folded: bool = False


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> dict[Any, list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def short_path(path: str) -> str:
    return path.rpartition("template.spec.")[2].replace("[name=", "[")


def value_cell(value: Any, line: SourceLine | None = None) -> Cell:
    if value is None:
        return Cell("unset")
    text = value if isinstance(value, str) and value.strip() else json.dumps(value, ensure_ascii=False, default=str)
    limit = MAX_UNKNOWN_CHARS if text.startswith("(unknown: ") else MAX_VALUE_CHARS
    return Cell(shortened(" ".join(text.split()), limit), True, line)


def where_they_differ(one: Any, other: Any) -> tuple[Any, Any]:
    """Of two long texts or lists, keep the part that differs, which a cell might otherwise cut off."""
    if isinstance(one, list) and isinstance(other, list) and len(f"{one}{other}") > MAX_VALUE_CHARS:
        one, other = ("\n".join(map(str, each)) + "\n" for each in (one, other))
    if not (isinstance(one, str) and isinstance(other, str)):
        return one, other
    old, new = one.split("\n"), other.split("\n")
    if max(len(old), len(new)) > 1 and set(old) != set(new):
        sides = ((old, set(new)), (new, set(old)))
        one, other = (" … ".join(["", *(each for each in own if each not in theirs), ""]) for own, theirs in sides)
    one, other = DIGEST.sub(r"\1…", one), DIGEST.sub(r"\1…", other)
    start = len(commonprefix([one, other])) - CHARS_BEFORE_DIFFERENCE  # noqa: RUF071
    if start > 0 and max(len(one), len(other)) > MAX_VALUE_CHARS:
        return f"…{one[start:]}", f"…{other[start:]}"
    return one, other
