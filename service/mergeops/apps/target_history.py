"""The commits that touched one target, and what each did to it. No other target is rendered."""

import posixpath

from mergeops.apps.catalog.catalog import Catalog, render_together
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import Target
from mergeops.core.caching import cached_property
from mergeops.repo import history
from mergeops.repo.history import Commit

MAX_COMMITS = 10
MAX_COMMITS_NEARBY = 100


class TargetHistory:
    def __init__(self, catalog: Catalog, target: Target) -> None:
        self.catalog, self.target = catalog, target
        self._catalogs = {catalog.tree.snapshot.commit: catalog}

    @cached_property
    def commits(self) -> list[Commit]:
        """Newest first. A file that was deleted beside its own may have been one of them."""
        tree, files = self.catalog.tree, self.catalog.inputs(self.target) | self.target.defined_by
        folders = sorted({posixpath.dirname(path) for path in self.catalog.inputs(self.target)})
        nearby = history.touching(tree.snapshot, [*folders, *self.target.defined_by], limit=MAX_COMMITS_NEARBY)
        return [each for each in nearby if any(path in files or path not in tree.files for path in each.paths)][
            :MAX_COMMITS
        ]

    def comparison(self, commit: Commit) -> Comparison:
        return Comparison(self._catalog_at(commit.parent or commit.sha), self._catalog_at(commit.sha))

    def change(self, commit: Commit) -> TargetChange | None:
        """None if the commit left the target's files alone. A first commit has nothing to be compared with."""
        comparison = self.comparison(commit)
        base, head = comparison.base, comparison.head
        before, after = self._target_in(base), self._target_in(head)
        if not after or not (paths := comparison.paths_of(before, after)):
            return None
        render_together([(head, after), *([(base, before)] if before else [])])
        return TargetChange(before, after, base.rendered(before) if before else Rendered(), head.rendered(after), paths)

    def _target_in(self, catalog: Catalog) -> Target | None:
        return catalog.by_key.get(self.target.key)

    def _catalog_at(self, sha: str) -> Catalog:
        if sha not in self._catalogs:
            tree = self.catalog.tree
            self._catalogs[sha] = self.catalog.at(tree.at(tree.snapshot.at(sha)))
        return self._catalogs[sha]
