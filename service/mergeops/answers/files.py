"""The lines of the files that feed or declare a target."""

import re
from collections.abc import Iterator, Set

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.origin import MAX_SOURCE_BYTES
from mergeops.apps.source_lines import Row, rows_of
from mergeops.apps.targets import Target
from mergeops.apps.tree import Tree
from mergeops.core.caching import cached_property
from mergeops.core.recent import Recent
from mergeops.repo.snapshot import decode, is_binary, split_lines

MIN_PART_CHARS = 4
MAX_TEXT_CHARS = 200

_rows = Recent[list[Row]](max_entries=2000, max_size=3_000_000)


def rows_in(tree: Tree, path: str) -> list[Row]:
    file = tree.files[path]
    return _rows.get(file, lambda: rows_of(path, split_lines(decode(tree.content(path)))), lambda _: file.size)


class Files:
    """A file is outlined only if it holds what is looked for."""

    def __init__(self, catalog: Catalog, target: Target, environments: Set[str]) -> None:
        self._catalog, self._tree, self._target, self._environments = catalog, catalog.tree, target, environments

    @cached_property
    def paths(self) -> list[str]:
        """An owner's chart holds the files of all environments, and those of the others are left out."""
        declaring = {path for path in self._target.defined_by if not self._is_elsewhere(path)}
        files = (self._tree.files.get(path) for path in sorted(self._catalog.inputs(self._target) | declaring))
        small = [each.path for each in files if each and not each.is_symlink and each.size < MAX_SOURCE_BYTES]
        self._tree.preload(small)
        return [path for path in small if not is_binary(self._tree.content(path))]

    def rows_mentioning(self, text: str) -> Iterator[Row]:
        for path in self.paths:
            if text.encode(errors="replace") in self._tree.content(path):
                yield from (row for row in rows_in(self._tree, path) if text in row.text and not row.line.is_prose)

    def has_word(self, text: str) -> bool:
        word = re.compile(rb"\b%b\b" % re.escape(text.encode()))
        return any(word.search(self._tree.content(path)) for path in self.paths)

    def rows_holding(self, text: str) -> Iterator[Row]:
        """Those whose value holds a text as a whole word."""
        text = text[:MAX_TEXT_CHARS]
        word = as_word(text)
        return (row for row in self.rows_mentioning(text) if word.search(row.value))

    def rows_within(self, text: str) -> Iterator[Row]:
        """Those whose value is a part of a text."""
        for row in (row for path in self.paths for row in rows_in(self._tree, path) if not row.line.is_prose):
            if len(row.value) >= MIN_PART_CHARS and row.value != text and row.value in text:
                yield row

    def _is_elsewhere(self, path: str) -> bool:
        named = [each for each in self._environments if each in path and re.search(rf"\b{re.escape(each)}\b", path)]
        return bool(named) and not any(each in self._target.environment for each in named)


def as_word(text: str) -> re.Pattern[str]:
    """A text that was cut at the limit may end inside a word."""
    return re.compile(rf"(?<![\w.]){re.escape(text)}" + (r"(?![\w.])" if len(text) < MAX_TEXT_CHARS else ""))
