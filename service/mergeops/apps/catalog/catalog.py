"""Every target of one commit, the files that feed each, and its rendering.

Nothing is worked out until it is asked for. Catalogs that are made from one another share their renderings, and their
targets too where an edit leaves those alone. So a base and a head do what they have in common once.
"""

from collections.abc import Generator, Iterable, Mapping, Sequence

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.catalog.discoveries import Discoveries
from mergeops.apps.catalog.discovery import Discovery, named_targets
from mergeops.apps.catalog.layout import LiveObjects
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.catalog.orphans import Orphans, leftovers_among, unused_bases
from mergeops.apps.catalog.other_tools import OtherTools
from mergeops.apps.catalog.owners import Owners
from mergeops.apps.catalog.path_hints import Places
from mergeops.apps.catalog.renderings import Renderings
from mergeops.apps.catalog.written_declarations import WrittenDeclarations
from mergeops.apps.display import secrets_in_values
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.threads import rendering_threads
from mergeops.apps.targets import Chain, Target
from mergeops.apps.tree import Tree
from mergeops.core.caching import cached_property
from mergeops.remote.fetcher import OFFLINE, Fetcher
from mergeops.repo.config import RepoConfig


class Catalog(Renderings):
    """The config is given, not read from the tree, because a PR's own must not count."""

    def __init__(
        self,
        tree: Tree,
        config: RepoConfig,
        fetcher: Fetcher = OFFLINE,
        schema_catalog: str | None = None,
        live: LiveObjects | None = None,
    ) -> None:
        super().__init__(tree, config, fetcher, live)
        self.schema_catalog = schema_catalog
        self.places, self.tools = Places(self.layout.structure), OtherTools(self.layout)
        self._written = WrittenDeclarations(self.layout)
        self._discoveries = Discoveries()

    def at(self, tree: Tree) -> "Catalog":
        other = Catalog(tree, self.config, self.fetcher, self.schema_catalog, self.layout.live)
        other.by_content, other._discoveries = self.by_content, self._discoveries
        return other

    @cached_property
    def declared_as_written(self) -> list[Target]:
        """A quick first answer, for which nothing is rendered or inferred."""
        owners = Owners(self, self._written)
        return named_targets([*owners.listed_nodes(self.config), *owners.written_nodes()], self.places, self.config)

    @property
    def targets(self) -> list[Target]:
        """Owners come before what they deploy."""
        return self._discovery.targets

    @cached_property
    def by_key(self) -> dict[Chain, Target]:
        found = {target.key: target for target in self.targets}
        assert len(found) == len(self.targets), "two targets have the same chain of owners"
        return found

    @property
    def nodes(self) -> list[TargetNode]:
        return self._discovery.nodes

    @property
    def orphans(self) -> Orphans:
        """What looks like an app but is not deployed."""
        return self._discovery.orphans

    @cached_property
    def claimed(self) -> set[str]:
        """Every file that some target is rendered from."""
        return set().union(*map(self.inputs, self.targets))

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
        new = [each for each in found if each.body not in followed]
        return self._owners.nodes(new, TargetNode(owner)) if new else []

    def owners_of(self, target: Target) -> list[Target]:
        """The target that deploys its declaration, then that one's, and so on."""
        parent = self.by_key.get(target.parent) if target.parent else None
        return [parent, *self.owners_of(parent)] if parent else []

    def secrets_in_values(self, targets: Sequence[Target]) -> set[str]:
        """Those in the values files of their charts, here or fetched."""
        return set(secrets_in_values(self.tree, targets)).union(*(self.rendered(each).secrets for each in targets))

    def render_all(self, targets: Iterable[Target]) -> None:
        render_together([(self, target) for target in targets])

    def rendered_with(self, target: Target, edits: Mapping[str, bytes | None]) -> Rendered:
        """What the target would be after some edits."""
        edited = self.at(self.tree.edited(edits))
        if target.defined_by.isdisjoint(edits) and not any(path.endswith((".tf", ".tofu")) for path in edits):
            return edited.rendered(target)
        same = edited.by_key.get(target.key)
        same = same.at_pin if same and target.is_at_pin else same
        return edited.rendered(same) if same else Rendered(error=f"{target.label} would no longer be declared")

    @cached_property
    def _nodes_by_key(self) -> dict[Chain, TargetNode]:
        return {each.target.key: each for each in self.nodes}

    @cached_property
    def _owners(self) -> Owners:
        owners = Owners(self, self._written)
        owners.learn_from([each.declaration for each in self.nodes if each.declaration])
        return owners

    @cached_property
    def _discovery(self) -> Discovery:
        discovery = self._discoveries.of(self)
        self.source_files.update(discovery.source_files)
        return discovery


def render_together(jobs: Sequence[tuple[Catalog, Target]]) -> None:
    """Renders in parallel, leaving each result with its catalog."""
    list(as_rendered(jobs))


def as_rendered(jobs: Sequence[tuple[Catalog, Target]]) -> Generator[Rendered, None, None]:
    """Gives the renderings in the order of the jobs, while the later ones are still being made."""
    with rendering_threads() as pool:
        # The others may depend on the trust that the default branch gives.
        list(pool.map(lambda job: job[0].rendered(job[1]), (job for job in jobs if job[0].is_trusted_branch)))
        yield from pool.map(lambda job: job[0].rendered(job[1]), jobs)
