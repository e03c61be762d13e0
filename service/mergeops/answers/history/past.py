"""A target as it was at an earlier commit."""

import posixpath
from dataclasses import replace

from mergeops.answers.deployed import Deployed
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.pairing import is_same_place
from mergeops.apps.targets import Target
from mergeops.apps.tree import Tree


class Past:
    """The targets of one question share the catalogs of the commits that they visit."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._catalogs = {catalog.tree.snapshot.commit: catalog}

    def at(self, app: Deployed, commit: str) -> Deployed | None:
        """None if it did not exist. The catalog is worked out anew only if what declares the target has changed."""
        if commit not in self._catalogs:
            tree = self.catalog.tree
            self._catalogs[commit] = self.catalog.at(tree.at(tree.snapshot.at(commit)))
        catalog = self._catalogs[commit]
        if _is_declared_alike(app, catalog.tree) and not (same := replace(app, catalog=catalog)).rendered.error:
            return same
        target = catalog.by_key.get(app.target.key) or _predecessor(app, catalog)
        return replace(app, catalog=catalog, target=target) if target else None


def _is_declared_alike(app: Deployed, other: Tree) -> bool:
    tree, target = app.catalog.tree, app.target
    folders = {posixpath.dirname(path) for path in app.catalog.existing_inputs(target)}
    return (
        not any(source.inputs for source in target.sources)
        and all(tree.files.get(path) == other.files.get(path) for path in target.defined_by)
        and all(tree.folders[each] == other.folders.get(each) for each in folders)
    )


def _predecessor(app: Deployed, catalog: Catalog) -> Target | None:
    """Under other owners, or under another name, with files that have since moved."""
    target = app.target
    later = app.catalog.by_key
    gone = [each for each in catalog.targets if each.key not in later and each.is_terraform == target.is_terraform]
    there = [each for each in gone if is_same_place(each, target, catalog.environments)]
    if named := [each for each in there if each.app == target.app]:
        return min(named, key=lambda each: (not each.controller, each.namespace != target.namespace))
    blobs = {app.catalog.tree.files[path].blob for path in app.catalog.existing_inputs(target)}

    def shared_files(each: Target) -> int:
        return len(blobs & {catalog.tree.files[path].blob for path in catalog.existing_inputs(each)})

    if not (moved := max(there, key=shared_files, default=None)):
        return None
    # Unrelated apps share a chart or a data source too, so most of their objects must be the same.
    ours, theirs = ({each.label for each in side.resources} for side in (app.whole, catalog.rendered(moved)))
    return moved if 2 * len(ours & theirs) > max(len(ours), len(theirs)) else None
