"""The parameters that an ApplicationSet's git generator reads from folders and files."""

import posixpath
from collections.abc import Callable, Collection, Iterator
from typing import Any

from mergeops.apps.documents import load
from mergeops.apps.globs import Matcher, git_pathspec, go_path_pattern
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.render.parameters import normalized
from mergeops.integrations.argocd.render.templates import flattened

FilesOf = Callable[[Any], Tree]
"""Gives the files that a git generator reads."""


class OtherRepositoryError(InputError):
    """A git generator seems to read a repository that is not at hand."""

    def __init__(self, address: object) -> None:
        super().__init__(f"its git generator finds nothing here, so {address} is taken to be another repository")
        self.address = address


def git_parameters(tree: Tree, git: Any, *, for_go: bool) -> Iterator[tuple[dict[str, Any], str | None]]:
    """Each set of parameters, with the file that it was read from."""
    prefix = str(dig(git, "pathParamPrefix") or "")
    if dig(git, "directories"):
        visible = [each for each in tree.folders if each and "/." not in f"/{each}"]
        for folder in _selected(tree, git, "directories", visible, go_path_pattern):
            yield _path_parameters(folder, None, prefix, for_go=for_go), None
        return
    if not dig(git, "files"):
        raise InputError("its git generator has neither `directories` nor `files`")
    paths = _selected(tree, git, "files", tree.files, git_pathspec)
    tree.preload(paths)
    for path in paths:
        folder, name = posixpath.split(path)
        place = _path_parameters(folder or ".", name, prefix, for_go=for_go)
        for entry in _entries(tree, path):
            yield (entry if for_go else flattened(entry)) | place, path


def _selected(tree: Tree, git: Any, key: str, paths: Collection[str], dialect: Callable[[str], Matcher]) -> list[str]:
    rules = [(str(dig(each, "path")), bool(dig(each, "exclude"))) for _, each in items_at(git, key)]
    wanted = [pattern for pattern, is_excluded in rules if not is_excluded]
    included = {path for pattern in wanted for path in filter(dialect(pattern), paths)}
    # A repository goes by many addresses, so it is recognised by what it holds.
    has_folder = any(pattern.removeprefix("./").partition("/")[0] in tree.folders for pattern in wanted)
    if not (included or has_folder or tree.origin):
        raise OtherRepositoryError(dig(git, "repoURL"))
    unwanted = [dialect(pattern) for pattern, is_excluded in rules if is_excluded]
    return sorted(path for path in included if not any(matches(path) for matches in unwanted))


def _entries(tree: Tree, path: str) -> list[dict[str, Any]]:
    """Argo CD reads only a file's first document."""
    try:
        document: Any = next(iter(load(tree.text(path))), {})
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    entries = document if isinstance(document, list) else [document]
    if not all(isinstance(each, dict) for each in entries):
        raise InputError(f"{path} must hold keys and values, or a list of them")
    return entries


def _path_parameters(folder: str, file_name: str | None, prefix: str, *, for_go: bool) -> dict[str, Any]:
    segments = folder.split("/")
    names = {"basename": segments[-1], "basenameNormalized": normalized(segments[-1])}
    if file_name:
        names |= {"filename": file_name, "filenameNormalized": normalized(file_name)}
    if for_go:
        parameters = {"path": {"path": folder, "segments": segments, **names}}
        return {prefix: parameters} if prefix else parameters
    root = f"{prefix}.path" if prefix else "path"
    numbered = {f"{root}[{position}]": each for position, each in enumerate(segments)}
    return {root: folder, **numbered, **{f"{root}.{key}": value for key, value in names.items()}}
