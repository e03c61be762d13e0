"""Sets one value in one file."""

from typing import Literal

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.edit.paths import existing_path, link_warnings
from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.edit.text.file_value import has_key, set_value
from mergeops.contracts.action import Edited, GitAction


class SetValue(GitAction):
    """Set one value in a YAML, JSON or tfvars file, and keep every other byte. Missing keys are created."""

    op: Literal["value.set"] = "value.set"
    path: str
    """From the repository's root."""
    key: str
    """A dotted path: `a.b`, `a[0].b`, `a[name=x].b` or `a["x.y"]`."""
    value: str
    """One scalar, as a person would type it. Put it in quotes to make it a string."""

    def describe(self) -> str:
        return f"Set {self.key}={self.value} in {self.path}"

    def edit(self, catalog: Catalog) -> Edited:
        path = existing_path(catalog.tree, self.path)
        file = DataFile(path, catalog.tree.content(path))
        edited, warnings = set_value(file, self.key, self.value)
        files: dict[str, bytes | None] = {} if edited == file else {path: edited.content}
        return Edited(files, link_warnings(self.path, path) + warnings, adds_key=not has_key(file, self.key))
