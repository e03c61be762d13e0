"""The functions that read files. They see the tree and nothing else."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from mergeops.apps.globs import glob
from mergeops.apps.hcl.limits import MAX_SOURCE_BYTES
from mergeops.apps.hcl.parser import parse_template
from mergeops.apps.hcl.strings import LINE
from mergeops.apps.hcl.syntax import ParseError, Reference
from mergeops.apps.hcl.traversal import free_references
from mergeops.core.errors import InputError
from mergeops.core.recent import Recent
from mergeops.core.resources import SourceLine
from mergeops.integrations.terraform.render.expressions import EvaluationScope
from mergeops.integrations.terraform.render.functions.collections import as_set
from mergeops.integrations.terraform.render.limits import MEMBER_SIZE
from mergeops.integrations.terraform.render.sources import Sources
from mergeops.integrations.terraform.render.text import joined
from mergeops.integrations.terraform.render.values import Value, describe, make, unknown
from mergeops.repo.snapshot import decode, is_binary

MAX_PATH = 1024
MAX_READ_BYTES = MAX_SOURCE_BYTES // 2
MAX_LINES = 20_000

_texts = Recent[Value](max_entries=256, max_size=2_000_000)


def reads_files(function: str) -> bool:
    return function.startswith("file") or function == "templatefile"


class Files:
    """Paths are relative to the root, whichever module names them."""

    def __init__(self, sources: Sources, root: str) -> None:
        self._sources = sources
        self._tree = sources.tree
        self._root = root

    def call(self, function: str, arguments: list[Value], caller: EvaluationScope, line: int) -> Value:
        named, *rest = arguments
        if named.is_opaque:
            self._sources.note(caller.path, f"Only a run could tell which file `{function}` reads.")
        is_path = isinstance(named.data, str) and len(named.data) <= MAX_PATH
        path = self._sources.locate(self._root, named.data) if is_path else None
        if path is not None and function == "fileexists":
            return make(path in self._tree.files, named)
        if path is not None and function == "fileset" and rest and isinstance(rest[0].data, str):
            return self._matching(path, rest[0].data, caller).via(*arguments)
        if path is not None and (path not in self._tree.files or self.missing_variables(function, path, rest)):
            caller.fail(function, arguments, line)
        if path is None or path not in self._tree.files:
            return _unread(function, arguments)
        self._sources.read.add(path)
        # The blob stands in for content that is not looked into, so that a change to it still shows.
        blob = make(self._tree.files[path].blob[:12], SourceLine(path, 1))
        content = self._content(function, path, rest, caller)
        return content.via(named) if content else _unread(function, [*arguments, blob])

    def missing_variables(self, function: str, path: str, rest: Sequence[Value]) -> list[Reference]:
        """What a template refers to and is not given."""
        if function != "templatefile" or len(rest) != 1 or not isinstance(rest[0].data, dict):
            return []
        if self._tree.files[path].size > MAX_READ_BYTES:
            return []
        try:
            template = parse_template(self._tree.content(path))
        except InputError:
            return []
        return list(free_references(template, rest[0].data))

    def _content(self, function: str, path: str, rest: list[Value], caller: EvaluationScope) -> Value | None:
        size = self._tree.files[path].size
        if function not in ("file", "templatefile") or size > MAX_READ_BYTES:
            return None
        content = self._tree.content(path)
        caller.surroundings.budget.spend(size)
        if is_binary(content) or content.count(b"\n") > MAX_LINES:
            return None
        if function == "file":
            return _texts.get((path, content), partial(_text_of, path, content), lambda _: size)
        if len(rest) != 1 or not isinstance(rest[0].data, dict):
            return None
        try:
            template = parse_template(content)
        except ParseError as error:
            self._sources.note(path, str(error))
            return None
        return replace(caller, path=path, names=rest[0].data).evaluate(template)

    def _matching(self, folder: str, pattern: str, caller: EvaluationScope) -> Value:
        caller.surroundings.budget.spend(len(self._tree.files) * MEMBER_SIZE)
        if not (matches := _matcher(pattern)):
            return unknown(f"fileset({folder}, {pattern})")
        names = ((posixpath.relpath(f"/{path}", f"/{folder}"), path) for path in self._tree.under(folder))
        return make(as_set(make(name, SourceLine(path, 1)) for name, path in names if matches(name)))


def _text_of(path: str, content: bytes) -> Value:
    lines = LINE.findall(decode(content).replace("\r\n", "\n"))
    return joined([make(text, SourceLine(path, line)) for line, text in enumerate(lines, 1)])


def _unread(function: str, arguments: list[Value]) -> Value:
    return unknown(f"{function}({', '.join(map(describe, arguments))})", *arguments)


def _matcher(pattern: str) -> Callable[[str], bool] | None:
    """None for character classes and whatever else is not translated."""
    try:
        return None if len(pattern) > MAX_PATH or "[" in pattern or ".." in pattern else glob(pattern)
    except InputError:
        return None
