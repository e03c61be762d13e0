"""Finds the lines of a file that a word bears on.

A set of lines is an integer with one bit for each line, so that a long file's sets are combined in one step.
"""

import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from functools import lru_cache

from mergeops.repo.search.outline import NAMING_KEYS, OutlineLine, named_by, outline
from mergeops.repo.search.words import stems

Lines = int


@dataclass
class Occurrences:
    in_key: Lines = 0
    in_value: Lines = 0
    in_comment: Lines = 0
    """The entries that have it in the comment above them."""
    in_scope: Lines = 0
    """The lines of each block that has it in its key or its name."""
    in_scope_comment: Lines = 0
    introduced: Lines = 0
    """The entries directly inside such a block."""


class OutlinedFile:
    def __init__(self, path: str, texts: list[str]) -> None:
        self.lines = outline(path, texts)
        self.all: Lines = _span(0, len(texts))
        self._lowered = [text.lower() for text in texts]
        # By the `id` of each block: the block, and the numbers of the entries directly inside it.
        self._blocks: dict[int, tuple[OutlineLine, list[int]]] = {}
        self._extents: dict[int, list[int]] = {}
        for number, line in enumerate(self.lines):
            if line.parent and not line.is_prose:
                self._blocks.setdefault(id(line.parent), (line.parent, []))[1].append(number)
            block = line.parent
            while block:
                self._extents.setdefault(id(block), [number, number])[1] = number
                block = block.parent

    def with_stem(self, stem: str) -> Occurrences:
        return self._occurrences(stem, lambda text: stem in stem_set(text))

    def with_name(self, part: str, spelling: re.Pattern[str]) -> Occurrences:
        """`part` is one of the name's stems."""
        return self._occurrences(part, spelling.search, is_whole=True)

    def in_blocks_called(self, names: Set[str]) -> Lines:
        found = 0
        for block, _ in self._blocks.values():
            if block.name in names or block.key in names:
                found |= self._inside(block)
        return found

    def _occurrences(self, needle: str, holds: Callable[[str], object], *, is_whole: bool = False) -> Occurrences:
        found = Occurrences()
        for number in [number for number, text in enumerate(self._lowered) if needle in text]:
            line = self.lines[number]
            # Every manifest has `apiVersion`, which is neither the API nor the version that people ask about.
            if holds(line.key) and (line.key != "apiVersion" or is_whole):
                found.in_key |= 1 << number
                self._add_block(found, line)
            if holds(line.value):
                found.in_value |= 1 << number
                if line.key in NAMING_KEYS and line.parent:
                    self._add_block(found, named_by(line.parent))
                elif line.is_prose and (entry := self._entry_below(number)):
                    found.in_comment |= 1 << entry
                    found.in_scope_comment |= self._inside(self.lines[entry])
        return found

    def _add_block(self, found: Occurrences, block: OutlineLine) -> None:
        found.in_scope |= self._inside(block)
        for number in self._blocks.get(id(block), (block, []))[1]:
            found.introduced |= 1 << number

    def _inside(self, block: OutlineLine) -> Lines:
        first, last = self._extents.get(id(block), (0, -1))
        return _span(first, last + 1)

    def _entry_below(self, comment: int) -> int | None:
        for number in range(comment + 1, min(comment + 12, len(self.lines))):
            if not self.lines[number].is_prose:
                return number if self.lines[number].comment else None
        return None


@lru_cache(maxsize=20_000)
def stem_set(text: str) -> frozenset[str]:
    return frozenset(stems(text))


def around(lines: Lines, distance: int) -> Lines:
    for _ in range(distance):
        lines |= lines << 1 | lines >> 1
    return lines


def numbers_in(lines: Lines) -> Iterator[int]:
    """In order, counting from 0."""
    return (found.start() for found in re.finditer("1", f"{lines:b}"[::-1]))


def _span(start: int, stop: int) -> Lines:
    return (1 << stop) - (1 << start)
