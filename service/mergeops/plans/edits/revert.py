"""Takes a merged change back, and keeps what was changed since."""

from typing import Annotated, Literal

from pydantic import Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.tree import Tree
from mergeops.contracts.action import Edited, GitAction
from mergeops.core.errors import InputError
from mergeops.repo.commits import is_ancestor, merge_text

Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{7,40}$")]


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
