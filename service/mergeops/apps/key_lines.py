"""Finds the lines on which a nested key is written.

It goes by the outline of a file and not by a parser, so it also finds a key in a template, in a string of YAML inside
a manifest, and in a Helm parameter such as `name: image.tag`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mergeops.apps.documents import plain_scalar
from mergeops.apps.source_lines import Row, as_written
from mergeops.core.caching import cached_property

FLOW_KEY = re.compile(r"""[{,]\s*["']?([\w./@-]+)["']?\s*:""")
PARAMETER_NAME = re.compile(r"""\bname["']?: *["']?([^\s"',}]+)""")
LIST_INDEX = re.compile(r"\[\d+\]|\\")
ANCHOR = re.compile(r"(?:^|[:\-\[{,])\s*&[\w-]+(?:\s|$)")


class Spot(NamedTuple):
    """Where a nested key and its value are written."""

    key_rows: list[Row]
    """The line of each key, from the outermost. One line may hold several."""
    value_rows: list[Row]
    is_whole_path: bool
    """No other key stands above the first."""

    @property
    def row(self) -> Row:
        return self.key_rows[-1]

    @property
    def has_anchor(self) -> bool:
        return any(ANCHOR.search(row.text) for row in (*self.key_rows, *self.value_rows))

    def may_hold(self, value: Any) -> bool:
        written = self.row.value
        is_plain = len(self.value_rows) == 1 and written and not re.search(r"^[|>*]|[{\[\\]", self.row.line.value)
        if not is_plain or self.row.line.key == "name" or FLOW_KEY.search(self.row.text):
            return True
        return written == as_written(value) or plain_scalar(written) == value


class KeyLines:
    """The lines of one file."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows

    def find(self, keys: Sequence[str]) -> Iterator[Spot]:
        """Every place where these keys stand one inside the other, at any depth."""
        keys = list(keys)
        for row in self._by_key.get(keys[-1], ()):
            if row.keys[-len(keys) :] == keys:
                yield Spot(self._keyed_rows(row)[-len(keys) :], self.block(row), len(row.keys) == len(keys))
        for row, inside in self._flow_rows:
            if keys[-1] in inside:
                outside = next((n for n in range(len(keys) - 1, 0, -1) if row.keys[-n:] == keys[:n]), 0)
                if set(keys[outside:]) <= inside:
                    above = self._keyed_rows(row)[-outside:] if outside else []
                    yield Spot([*above, *[row] * (len(keys) - outside)], [row], len(row.keys) == outside)
        for row in self._parameters.get(".".join(keys), ()):
            item = [each for each in self.rows[max(0, row.number - 3) : row.number + 2] if _are_siblings(each, row)]
            yield Spot([row] * len(keys), item, False)

    def block(self, row: Row) -> list[Row]:
        """A line, and those that stand inside it."""
        block = [row]
        for position in range(row.number, len(self.rows)):
            each = self.rows[position]
            if each.line.is_prose:
                continue
            if not any(scope is row.line for scope in each.scopes):
                break
            block.append(each)
        return block

    def items_under(self, key: str) -> Iterator[list[Row]]:
        """The lines of each item of every list that stands under a key."""
        for heading in self._by_key.get(key, ()):
            items: dict[int, list[Row]] = {}
            for row in self.block(heading):
                inside = row.scopes[: next(n for n, scope in enumerate(row.scopes) if scope is heading.line)]
                items.setdefault(id(inside[-1]) if inside else 0, []).append(row)
            yield from items.values()

    @cached_property
    def repeated_keys(self) -> list[tuple[Row, Row]]:
        """Pairs of lines with one key under one parent."""
        latest: dict[tuple[int, str], Row] = {}
        pairs = []
        for row in (row for row in self.rows if row.line.key):
            place = (id(row.line.parent), row.line.key)
            if place in latest:
                pairs.append((latest[place], row))
            latest[place] = row
        return pairs

    def _keyed_rows(self, row: Row) -> list[Row]:
        return [self._by_line[id(scope)] for scope in reversed(row.scopes) if scope.key]

    @cached_property
    def _by_line(self) -> dict[int, Row]:
        return {id(row.line): row for row in self.rows}

    @cached_property
    def _by_key(self) -> dict[str, list[Row]]:
        by_key: dict[str, list[Row]] = {}
        for row in self.rows:
            by_key.setdefault(row.line.key, []).append(row)
        return by_key

    @cached_property
    def _flow_rows(self) -> list[tuple[Row, set[str]]]:
        """The lines that hold a `{key: value}` mapping, each with the keys in it."""
        with_braces = (row for row in self.rows if "{" in row.text and not row.line.is_prose)
        return [(row, set(FLOW_KEY.findall(row.text))) for row in with_braces]

    @cached_property
    def _parameters(self) -> dict[str, list[Row]]:
        by_name: dict[str, list[Row]] = {}
        for row in (row for row in self.rows if "name" in row.text and "parameters" in row.keys[-2:]):
            for name in PARAMETER_NAME.findall(row.text):
                by_name.setdefault(LIST_INDEX.sub("", name), []).append(row)
        return by_name


def with_key_renamed(row: Row, old: str, new: str) -> str | None:
    """The line with one key or name replaced, if it is plain which."""
    renamed, count = re.subn(rf"(?<![\w-]){re.escape(old)}(?![\w-])", lambda _: new, row.text)
    return renamed if count == 1 else None


def _are_siblings(one: Row, other: Row) -> bool:
    return one.line.parent is other.line.parent and not one.line.is_prose
