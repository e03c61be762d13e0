"""Every target of one commit, the files that feed each, and its rendering."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from mergeops.apps.catalog import configured, inferred
from mergeops.apps.catalog.argocd import argocd_targets
from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.catalog.flux import flux_targets
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.written import Written
from mergeops.apps.flux.objects import FluxObjects
from mergeops.apps.inputs import inputs_of, source_closure, wrapping_kustomization
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.renderer import render
from mergeops.apps.targets import HelmSource, KustomizeSource, Source, Target
from mergeops.apps.tree import Tree
from mergeops.core.caching import cached_property
from mergeops.repo.config import RepoConfig

# An app of apps of apps is three rounds.
MAX_ROUNDS = 6


class Catalog:
    """The config is given, not read from the tree, because a PR's own must not count."""

    def __init__(self, tree: Tree, config: RepoConfig, chart_hosts: Collection[str] = ()) -> None:
        self.tree, self.config, self.chart_hosts = tree, config, chart_hosts
        self.environments = config.environment_names()
        self.layout = Layout(tree)
        self._written = Written(self.layout)
        self._flux = FluxObjects(self.layout)
        self._inputs: dict[Source, set[str]] = {}
        self._rendered: dict[Target, Rendered] = {}

    def at(self, tree: Tree) -> "Catalog":
        return Catalog(tree, self.config, self.chart_hosts)

    @cached_property
    def declared_as_written(self) -> list[Target]:
        """A quick first answer, for which nothing is rendered or inferred."""
        return self._declared(self._written.deploying)

    @cached_property
    def targets(self) -> list[Target]:
        """A target may render to further declarations, so this goes on until none are new."""
        targets, generators = self._with_inferred(self.declared_as_written), list[Target]()
        for _ in range(MAX_ROUNDS):
            if (found := [each for each in targets if self._generates(each)]) == generators:
                break
            generators = found
            self.render_all(generators)
            targets = self._with_inferred(self._declared(self._with_generated(generators)))
        rest = (*inferred.terraform_targets(self.layout, self.environments), *inferred.workflow_targets(self.layout))
        return [configured.corrected(each, self.config.apps, self.environments) for each in (*targets, *rest)]

    @cached_property
    def claimed(self) -> set[str]:
        """Every file that some target is rendered from."""
        return {path for target in self.targets for path in self.inputs(target)}

    def inputs(self, target: Target) -> set[str]:
        """The files that it is rendered from."""
        for source in target.sources:
            if source not in self._inputs:
                self._inputs[source] = self._flux.with_release_inputs(inputs_of(self.tree, source), source)
        return set().union(*(self._inputs[source] for source in target.sources))

    def rendered(self, target: Target) -> Rendered:
        if target not in self._rendered:
            self._rendered[target] = render(self.tree, target, self.chart_hosts, self._flux)
        return self._rendered[target]

    def render_all(self, targets: Iterable[Target]) -> None:
        render_together([(self, target) for target in targets])

    def rendered_with(self, target: Target, edits: Mapping[str, bytes | None]) -> Rendered:
        """What the target would be after some edits."""
        edited = self.at(self.tree.edited(edits))
        if target.defined_by.isdisjoint(edits) and not any(path.endswith((".tf", ".tofu")) for path in edits):
            return edited.rendered(target)
        same = next((each for each in edited.targets if each.key == target.key), None)
        return edited.rendered(same) if same else Rendered(error=f"{target.label} would no longer be declared")

    def _declared(self, declarations: Sequence[Declaration]) -> list[Target]:
        declarations = [each for each in declarations if each.deploys]
        targets = [
            *argocd_targets(self.tree, declarations, self.environments),
            *flux_targets(self.tree, declarations, self._flux, self.environments),
        ]
        added = list(configured.added_targets(self.tree, self.config.apps))
        replaced = {(each.app, each.environment) for each in added}
        return added + [each for each in dict.fromkeys(targets) if (each.app, each.environment) not in replaced]

    def _with_inferred(self, declared: Sequence[Target]) -> list[Target]:
        targets = list(declared)
        claimed = {path for target in targets for path in self._deployed_inputs(target)}
        for infer in (inferred.kustomize_targets, inferred.helm_targets, inferred.manifest_targets):
            found = list(infer(self.layout, claimed, self.environments))
            claimed |= {path for target in found for path in self._deployed_inputs(target)}
            targets += found
        return targets

    def _deployed_inputs(self, target: Target) -> set[str]:
        return self.inputs(target).difference(*map(self._flux.borrowed_files, target.sources))

    def _generates(self, target: Target) -> bool:
        """Whether it holds declarations that only rendering reveals."""
        if self._written.declaring_files.isdisjoint(self.inputs(target)):
            return False
        return any(isinstance(each, HelmSource) or self._transforms(each) for each in target.sources)

    def _transforms(self, source: Source) -> bool:
        if not isinstance(source, KustomizeSource):
            return False
        wrapper = wrapping_kustomization(source)
        return bool(wrapper.keys() - {"resources", "namespace"}) or source_closure(self.tree, source).transforms

    def _with_generated(self, generators: Sequence[Target]) -> list[Declaration]:
        """What a generator renders replaces what is written in its files."""
        written, generated, consumed = self._written.deploying, [], set[str]()
        for target in (each for each in generators if not self.rendered(each).error):
            inputs = self.inputs(target)
            consumed |= inputs
            homes = {each.name: each.home for each in written if each.home in inputs}
            # A file that holds one declaration is no part of another; every other input may be.
            shared = (inputs - set(homes.values())) | target.defined_by
            template = min(inputs & self._written.declaring_files)
            for each in (each for each in self.rendered(target).resources if each.family == "kubernetes"):
                home = homes.get(each.name, template)
                generated.append(Declaration(each.body, home, frozenset({home, *shared})))
        return [*(each for each in written if each.home not in consumed), *generated]


def render_together(jobs: Sequence[tuple[Catalog, Target]]) -> None:
    """Renders in parallel, leaving each result with its catalog."""
    with ThreadPoolExecutor(min(8, (os.cpu_count() or 1) + 1)) as pool:
        list(pool.map(lambda job: job[0].rendered(job[1]), jobs))
