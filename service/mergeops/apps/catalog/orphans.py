"""Finds what looks like an app, but is not deployed: its owner does not list it, or has switched it off.

A leftover is a folder that has no owner although the apps beside it do, or a base that nothing builds on. Reviews still
render it, in case a pipeline deploys it after all. But it is no app to list or to change.
"""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from mergeops.apps.catalog.declarations import path_patterns
from mergeops.apps.catalog.folders import SHARED_FOLDERS
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.catalog.path_hints import variant_of
from mergeops.apps.catalog.renderings import Renderings
from mergeops.apps.catalog.structure import Role
from mergeops.apps.catalog.written_declarations import WrittenDeclarations
from mergeops.apps.facts import fact
from mergeops.apps.globs import glob
from mergeops.apps.kustomizations import FILE_NAMES, kustomization_in
from mergeops.apps.targets import Chain
from mergeops.apps.tree import Tree, ancestors

# A lone Application that is applied by hand is no sign that a repository's other apps need one.
MIN_HAND_APPLIED_PEERS = 2
BASES = ("base", "bases", "_base")

ADD_IT = "Add it to a kustomization, or to `apps` in the config."
COMMENTED_ENTRY = re.compile(rb"^ *#[ #]*- +([\w./-]+)", re.MULTILINE)
LITERAL_PATH = re.compile(rb"""^\s*(?:- )?path:\s*["']?([\w./-]+)["']?\s*$""", re.MULTILINE)


class Orphaned(NamedTuple):
    reason: str
    is_on_purpose: bool
    """It is commented out or switched off. One that is merely not listed may have been forgotten."""


@dataclass
class Orphans:
    reasons: dict[str, Orphaned] = field(default_factory=dict)
    """For each file of an orphan, why nothing deploys it."""
    homes: dict[str, Orphaned] = field(default_factory=dict)
    """The same, for just the file that each orphan is known by."""
    unexpanded: set[str] = field(default_factory=set)
    """Globs for the folders that an ApplicationSet may deploy."""

    def may_be_generated(self, root: TargetNode) -> bool:
        return bool(root.target.inferred_from) and any(_matcher(each)(root.folder or "") for each in self.unexpanded)


_matcher = lru_cache(maxsize=1024)(glob)


class OrphanSearch:
    def __init__(self, catalog: Renderings, written: WrittenDeclarations) -> None:
        self._catalog, self._tree, self._written = catalog, catalog.tree, written
        self.found = Orphans()
        self._noted: set[TargetNode] = set()
        self._listings: dict[str, list[TargetNode]] = {}
        self._switches: dict[tuple[str, str], str] = {}
        self._commented_out: dict[str, str] = {}

    @property
    def files(self) -> set[str]:
        return set(self.found.reasons)

    def note_deployed(self, node: TargetNode) -> None:
        if node in self._noted:
            return
        self._noted.add(node)
        inputs = self._catalog.deployed_inputs(node.target)
        if node.declaration and node.declaration.kind == "ApplicationSet":
            self.found.unexpanded.update(path_patterns(node.declaration))
        if node.declaration or node.children:
            for path in (path for path in inputs if path.endswith(FILE_NAMES)):
                if path == kustomization_in(self._tree, folder := posixpath.dirname(path)):
                    self._listings.setdefault(folder, []).append(node)
                    self._note_commented_out(path)
        templates, site = inputs & self._written.templates, _site_of(node)
        if templates and site and not self._catalog.rendered(node.target).error:
            for template in sorted(templates):
                for named in LITERAL_PATH.findall(self._tree.content(template)):
                    self._switches[posixpath.normpath(named.decode()), site] = template

    def _note_commented_out(self, listing: str) -> None:
        for entry in _commented_entries(self._tree, listing):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(listing), entry))
            self._commented_out[kustomization_in(self._tree, path) or path] = listing

    def set_aside(self, root: TargetNode, files: set[str]) -> bool:
        """Whether a root is an orphan. If so, its files and its descendants' are remembered as such."""
        reason = self._why_unlisted(root, files) or self._why_switched_off(root)
        if reason:
            self.found.homes[root.target.home] = reason
            self.found.reasons |= dict.fromkeys({root.target.home, *files}, reason)
        return bool(reason)

    def _why_unlisted(self, root: TargetNode, files: set[str]) -> Orphaned | None:
        """A kustomization that an owner deploys lists its peers, but not it."""
        home = root.target.home
        if home.endswith("/") or self.found.may_be_generated(root):
            return None
        if (listing := self._commented_out.get(home)) and listing not in files:
            return Orphaned(f"Nothing deploys it: {home} is commented out in {listing}.", True)
        for folder in ancestors(home):
            listing = kustomization_in(self._tree, folder)
            if not listing or listing in files:
                continue
            for owner in self._listings.get(folder, ()):
                if (owner.declaration or root.declaration) and self._has_peer(owner, folder, home):
                    reason = f"Nothing deploys it: {owner.target.app or listing} does not include {home}. {ADD_IT}"
                    return Orphaned(reason, False)
        return None

    def _has_peer(self, owner: TargetNode, folder: str, home: str) -> bool:
        inputs = self._catalog.deployed_inputs(owner.target)
        if posixpath.dirname(home) == folder:
            return any(posixpath.dirname(path) == folder for path in inputs & self._written.homes)
        if home in self._written.homes and any(_is_shaped_like(home, path) for path in inputs & self._written.homes):
            return True
        below = home.removeprefix(f"{folder}/").partition("/")[2]
        peers = (path.removeprefix(f"{folder}/").partition("/") for path in inputs if path.startswith(f"{folder}/"))
        return any(rest == below and first not in SHARED_FOLDERS for first, _, rest in peers)

    def _why_switched_off(self, root: TargetNode) -> Orphaned | None:
        """A chart of Applications has a template for its folder, which gives none in its environment."""
        site = _site_of(root) if root.target.inferred_from else None
        if template := self._switches.get((root.folder or "", site or "")):
            return Orphaned(f"Nothing deploys it: {template} gives no Application for {site}.", True)
        return None


@fact
def _commented_entries(tree: Tree, listing: str) -> list[str]:
    return [each.decode() for each in COMMENTED_ENTRY.findall(tree.content(listing))]


def _is_shaped_like(one: str, other: str) -> bool:
    """Such as `apps/media/plex/ks.yaml` and `apps/home/frigate/ks.yaml`."""
    return posixpath.basename(one) == posixpath.basename(other) and one.count("/") == other.count("/")


def _site_of(node: TargetNode) -> str | None:
    return variant_of(node.values_files[-1]) if node.values_files else None


def leftovers_among(nodes: Sequence[TargetNode], layout: Layout, orphans: Orphans) -> dict[Chain, str]:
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


def unused_bases(
    nodes: Sequence[TargetNode], layout: Layout, claimed_by: Callable[[TargetNode], set[str]]
) -> dict[Chain, str]:
    """A kustomization in a `base` folder that nothing includes, while targets elsewhere build on that folder."""
    in_bases = {node: base for node in nodes if (base := _base_around(node, layout))}
    others = (each for each in nodes if each not in in_bases) if in_bases else ()
    in_use = {folder for path in set[str]().union(*map(claimed_by, others)) for folder in ancestors(path)}
    return {
        node.target.key: f"Nothing deploys it: it lies in {base}, and no kustomization includes it. {ADD_IT}"
        for node, base in in_bases.items()
        if base in in_use
    }


def _base_around(node: TargetNode, layout: Layout) -> str | None:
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
