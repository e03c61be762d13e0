"""The files that go into a root: those of its modules, and those that they read. Nothing is parsed."""

import posixpath
from collections.abc import Callable

from mergeops.apps.hcl import file_names
from mergeops.apps.tree import Tree
from mergeops.integrations.terraform.render.scan import Outline
from mergeops.repo.snapshot import is_within

Outlines = Callable[[str], Outline | None]
"""A folder's outline, or None if it is no module."""


def called_from(root: str, outline_of: Outlines) -> dict[str, Outline]:
    """The root, and each module that it calls at any depth."""
    reached: dict[str, Outline] = {}
    pending = [root]
    while pending:
        if (folder := pending.pop()) not in reached and (found := outline_of(folder)):
            reached[folder] = found
            pending += found.calls
    return reached


class Reach:
    """The files and folders that all variants of a root draw on."""

    def __init__(self, tree: Tree, directory: str, outline_of: Outlines) -> None:
        self.tree, self.directory = tree, directory
        own = tree.folders.get(directory, ())
        self.files = {path for path in own if posixpath.basename(path) == file_names.LOCK_FILE}
        self._module_folders: set[str] = set()
        self._read_folders: set[str] = set()
        for folder, module in called_from(directory, outline_of).items():
            self.files.update(module.files)
            self._module_folders |= {folder, *module.calls}
            for read in module.reads:
                path = file_names.locate(tree, directory if read.is_from_root else folder, read.path)
                if path is not None:
                    (self._read_folders if read.is_folder else self.files).add(path)
        for folder in self._read_folders:
            self.files.update(filter(_is_data, tree.under(folder)))

    def would_include(self, path: str) -> bool:
        folder = posixpath.dirname(path)
        if file_names.is_configuration(path):
            return folder in self._module_folders
        if folder == self.directory and (
            file_names.is_automatic(path) or posixpath.basename(path) == file_names.LOCK_FILE
        ):
            return True
        return _is_data(path) and any(is_within(path, read) for read in self._read_folders)


def _is_data(path: str) -> bool:
    return not file_names.is_configuration(path) and not path.endswith(file_names.VARIABLES)
