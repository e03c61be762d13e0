"""Finds a new manifest that the kustomization beside it does not list."""

import posixpath
import re
from collections.abc import Sequence

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.documents import load
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.render.rendered import as_resources
from mergeops.apps.source_lines import rows_of
from mergeops.apps.targets import Target
from mergeops.apps.trace import Cause
from mergeops.apps.tree import ancestors
from mergeops.contracts.edit_rule import IdleEdit
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.repo.snapshot import split_lines

UNLISTED = "effect/unlisted-manifest"


def unlisted_manifest(comparison: Comparison, path: str) -> tuple[Target, IdleEdit] | None:
    head, tree = comparison.head, comparison.head.tree
    listing = next(filter(None, (kustomization_in(tree, folder) for folder in ancestors(path))), None)
    if not listing or listing == path or head.layout.is_test_or_example(path) or _is_only_moved(comparison, path):
        return None
    owner = next((each for each in head.targets if listing in head.deployed_inputs(each)), None)
    objects = as_resources(load(tree.text(path)), None) if owner else []
    orphan = head.orphans.homes.get(path)
    if not owner or not objects or (orphan and orphan.is_on_purpose) or _is_named_nearby(head, listing, path):
        return None
    folder = posixpath.dirname(path)
    # A new folder is like those beside it.
    peers = tree.folders[folder] if folder in comparison.base.tree.folders else tree.under(posixpath.dirname(folder))
    has_listed_peer = any(each in head.claimed for each in peers)
    if (not has_listed_peer and not orphan) or _is_saved_output(objects, head.rendered(owner).resources):
        return None
    entry = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(listing)}")
    message = f"{listing} does not list this file, so {objects[0].label} is not deployed. Add `{entry}` to it."
    # Where the folder already keeps manifests that are applied in some other way, this may be one more.
    others = (each for each in tree.folders[folder] if each.endswith(".yaml") and each in comparison.base.tree.files)
    severity: Severity = "medium" if all(each in head.claimed for each in others) else "low"
    rows = rows_of(path, split_lines(tree.text(path)))
    row = next((each for each in rows if each.line.key), rows[0])
    return owner, IdleEdit(UNLISTED, severity, message, objects[0].label, Cause(path, row.number, "head", row))


def _is_only_moved(comparison: Comparison, path: str) -> bool:
    """Whether it was already there under another name, and was not deployed then either."""
    base, blob = comparison.base, comparison.head.tree.files[path].blob
    earlier = (each for each in comparison.paths if each in base.tree.files and base.tree.files[each].blob == blob)
    return any(each not in base.claimed for each in earlier)


def _is_saved_output(objects: Sequence[Resource], deployed: Sequence[Resource]) -> bool:
    """Whether it is a copy of the build, perhaps a stale one. A patch also names deployed objects, but repeats none."""
    labels, bodies = {each.label for each in deployed}, [each.body for each in deployed]
    return all(each.label in labels for each in objects) and any(each.body in bodies for each in objects)


def _is_named_nearby(catalog: Catalog, listing: str, path: str) -> bool:
    """An entry that is commented out, a README or a script shows that it is left out on purpose."""
    tree, name = catalog.tree, posixpath.basename(path)
    inside = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(listing)}")
    beside = [each for each in tree.folders[posixpath.dirname(path)] if each.endswith((".md", ".sh", "Makefile"))]
    named = re.compile(rf"(?<![\w-])(?<!\w/){re.escape(inside)}")
    return bool(named.search(tree.text(listing))) or any(name in tree.text(each) for each in beside)
