"""Creates a file, or replaces its whole content."""

from typing import Literal

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.edit.paths import link_warnings, real_path
from mergeops.contracts.action import Edited, GitAction
from mergeops.core.errors import InputError


class WriteFile(GitAction):
    """Create a file, or replace all of one. To change a single value, use `value.set`."""

    op: Literal["file.write"] = "file.write"
    path: str
    """From the repository's root."""
    content: str
    """The whole file."""

    def describe(self) -> str:
        return f"Write {self.path}"

    def edit(self, catalog: Catalog) -> Edited:
        path = real_path(catalog.tree, self.path)
        try:
            content = self.content.encode()
        except UnicodeEncodeError:
            raise InputError(f"The content for {self.path} is not valid Unicode.") from None
        if path in catalog.tree.files and catalog.tree.content(path) == content:
            return Edited({})
        return Edited({path: content}, link_warnings(self.path, path))
