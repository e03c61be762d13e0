"""Finds the targets that some edits change."""

import posixpath
from collections.abc import Collection, Sequence

from mergeops.apps.catalog.catalog import Catalog, render_together
from mergeops.apps.catalog.declarations import DEPLOYING
from mergeops.apps.diff import diff_resources
from mergeops.apps.kustomizations import FILE_NAMES
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import Target


def changed_among(targets: Sequence[Target], base: Catalog, edited: Catalog, files: Collection[str]) -> list[Target]:
    pairs = [(each, counterpart(base, edited, each, files)) for each in targets]
    gone = [old for old, new in pairs if not new]
    touched = [(old, new) for old, new in pairs if new and (new != old or edited.inputs(new).intersection(files))]
    render_together([job for old, new in touched for job in ((base, old), (edited, new))])
    return gone + [
        old
        for old, new in touched
        if _may_change_remote_base(edited, new, files) or _differ(base.rendered(old), edited.rendered(new))
    ]


def counterpart(base: Catalog, edited: Catalog, target: Target, files: Collection[str]) -> Target | None:
    """Return the target after the edits. A new file may belong to any target that is a folder of manifests."""
    if target.defined_by.isdisjoint(files) and all(path in base.tree.files for path in files):
        return target
    return edited.by_key.get(target.key)


def _may_change_remote_base(catalog: Catalog, target: Target, files: Collection[str]) -> bool:
    """What an edit does to a remote base cannot be seen, so it counts as a change."""
    rendered = catalog.rendered(target)
    if not any(gap.cause == "remote" and not gap.release for gap in rendered.omissions):
        return False
    read = catalog.deployed_inputs(target).intersection(files)
    return any(not rendered.resources or posixpath.basename(path) in FILE_NAMES for path in read)


def _differ(before: Rendered, after: Rendered) -> bool:
    """An app of apps changes with each Application that it holds, which is judged as a target of its own."""
    changed = (each.resource for each in diff_resources(before.resources, after.resources))
    return before.error != after.error or any((each.group, each.kind) not in DEPLOYING for each in changed)
