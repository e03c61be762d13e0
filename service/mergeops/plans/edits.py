"""The ops that edit files in git, whichever system deploys them.

`scale`, `image.set` and `promote` name an app, and `apps.edit` finds the line to change. The others name a file.
"""

from abc import abstractmethod
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.edit.draft import on_every_cluster
from mergeops.apps.edit.goals.count import scale
from mergeops.apps.edit.goals.image import set_image
from mergeops.apps.edit.images import Image
from mergeops.apps.edit.paths import existing_path, link_warnings, real_path
from mergeops.apps.edit.promotion import promote
from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.edit.text.file_members import append_value, remove_value
from mergeops.apps.edit.text.file_value import has_key, set_value
from mergeops.apps.edit.workload_fields import EditSubject
from mergeops.apps.render.renderer import involved_in
from mergeops.apps.tree import Tree
from mergeops.contracts.action import Edited, GitAction, Promoter
from mergeops.contracts.fields import MAX_REPLICAS
from mergeops.core.errors import InputError
from mergeops.repo.commits import is_ancestor, merge_text

Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{7,40}$")]


class Scale(GitAction):
    """Set an app's replica count in git, for one environment alone."""

    op: Literal["scale"] = "scale"
    app: str
    """An app, a workload in one, or `APP/WORKLOAD`."""
    environment: str | None = None
    """`ENV` or `CLUSTER/ENV`. Needed if the app is in several."""
    replicas: int = Field(ge=0, le=MAX_REPLICAS)

    def describe(self) -> str:
        return f"Scale {self.app} to {self.replicas}" + (f" in {self.environment}" if self.environment else "")

    def edit(self, catalog: Catalog) -> Edited:
        subjects = EditSubject.find(catalog, self.app, self.environment)
        draft = on_every_cluster(catalog, subjects, partial(scale, replicas=self.replicas))
        return Edited(dict(draft.files), list(draft.warnings))


class SetImage(GitAction):
    """Set an app's image in git, for one environment alone."""

    op: Literal["image.set"] = "image.set"
    app: str
    """An app, a workload in one, or `APP/WORKLOAD`."""
    environment: str | None = None
    """`ENV` or `CLUSTER/ENV`. Needed if the app is in several."""
    image: str
    """A tag (`1.4.2`), a digest (`sha256:…`), both (`1.4.2@sha256:…`), or a full reference."""
    container: str | None = None
    """`NAME` or `WORKLOAD/NAME`. Needed only if the app and the image leave it open."""

    def describe(self) -> str:
        subject = f"{self.app} ({self.container})" if self.container else self.app
        return f"Set the image of {subject} to {self.image}" + (f" in {self.environment}" if self.environment else "")

    def edit(self, catalog: Catalog) -> Edited:
        request = Image.requested(self.image)
        subjects = EditSubject.find(catalog, self.app, self.environment, self.container)
        draft = on_every_cluster(catalog, subjects, partial(set_image, request=request))
        return Edited(dict(draft.files), list(draft.warnings))


class Promote(GitAction):
    """Carry an app's images, and its chart's or Terragrunt module's version, to another environment. Nothing else."""

    op: Literal["promote"] = "promote"
    app: str
    source: str
    """`ENV` or `CLUSTER/ENV`."""
    destination: str
    """`ENV` or `CLUSTER/ENV`."""

    def describe(self) -> str:
        return f"Promote {self.app} from {self.source} to {self.destination}"

    def edit(self, catalog: Catalog) -> Edited:
        named = [each for each in catalog.targets if each.app.lower() == self.app.lower()]
        if named and all(each.is_terraform for each in named):
            return self._promote_module(catalog)
        sources, destinations = (EditSubject.find(catalog, self.app, each) for each in (self.source, self.destination))
        draft = promote(catalog, sources, destinations)
        return Edited(dict(draft.files), list(draft.warnings))

    def _promote_module(self, catalog: Catalog) -> Edited:
        places = (self.source, self.destination)
        source, destination = (find_target(catalog, self.app, each, with_terraform=True) for each in places)
        for integration in involved_in(destination, []):
            if integration.promoter:
                promoter: Promoter = integration.load(integration.promoter)
                return promoter(catalog, source, destination)
        raise InputError(f"{destination.label} is a Terraform root, which has no one version. Use `set` or edit it.")


class KeyEdit(GitAction):
    """An edit at one key of a data file."""

    path: str
    """From the repository's root."""
    key: str
    """A dotted path: `a.b`, `a[0].b`, `a[name=x].b` or `a["x.y"]`."""

    @abstractmethod
    def applied_to(self, file: DataFile) -> tuple[DataFile, list[str]]:
        """The edited file, and warnings."""

    def edit(self, catalog: Catalog) -> Edited:
        path = existing_path(catalog.tree, self.path)
        file = DataFile(path, catalog.tree.content(path))
        edited, warnings = self.applied_to(file)
        files: dict[str, bytes | None] = {} if edited == file else {path: edited.content}
        return Edited(files, link_warnings(self.path, path) + warnings, adds_key=not has_key(file, self.key))


class SetValue(KeyEdit):
    """Set one value in a YAML, JSON, tfvars or Terragrunt file, and keep every other byte. Missing keys are created."""

    op: Literal["value.set"] = "value.set"
    value: str
    """One scalar, as a person would type it. Put it in quotes to make it a string."""

    def describe(self) -> str:
        return f"Set {self.key}={self.value} in {self.path}"

    def applied_to(self, file: DataFile) -> tuple[DataFile, list[str]]:
        return set_value(file, self.key, self.value)


class AppendValue(KeyEdit):
    """Add one item to the end of a list in a YAML, JSON, tfvars or Terragrunt file. A missing list is created."""

    op: Literal["value.append"] = "value.append"
    value: str
    """One scalar, or a mapping on one line: `{name: A, value: "1"}`."""

    def describe(self) -> str:
        return f"Add {self.value} to {self.key} in {self.path}"

    def applied_to(self, file: DataFile) -> tuple[DataFile, list[str]]:
        edited, warnings = append_value(file, self.key, self.value)
        if not has_key(file, self.key):
            warnings.append(f"{self.key} is a new list in {self.path}, so it replaces any list that it would inherit.")
        return edited, warnings


class RemoveValue(KeyEdit):
    """Remove one key with all that is under it, or one item of a list, from a YAML, JSON, tfvars or Terragrunt file."""

    op: Literal["value.remove"] = "value.remove"

    def describe(self) -> str:
        return f"Remove {self.key} from {self.path}"

    def applied_to(self, file: DataFile) -> tuple[DataFile, list[str]]:
        return remove_value(file, self.key), []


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


class Revert(GitAction):
    """Take back what a commit on the default branch did to some files."""

    op: Literal["git.revert"] = "git.revert"
    commit: Sha
    since: Sha | None = None
    """The commit before the change, if that took several."""
    paths: list[str] = Field(min_length=1)

    def describe(self) -> str:
        more = f" and {len(self.paths) - 1} more" if len(self.paths) > 1 else ""
        return f"Revert {self.commit[:7]} in {self.paths[0]}{more}"

    def edit(self, catalog: Catalog) -> Edited:
        now = catalog.tree
        before, after = (now.at(now.snapshot.at(each)) for each in (self.since or f"{self.commit}^", self.commit))
        if not all(is_ancestor(each.snapshot, now.snapshot.commit) for each in (before, after)):
            raise InputError(f"{self.commit} is not in this branch's history.")
        reverted = {path: self._reverted(path, before, after, now) for path in self.paths}
        return Edited({path: content for path, content in reverted.items() if content != _content(now, path)})

    def _reverted(self, path: str, *trees: Tree) -> bytes | None:
        before, after, now = (_content(tree, path) for tree in trees)
        if now in (after, before):
            return before
        if before and after and now and (merged := merge_text(trees[0].snapshot.directory, now, after, before)):
            return merged
        raise InputError(f"{path} has changed again since {self.commit[:7]}, in the same place. Revert it by hand.")


def _content(tree: Tree, path: str) -> bytes | None:
    if path in tree.files and tree.files[path].is_symlink:
        raise InputError(f"{path} is a symlink. Revert it by hand.")
    return tree.content(path) if path in tree.files else None
