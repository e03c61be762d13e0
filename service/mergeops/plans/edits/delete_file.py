"""Deletes one file."""

from typing import Literal

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.edit.paths import existing_path, link_warnings
from mergeops.contracts.action import Edited, GitAction


class DeleteFile(GitAction):
    """Delete one file from the repository."""

    op: Literal["file.delete"] = "file.delete"
    path: str
    """From the repository's root."""

    def describe(self) -> str:
        return f"Delete {self.path}"

    def edit(self, catalog: Catalog) -> Edited:
        path = existing_path(catalog.tree, self.path)
        return Edited({path: None}, link_warnings(self.path, path))
