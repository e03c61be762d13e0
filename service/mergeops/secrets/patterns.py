"""Regular expressions that cost nothing until a text could match them.

Compiling all of this package's patterns would add a tenth to a command's start, and running all of them over every
file would slow a search down.
"""

import re
from collections.abc import Iterator
from typing import cast

from mergeops.core.caching import cached_property


def lazily(source: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, but the work is done when the pattern is first used."""
    return cast("re.Pattern[str]", _LazyPattern(source, flags))


class _LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        """Python asks only for what is missing, so each method is looked up once."""
        return vars(self).setdefault(name, getattr(re.compile(self._source, self._flags), name))


class HintedPattern:
    """A pattern that matches only where one of its hints, separated by spaces, is in the text."""

    def __init__(self, hints: str, source: str) -> None:
        self.hints = tuple(hints.split())
        self._source = source

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self._source, re.MULTILINE)

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        if any(hint in text for hint in self.hints):
            yield from self._compiled.finditer(text)

    def matches_by_line(self, text: str, lowered: str) -> Iterator[re.Match[str]]:
        """Searches only the lines that hold a hint, in any case. `lowered` has the same offsets as `text`."""
        for hint in self.hints:
            position = lowered.find(hint)
            while position >= 0:
                start, end = text.rfind("\n", 0, position) + 1, text.find("\n", position)
                end = len(text) if end < 0 else end
                yield from self._compiled.finditer(text, start, end)
                position = lowered.find(hint, end)
