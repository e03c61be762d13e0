"""Finds the targets of one commit, and records all that this rests on, so that another commit can take them over."""

import hashlib
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

from mergeops.apps.catalog import configured
from mergeops.apps.catalog.graph import Graph
from mergeops.apps.catalog.inferred import Inference
from mergeops.apps.catalog.naming import Naming
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.catalog.orphans import Orphans, OrphanSearch
from mergeops.apps.catalog.owners import Owners
from mergeops.apps.catalog.path_hints import Places
from mergeops.apps.catalog.renderings import Renderings, SourceFiles
from mergeops.apps.catalog.written_declarations import WrittenDeclarations
from mergeops.apps.facts import Answer, Question, Reads, WatchedTree
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import Chain, Source, Target
from mergeops.core import results
from mergeops.repo.config import RepoConfig


@dataclass(frozen=True, eq=False)
class Discovery:
    """Several commits may share one, so nothing in it is ever changed."""

    nodes: list[TargetNode]
    targets: list[Target]
    orphans: Orphans
    source_files: Mapping[Source, SourceFiles]
    reads: Reads
    varying_owners: Mapping[tuple[Target, bool], bytes]
    """The owners whose rendering depends on more than their files, outermost first, each with a digest of it."""
    is_lasting: bool
    """False if it rests on something else that a later run may find otherwise, such as a cluster or a timeout."""

    def holds_for(self, catalog: Renderings, edited: Set[str]) -> bool:
        """Whether a commit in which some files are edited has just the same targets."""
        # One by one, since what an owner fetches may be trusted only because of the owner before it.
        return self.reads.hold_in(catalog.tree, edited) and all(
            _digest(catalog.render_once(owner, installs_remote=installs_remote)) == digest
            for (owner, installs_remote), digest in self.varying_owners.items()
        )


def discover(catalog: Renderings, known: Mapping[Question, Answer]) -> Discovery:
    """It starts from nothing that the catalog has worked out, or the reads behind that would be missed."""
    tree, transients = WatchedTree(catalog.tree, known), results.transients()
    watched = _WatchedRenderings(tree, catalog)
    written, places = WrittenDeclarations(watched.layout), Places(watched.layout.structure)
    orphans = OrphanSearch(watched, written)
    nodes = Graph(watched, Owners(watched, written), Inference(watched.layout, places), orphans, catalog.config).nodes
    targets = named_targets(nodes, places, catalog.config)
    is_lasting = watched.transients_of_owners.issuperset(range(transients, results.transients()))
    return Discovery(nodes, targets, orphans.found, watched.source_files, tree.reads(), watched.varying, is_lasting)


class _WatchedRenderings(Renderings):
    def __init__(self, tree: WatchedTree, catalog: Renderings) -> None:
        self._live = catalog.layout.live
        super().__init__(tree, catalog.config, catalog.fetcher, self._live_objects if self._live else None)
        self.by_content = catalog.by_content
        self.varying: dict[tuple[Target, bool], bytes] = {}
        self.transients_of_owners: set[int] = set()

    def render_once(self, target: Target, *, installs_remote: bool) -> Rendered:
        transients = results.transients()
        rendered = super().render_once(target, installs_remote=installs_remote)
        if rendered.may_vary and (target, installs_remote) not in self.varying:
            self.varying[target, installs_remote] = _digest(rendered)
        self.transients_of_owners.update(range(transients, results.transients()))
        return rendered

    def _live_objects(self, api_version: str, kind: str) -> list[dict[str, Any]]:
        assert self._live
        results.note_transient()
        return self._live(api_version, kind)


def _digest(owner: Rendered) -> bytes:
    """Of as much of a rendering as the graph looks at."""
    objects = [each.body for each in (*owner.resources, *owner.shadowed) if each.family == "kubernetes"]
    return hashlib.sha256(repr((objects, bool(owner.error), bool(owner.omissions))).encode()).digest()


def named_targets(nodes: Sequence[TargetNode], places: Places, config: RepoConfig) -> list[Target]:
    naming = Naming(nodes, places, config.layout)
    kept = [each for each in map(naming.named, nodes) if not configured.is_replaced(each, config.apps)]
    return list(_with_repeats_marked(configured.corrected(kept, config.apps, places.structure.environments)))


def _with_repeats_marked(targets: Iterable[Target]) -> Iterator[Target]:
    first: dict[Hashable, Chain] = {}
    for target in targets:
        if (owner := target.controller) and owner.generated_by and owner.destination:
            alike = (replace(target, controller=replace(owner, namespace=None)), owner.pruning, owner.cascades)
            if (key := first.setdefault(alike, target.key)) != target.key:
                yield replace(target, repeats=key)
                continue
        yield target
