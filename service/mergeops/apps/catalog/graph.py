"""The graph of who deploys what: finds its roots, follows them, and adds what nothing declares.

Git does not say what was applied by hand. So a root is a declaration, a kustomization or a chart that no other
deploys. Once the roots have been followed, what is left over is either a target that a pipeline deploys, or an
orphan that its owner has let go of.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from mergeops.apps.catalog.finder import finders_by_files
from mergeops.apps.catalog.inferred import Inference
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.catalog.orphans import Orphaned, OrphanSearch
from mergeops.apps.catalog.owners import Owners, mark_collisions
from mergeops.apps.catalog.renderings import Renderings
from mergeops.repo.config import RepoConfig


class Graph:
    def __init__(
        self, catalog: Renderings, owners: Owners, inference: Inference, orphans: OrphanSearch, config: RepoConfig
    ) -> None:
        self._catalog, self._owners, self._inference, self._orphans = catalog, owners, inference, orphans
        self.nodes: list[TargetNode] = []
        """Owners come before what they deploy."""
        self._claimed: set[str] = set()
        self._deployed: set[str] = set()

        added = mark_collisions(owners.listed_nodes(config))
        owners.follow(added)
        self._add(added)
        self._claimed.update(*(each.target.defined_by for each in added))
        for finder in finders_by_files(catalog.layout):
            unused = ((path, reason) for path, reason in finder.switched_off().items() if path not in self._claimed)
            orphans.found.reasons |= {path: Orphaned(reason, is_on_purpose=True) for path, reason in unused}
        self._add_roots()
        for infer in (inference.kustomizations, inference.charts, inference.manifests):
            self._add([each for each in infer(self._claimed | orphans.files) if not self._is_orphan(each)])
        self._add(inference.included_environments(self.nodes))
        for finder in finders_by_files(catalog.layout):
            self._add(finder.inferred(self.nodes))

    def _add(self, roots: Iterable[TargetNode]) -> None:
        for node in (node for root in roots for node in root.walk()):
            self.nodes.append(node)
            self._claimed |= self._catalog.deployed_inputs(node.target)
            self._deployed |= self._owners.deployed_files(node)
            self._orphans.note_deployed(node)

    def _add_roots(self) -> None:
        """In rounds, since a root's rendering may point elsewhere than what is written, and so free another root."""
        written = [each for each in self._owners.written_nodes() if each.target.sources]
        tried: set[tuple[str, ...]] = set()
        while True:
            candidates = [each for each in written if each.target.key[0] not in self._deployed]
            candidates += self._inferred_owners()
            candidates = [each for each in candidates if each.target.key not in tried]
            if not candidates:
                return
            # The first pass goes by files alone, and saves rendering most of them.
            likely = _outermost(candidates, self._owners.deployed_files)
            likely = [self._owners.as_it_deploys_itself(replace(each, children=[])) for each in likely]
            self._owners.follow(likely)
            roots = _outermost(likely, self._reach)
            tried |= {each.target.key for each in roots}
            for root in roots:
                for node in root.walk():
                    self._orphans.note_deployed(node)
            self._add([self._without_bootstrap(each) for each in roots if not self._is_orphan(each)])

    def _inferred_owners(self) -> list[TargetNode]:
        claimed = self._claimed | self._orphans.files
        kustomizations = self._inference.kustomizations(claimed)
        claimed = claimed.union(*(self._catalog.deployed_inputs(each.target) for each in kustomizations))
        return list(filter(self._owners.may_declare, (*kustomizations, *self._inference.charts(claimed))))

    def _reach(self, root: TargetNode) -> set[str]:
        return set().union(*map(self._owners.deployed_files, root.walk()))

    def _without_bootstrap(self, root: TargetNode) -> TargetNode:
        """A chart that declares an Application of itself is installed by hand once, and is that Application's after."""
        manager = next((each for each in root.children if root.target.home in self._reach(each)), None)
        if not root.target.inferred_from or not manager:
            return root
        manager.children = []
        self._owners.follow([manager])
        return manager

    def _is_orphan(self, root: TargetNode) -> bool:
        return self._orphans.set_aside(root, self._reach(root))


def _outermost(candidates: Sequence[TargetNode], reach: Callable[[TargetNode], set[str]]) -> list[TargetNode]:
    """Those that no other deploys. Of several that deploy one another, the first."""
    by_origin: dict[str, list[int]] = {}
    for index, candidate in enumerate(candidates):
        by_origin.setdefault(candidate.target.inferred_from or candidate.target.key[0], []).append(index)
    edges = [[other for path in reach(each) & by_origin.keys() for other in by_origin[path]] for each in candidates]
    reached = [_reachable(index, edges) for index in range(len(candidates))]
    inner = set()
    for index, others in enumerate(reached):
        inner |= {other for other in others if index not in reached[other] or index < other}
    return [each for index, each in enumerate(candidates) if index not in inner]


def _reachable(start: int, edges: list[list[int]]) -> set[int]:
    found, pending = set[int](), [start]
    while pending:
        new = set(edges[pending.pop()]) - found
        found |= new
        pending += new
    return found
