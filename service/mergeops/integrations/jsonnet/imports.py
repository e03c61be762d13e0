"""Follows a Jsonnet program's imports, which the language allows only as literal paths."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from mergeops.apps.edit.text.jsonnet_literals import COMMENT, STRING, string_value
from mergeops.apps.tree import Tree, files_behind
from mergeops.core.errors import InputError
from mergeops.repo.snapshot import decode

MAX_FILES = 20_000
# Comments and strings are matched too, so that an import inside one is passed over.
IMPORT = re.compile(rf"\b(import(?:str|bin)?)(?:\s|{COMMENT})*+({STRING})|{COMMENT}|{STRING}")
TANKA_LIBRARY = "tk"


@dataclass
class Imports:
    found: dict[tuple[str, str], str] = field(default_factory=dict)
    """By the importing file's folder and the path as it is written, the file that is meant."""
    code: set[str] = field(default_factory=set)
    """The files that are evaluated, unlike those that are imported as text."""
    missing: set[str] = field(default_factory=set)
    """The paths, as they are written, that lead nowhere. That is an error only if their values are needed."""
    inputs: set[str] = field(default_factory=set)
    """Each file, and each path at which a new file would take its place."""

    @property
    def files(self) -> set[str]:
        return {*self.code, *self.found.values()}


def imports_of(
    tree: Tree,
    programs: Iterable[str],
    libraries: Sequence[str],
    snippets: Iterable[str] = (),
    installed: Callable[[str], str | None] = lambda written: None,
) -> Imports:
    """`snippets` are the code of variables. `installed` gives the path of what is in no library."""
    imports = Imports(code=set(programs))
    imports.inputs.update(*(files_behind(tree, each) for each in imports.code))
    level = sorted(imports.code)
    wanted = [("", *each) for snippet in snippets for each in _written_in(snippet.encode())]
    while level or wanted:
        if len(imports.code) > MAX_FILES:
            raise InputError(f"Its Jsonnet imports more than {MAX_FILES:,} files.")
        tree.preload(level)
        for path in level:
            with suppress(InputError):
                wanted += [(posixpath.dirname(path), *each) for each in _written_in(tree.content(path))]
        level = []
        for folder, is_code, written in wanted:
            own = _located(tree, (folder, *libraries), written, imports.inputs)
            if not (found := own or _located(tree, [""], installed(written), imports.inputs)):
                imports.missing.add(written)
                continue
            imports.found[folder, written] = found
            if is_code and found not in imports.code:
                imports.code.add(found)
                level.append(found)
        wanted = []
    return imports


def _located(tree: Tree, folders: Sequence[str], written: str | None, inputs: set[str]) -> str | None:
    for folder in folders if written else ():
        with suppress(InputError):
            path = tree.joined(folder, str(written))
            real = tree.resolve(path)
            inputs.update(files_behind(tree, path))
            if real in tree.files:
                return path
    return None


@lru_cache(maxsize=4096)
def _written_in(content: bytes) -> list[tuple[bool, str]]:
    """Each import's path, after whether it is of code."""
    found = IMPORT.findall(decode(content)) if b"import" in content else ()
    return [(keyword == "import", string_value(path)) for keyword, path in found if keyword]
