"""Every target of one commit, the files that feed each, and its rendering.

Nothing is worked out until it is asked for. A source's inputs and its rendering are kept under the content of those
inputs. Catalogs that are made from one another share them, so a base and a head do what they have in common once.
"""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from mergeops.apps.catalog import configured
from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.catalog.graph import Graph
from mergeops.apps.catalog.inferred import Inference
from mergeops.apps.catalog.layout import Layout, LiveObjects
from mergeops.apps.catalog.naming import Naming
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.catalog.orphans import Orphans, leftovers_among, unused_bases
from mergeops.apps.catalog.other_tools import OtherTools
from mergeops.apps.catalog.owners import Owners
from mergeops.apps.catalog.path_hints import Places
from mergeops.apps.catalog.structure import Structure
from mergeops.apps.catalog.written_declarations import WrittenDeclarations
from mergeops.apps.display import secrets_in_values
from mergeops.apps.inputs import KnownInputs, submodules_read_by
from mergeops.apps.render.remote_files import GITMODULES
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.renderer import installers_for, render
from mergeops.apps.targets import Chain, Source, Target
from mergeops.apps.tree import Tree
from mergeops.core.caching import cached_property
from mergeops.remote.fetcher import OFFLINE, Fetcher
from mergeops.repo.config import RepoConfig
from mergeops.repo.objects import MISSING


class Catalog:
    """The config is given, not read from the tree, because a PR's own must not count."""

    def __init__(
        self,
        tree: Tree,
        config: RepoConfig,
        fetcher: Fetcher = OFFLINE,
        schema_catalog: str | None = None,
        live: LiveObjects | None = None,
    ) -> None:
        self.tree, self.config, self.fetcher = tree, config, fetcher
        self.schema_catalog = schema_catalog
        self.environments = config.environment_names()
        self.layout = Layout(tree, Structure(tree, self.environments), config, live)
        self.places, self.tools = Places(self.layout.structure), OtherTools(self.layout)
        self._written = WrittenDeclarations(self.layout)
        self._inputs: dict[Source, set[str]] = {}
        self._borrowed: dict[Source, set[str]] = {}
        self._deployed: dict[tuple[Source, ...], set[str]] = {}
        self._known_inputs = KnownInputs()
        self._rendered: dict[Target, Rendered] = {}
        self._by_content: dict[Hashable, Rendered] = {}

    def at(self, tree: Tree) -> "Catalog":
        other = Catalog(tree, self.config, self.fetcher, self.schema_catalog, self.layout.live)
        other._by_content, other._known_inputs = self._by_content, self._known_inputs
        return other

    @property
    def is_trusted_branch(self) -> bool:
        """Whether the sources that it renders from are trusted in other commits for that reason."""
        return self.tree.is_as_committed and self.fetcher.learns_from(self.tree.snapshot.commit)

    @cached_property
    def declared_as_written(self) -> list[Target]:
        """A quick first answer, for which nothing is rendered or inferred."""
        owners = Owners(self, self._written)
        return self._named([*owners.listed_nodes(self.config), *owners.written_nodes()])

    @cached_property
    def targets(self) -> list[Target]:
        """Owners come before what they deploy."""
        return self._named(self.nodes)

    @cached_property
    def by_key(self) -> dict[Chain, Target]:
        found = {target.key: target for target in self.targets}
        assert len(found) == len(self.targets), "two targets have the same chain of owners"
        return found

    @property
    def nodes(self) -> list[TargetNode]:
        return self._graph[0].nodes

    @property
    def orphans(self) -> Orphans:
        """What looks like an app but is not deployed."""
        return self._graph[1]

    @cached_property
    def claimed(self) -> set[str]:
        """Every file that some target is rendered from."""
        return {path for target in self.targets for path in self.inputs(target)}

    @cached_property
    def leftovers(self) -> dict[Chain, str]:
        """The targets whose folder seems to have lost its owner, each with the reason. The config may vouch for one."""
        named = {each.name for each in self.config.apps}
        found = leftovers_among(self.nodes, self.layout, self.orphans)
        found |= unused_bases(self.nodes, self.layout, lambda node: self.inputs(node.target))
        return {
            key: reason for key, reason in found.items() if key in self.by_key and self.by_key[key].app not in named
        }

    def wrapping_tool(self, target: Target) -> str | None:
        """The name of a tool that mergeops cannot run, and that may be what really deploys a target."""
        node = self._nodes_by_key.get(target.key)
        return self.tools.wrapping(node) if node and target.inferred_from and target.delivery == "external" else None

    def declaration_of(self, target: Target) -> Declaration | None:
        """Its Application or Flux Kustomization, as its owners render it."""
        node = self._nodes_by_key.get(target.key)
        return node.declaration if node else None

    def unfollowed(self, owner: Target) -> list[TargetNode]:
        """What the fetched files of a target declare. The graph leaves that out, or every review would fetch them."""
        rendered = self.rendered(owner)
        objects = [each.body for each in rendered.resources if each.family == "kubernetes" and rendered.fetched]
        files, declaration = frozenset(self.inputs(owner) | owner.defined_by), self.declaration_of(owner)
        found = [
            each for body in objects if (each := Declaration(body, owner.home, files, objects, declaration)).deploys
        ]
        followed = [(each.declaration.generated_by or each.declaration).body for each in self.nodes if each.declaration]
        return self._owners.nodes([each for each in found if each.body not in followed], TargetNode(owner))

    def owners_of(self, target: Target) -> list[Target]:
        """The target that deploys its declaration, then that one's, and so on."""
        parent = self.by_key.get(target.parent) if target.parent else None
        return [parent, *self.owners_of(parent)] if parent else []

    def inputs(self, target: Target) -> set[str]:
        """The files that it is rendered from, and those that it would be if they existed."""
        for source in target.sources:
            if source not in self._inputs:
                own = self._known_inputs.of(self.tree, source)
                further = [each.inputs(source, own) for each in installers_for(self.layout, source, own)]
                self._borrowed[source] = {path for _, borrowed in further for path in borrowed}
                files = own.union(self._borrowed[source], *(deployed for deployed, _ in further))
                submodules = submodules_read_by(self.tree, source, files)
                self._inputs[source] = files | submodules | ({GITMODULES} if submodules else set())
        return set().union(*(self._inputs[source] for source in target.sources))

    def existing_inputs(self, target: Target) -> set[str]:
        return {path for path in self.inputs(target) if path in self.tree.files}

    def deployed_inputs(self, target: Target) -> set[str]:
        """Its inputs, without the manifests that it only refers to, such as another target's HelmRepository."""
        if (found := self._deployed.get(target.sources)) is None:
            found = self.inputs(target).difference(*(self._borrowed[each] for each in target.sources))
            self._deployed[target.sources] = found
        return set(found)

    def rendered(self, target: Target) -> Rendered:
        if target not in self._rendered:
            rendered = self._render_once(target)
            self._rendered[target] = replace(rendered, error=target.conflict) if target.conflict else rendered
        return self._rendered[target]

    def secrets_in_values(self, targets: Sequence[Target]) -> set[str]:
        """Those in the values files of their charts, here or fetched."""
        return set(secrets_in_values(self.tree, targets)).union(*(self.rendered(each).secrets for each in targets))

    def render_all(self, targets: Iterable[Target]) -> None:
        render_together([(self, target) for target in targets])

    def rendered_as_owner(self, target: Target) -> Rendered:
        """Enough to tell what it declares. The charts of its HelmReleases are not downloaded for that."""
        if not self.fetcher.is_on or target.conflict:
            return self.rendered(target)
        return self._render_once(target, installs_remote=False)

    def render_owners(self, targets: Iterable[Target]) -> None:
        with _threads() as pool:
            list(pool.map(self.rendered_as_owner, targets))

    def rendered_with(self, target: Target, edits: Mapping[str, bytes | None]) -> Rendered:
        """What the target would be after some edits."""
        edited = self.at(self.tree.edited(edits))
        if target.defined_by.isdisjoint(edits) and not any(path.endswith((".tf", ".tofu")) for path in edits):
            return edited.rendered(target)
        same = edited.by_key.get(target.key)
        same = same.at_pin if same and target.is_at_pin else same
        return edited.rendered(same) if same else Rendered(error=f"{target.label} would no longer be declared")

    def _render_once(self, target: Target, *, installs_remote: bool = True) -> Rendered:
        inputs = self.inputs(target)
        content = frozenset((path, self.tree.files.get(path) or self.tree.submodules.get(path)) for path in inputs)
        key = (target.sources, target.namespace, content, installs_remote)
        if key not in self._by_content:
            fetcher = self.fetcher.vouching() if self.is_trusted_branch else self.fetcher
            rendered = render(self.layout, target, fetcher, installs_remote=installs_remote)
            rendered.lacks_content = any(self.tree.files[path].size == MISSING for path in self.existing_inputs(target))
            self._by_content[key] = rendered
        return self._by_content[key]

    @cached_property
    def _nodes_by_key(self) -> dict[Chain, TargetNode]:
        return {each.target.key: each for each in self.nodes}

    @cached_property
    def _owners(self) -> Owners:
        return Owners(self, self._written)

    @cached_property
    def _graph(self) -> tuple[Graph, Orphans]:
        orphans = Orphans(self, self._written)
        inference = Inference(self.layout, self.places)
        return Graph(self, self._owners, inference, orphans, self.config), orphans

    def _named(self, nodes: Sequence[TargetNode]) -> list[Target]:
        naming = Naming(nodes, self.places, self.config.layout)
        apps = self.config.apps
        kept = [each for each in map(naming.named, nodes) if not configured.is_replaced(each, apps)]
        return list(_with_repeats_marked(configured.corrected(kept, apps, self.environments)))


def _with_repeats_marked(targets: Iterable[Target]) -> Iterator[Target]:
    first: dict[Hashable, Chain] = {}
    for target in targets:
        if (owner := target.controller) and owner.generated_by and owner.destination:
            alike = (replace(target, controller=replace(owner, namespace=None)), owner.pruning, owner.cascades)
            if (key := first.setdefault(alike, target.key)) != target.key:
                yield replace(target, repeats=key)
                continue
        yield target


def render_together(jobs: Sequence[tuple[Catalog, Target]]) -> None:
    """Renders in parallel, leaving each result with its catalog."""
    with _threads() as pool:
        # The others may depend on the trust that the default branch gives.
        for batch in ([job for job in jobs if job[0].is_trusted_branch], jobs):
            list(pool.map(lambda job: job[0].rendered(job[1]), batch))


def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(8, (os.cpu_count() or 1) + 1))
