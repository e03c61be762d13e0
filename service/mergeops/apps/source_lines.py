"""Judges how well a line of source explains a rendered field, whatever lies between them."""

import re
from dataclasses import dataclass
from typing import Any

from mergeops.apps.fields import Selector, Steps
from mergeops.core.caching import cached_property
from mergeops.core.resources import Resource
from mergeops.repo.search.outline import OutlineLine, outline
from mergeops.repo.search.words import stems

STRUCTURAL_WORDS = frozenset(stems("spec template metadata"))
QUOTED_OR_BARE = re.compile(r"""(?:[&!]\S+ +)*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*?))(?:,|\s+#.*|\s*)$""")


@dataclass(frozen=True, eq=False)
class Row:
    path: str
    number: int
    text: str
    line: OutlineLine

    @cached_property
    def value(self) -> str:
        """As written, without quotes, anchor or comment."""
        found = QUOTED_OR_BARE.match(self.line.value)
        return next(each for each in found.groups() if each is not None) if found else self.line.value

    @cached_property
    def scopes(self) -> list[OutlineLine]:
        """From the line itself outwards."""
        scopes: list[OutlineLine] = [self.line]
        while parent := scopes[-1].parent:
            scopes.append(parent)
        return scopes

    @property
    def keys(self) -> list[str]:
        return [each.key for each in reversed(self.scopes) if each.key]

    def with_value(self, old: str, new: str) -> str:
        """The line with part of its value replaced."""
        start = self.text.index(self.line.value[:50], len(self.text) - len(self.text.lstrip()) + len(self.line.key))
        found = QUOTED_OR_BARE.match(self.text, start)
        start = found.start(found.lastindex or 0) if found else start
        return self.text[:start] + self.text[start:].replace(old, new, 1)


def rows_of(path: str, lines: list[str]) -> list[Row]:
    places = outline(path, lines)
    return [Row(path, number, text, line) for number, (text, line) in enumerate(zip(lines, places, strict=True), 1)]


def as_written(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def fit(row: Row, resource: Resource, steps: Steps, value: Any) -> float:
    keys = [step for step in steps if isinstance(step, str)]
    wanted_words = set(stems(" ".join([*keys, resource.kind]))) - STRUCTURAL_WORDS
    shared_words = wanted_words.intersection(stems(" ".join([*row.keys, row.path.rpartition("/")[2]])))
    names = {word.strip("\"'") for scope in row.scopes for word in (*scope.names.split(), scope.key)}
    wanted_names = [resource.name, resource.kind, *(str(each.value) for each in steps if isinstance(each, Selector))]
    return (
        _key_fit(row, steps, keys, is_absent=value is None)
        + _value_fit(row, value)
        + 0.4 * len(shared_words)
        + 0.8 * len(names.intersection(wanted_names))
    )


def is_decisive(row: Row, steps: Steps, value: Any) -> bool:
    """Whether the line has both the words of the field's key and its value."""
    keys = [step for step in steps if isinstance(step, str)]
    return bool(_key_fit(row, steps, keys, is_absent=False) and _value_fit(row, value))


def _key_fit(row: Row, steps: Steps, keys: list[str], *, is_absent: bool) -> float:
    if keys and row.line.key == keys[-1]:
        return 3
    # An env entry's name is a key in values files.
    if any(isinstance(step, Selector) and row.line.key == step.value for step in steps[-2:]):
        return 3
    # For a field that is not there, the closest thing around it will do.
    around = [n for n, step in enumerate(steps, 1) if step in (row.line.key, Selector(row.line.key, row.value))]
    if is_absent and around:
        return 2.5 * around[-1] / len(steps)
    return 1.5 if keys and set(stems(keys[-1])) <= set(stems(row.text)) else 0


def _value_fit(row: Row, value: Any) -> float:
    if value is None or isinstance(value, dict):
        return 0
    if isinstance(value, list):
        return max((_value_fit(row, each) for each in value), default=0)
    written = as_written(value)
    if row.value == written:
        return 3
    is_part = len(row.value) > 2 and row.value in written
    return 2 if is_part or re.search(rf"(?<![\w.]){re.escape(written[:200])}(?![\w.])", row.line.value) else 0
