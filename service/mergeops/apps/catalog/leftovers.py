"""Finds a folder that has no owner although the apps beside it do, or a base that nothing builds on.

Reviews still render such a folder, in case a pipeline deploys it after all. But it is no app to list or to change.
"""

import posixpath
from collections.abc import Callable, Iterator, Sequence

from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.nodes import Node
from mergeops.apps.catalog.orphans import ADD_IT, Orphans
from mergeops.apps.catalog.structure import Role
from mergeops.apps.targets import Chain
from mergeops.apps.tree import ancestors

# A lone Application that is applied by hand is no sign that a repository's other apps need one.
MIN_HAND_APPLIED_PEERS = 2
BASES = ("base", "bases", "_base")


def leftovers_among(nodes: Sequence[Node], layout: Layout, orphans: Orphans) -> dict[Chain, str]:
    """The reason for each, by its key."""
    owned = {each.folder: each for each in nodes if each.declaration and each.folder}
    owned_below = {above for folder in owned for above in (folder, *ancestors(folder))}
    declaring = {posixpath.dirname(each.target.home) for each in nodes if each.declaration}
    found = {}
    for node in nodes if owned else ():
        target, folder = node.target, node.folder
        if not target.inferred_from or not folder or target.is_terraform or node.children or folder in declaring:
            continue
        for peers in _peer_groups(folder, layout, owned_below):
            owners = [owned[each] for each in peers if each in owned]
            is_usual = 2 * len(owners) > len(peers)
            is_enough = len(owners) >= MIN_HAND_APPLIED_PEERS or any(each.parent for each in owners)
            if is_usual and is_enough and not orphans.may_be_generated(node) and not _is_in_a_workflow(folder, layout):
                found[target.key] = (
                    f"Nothing deploys it: {owners[0].folder} has an owner, and {folder} has none. "
                    "If a pipeline deploys it, list it under `apps` in the config."
                )
    return found


def unused_bases(nodes: Sequence[Node], layout: Layout, claimed_by: Callable[[Node], set[str]]) -> dict[Chain, str]:
    """A kustomization in a `base` folder that nothing includes, while targets elsewhere build on that folder."""
    in_bases = {node: base for node in nodes if (base := _base_around(node, layout))}
    others = (each for each in nodes if each not in in_bases) if in_bases else ()
    in_use = {folder for path in set[str]().union(*map(claimed_by, others)) for folder in ancestors(path)}
    return {
        node.target.key: f"Nothing deploys it: it lies in {base}, and no kustomization includes it. {ADD_IT}"
        for node, base in in_bases.items()
        if base in in_use
    }


def _base_around(node: Node, layout: Layout) -> str | None:
    if node.children or node.target.inferred_from not in layout.kustomizations:
        return None
    return next((each for each in ancestors(node.target.home) if posixpath.basename(each) in BASES), None)


def _peer_groups(folder: str, layout: Layout, owned_below: set[str]) -> Iterator[list[str]]:
    """For each name in its path that no owner reaches: the same path under the names beside that one."""
    structure = layout.structure
    for app in (each for each in (folder, *ancestors(folder)) if each and each not in owned_below):
        if structure.role(app) is Role.NAME:
            peers = (each + folder.removeprefix(app) for each in structure.folders.siblings(app))
            yield sorted(each for each in peers if each in layout.tree.folders)


def _is_in_a_workflow(folder: str, layout: Layout) -> bool:
    readable = (path for path in layout.workflows if path in layout.data_files)
    return any(folder.encode() in layout.tree.content(path) for path in readable)
