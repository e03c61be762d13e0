"""A target for each release that a helmfile installs in each of its environments, and one for each part that fails."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from mergeops.apps.catalog.finder import Finder
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.catalog.path_hints import Places
from mergeops.apps.render.rendered import SHAPE_ERRORS, fingerprint_of, shape_problem
from mergeops.apps.targets import OpaqueSource, Source, Target
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.helmfile.naming import implied_cluster, implied_environment
from mergeops.integrations.helmfile.release.chart import Repositories, chart_of
from mergeops.integrations.helmfile.release.source import source_of
from mergeops.integrations.helmfile.roots import Root, load_roots
from mergeops.integrations.helmfile.state.environment import DEFAULT
from mergeops.integrations.helmfile.state.files import MissingFileError
from mergeops.integrations.helmfile.state.loader import State
from mergeops.integrations.helmfile.state.releases import Release, is_installed, releases_of
from mergeops.integrations.helmfile.templates.evaluator import Templates, each_of
from mergeops.integrations.helmfile.templates.stand_ins import shown
from mergeops.integrations.helmfile.unrendered import unrendered, unrendered_helmfile

WHOLE_HELMFILE = "helmfile"
"""The app of a target that stands for more than one release."""


class HelmfileFinder(Finder):
    def declared(self) -> list[TargetNode]:
        # The graph changes the nodes that it is given.
        return [TargetNode(each.target, each.folder) for each in self._found[0]]

    def switched_off(self) -> Mapping[str, str]:
        return {
            path: f"Nothing deploys it: {release.state.path} installs {shown(release.text('name'))} in no environment."
            for release in self._found[1]
            for path in _files_of(release)
        }

    @cached_property
    def _found(self) -> tuple[list[TargetNode], list[Release]]:
        """The nodes, and the releases that are not installed."""
        templates, places = Templates(self.tree), Places(self.layout.structure)
        roots = load_roots(self.layout, templates)
        runs = [Run(places, root, name, {}) for root in roots for name in root.environments]
        found = templates.settled(lambda: each_of(runs, Run.nodes))
        uninstalled = (each for run in runs for releases in run.uninstalled.values() for each in releases)
        return [node for nodes in found for node in nodes], list(uninstalled)


@dataclass
class Run:
    """What `helmfile --file ROOT --environment NAME sync` would install."""

    places: Places
    root: Root
    environment: str
    uninstalled: dict[int, list[Release]]
    """By the id of their state."""

    def nodes(self) -> list[TargetNode]:
        top = self.root.environments[self.environment]
        nodes = self._below(top)
        # Many helmfiles declare `default` with no values beside their real environments, and fail with it.
        has_values = any(dig(each.fields, "environments", DEFAULT, "values") for each in top.walk())
        if self.environment == DEFAULT and len(self.root.environments) > 1 and not has_values:
            failing = [each for each in nodes if _is_rejected(each)]
            is_unusable = any(each.target.app == WHOLE_HELMFILE for each in failing)
            return [] if is_unusable else [each for each in nodes if each not in failing]
        return nodes

    def _below(self, state: State) -> list[TargetNode]:
        if state.is_skipped:
            return []
        if state.error:
            return [self._failed(state, state.error)]
        own, *nested = each_of([state, *state.nested], lambda each: (self._own if each is state else self._below)(each))
        found = [node for nodes in (own, *nested) for node in nodes]
        # A variable may switch on releases that are not seen here, and hooks run with or without releases.
        hidden = [each.fingerprint for each in state.files.trail.unknowns if each.hides]
        hooks = state.fields.get("hooks")
        if (hooks and not own) or (hidden and not found):
            reason = f"{state.path} has hooks, or parts that a variable switches on. Read the change yourself."
            source = OpaqueSource(reason, digest=fingerprint_of(hidden, hooks))
            found.append(TargetNode(self._target(state, f"{state.path} itself", (source,))))
        return found

    def _own(self, state: State) -> list[TargetNode]:
        try:
            releases = releases_of(state)
            self.uninstalled[id(state)] = [each for each in releases if not is_installed(each)]
            return each_of(filter(is_installed, releases), self._release)
        except InputError as error:
            return [self._failed(state, error)]
        except SHAPE_ERRORS as error:
            return [self._failed(state, InputError(f"In {state.path}, {shape_problem(error)}."))]

    def _release(self, release: Release) -> TargetNode:
        folder = None
        try:
            chart = chart_of(release, self._repositories)
            folder = chart if isinstance(chart, str) else None
            source: Source = source_of(release, chart)
        except InputError as error:
            source = replace(unrendered(error, release.files, release.fields), folder=folder)
        name, namespace = shown(release.text("name")), shown(release.text("namespace"))
        target = self._target(release.state, f"{namespace}/{name}", (source,), shown(release.kube_context))
        files = frozenset(release.files.trail.files)
        because = f"The app is named after its release. {target.named_because}"
        return TargetNode(
            replace(target, app=name, namespace=namespace or None, defined_by=files, named_because=because), folder
        )

    @cached_property
    def _repositories(self) -> Repositories:
        """Helmfile adds those of every helmfile to Helm's one list."""
        states = reversed(self.root.environments[self.environment].walk())
        lists = (each.fields.get("repositories") for each in states if not each.error)
        return {str(each.get("name")).strip(): each for entries in lists for each in entries or ()}

    def _failed(self, state: State, error: InputError) -> TargetNode:
        sources = unrendered_helmfile(state, error)
        if self._is_out_of_use(state, error):
            sources = (replace(sources[0], folder=None, digest=""),)
        name = " ".join(filter(None, (state.path, dig(state.unread_entry, "path"))))
        return TargetNode(self._target(state, name, sources))

    def _is_out_of_use(self, state: State, error: InputError) -> bool:
        """An environment such as `scratch`, whose values are not in git, while those of others are."""
        others = (
            each for name, top in self.root.environments.items() if name != self.environment for each in top.walk()
        )
        loads_elsewhere = any(each.path == state.path and not each.error and not each.is_skipped for each in others)
        is_production = self.places.structure.environments.says_production(self.environment)
        return isinstance(error, MissingFileError) and loads_elsewhere and not is_production

    def _target(self, state: State, name: str, sources: tuple[Source, ...], kube_context: str = "") -> Target:
        environment, reason = self.environment, f"{self.root.path} declares the environment."
        if environment == DEFAULT:
            environment, reason = implied_environment(self.places, self.root.path, kube_context)
        cluster = kube_context or implied_cluster(self.root.path)
        return Target(
            WHOLE_HELMFILE,
            environment,
            sources,
            cluster=None if cluster == environment else cluster,
            key=(self.root.path, f"{name} in {self.environment} {kube_context}".strip()),
            home=state.path,
            defined_by=frozenset(state.files.trail.files),
            named_because=reason,
        )


def _is_rejected(node: TargetNode) -> bool:
    return any(isinstance(each, OpaqueSource) and each.is_rejected for each in node.target.sources)


def _files_of(release: Release) -> Iterator[str]:
    """Its values files, and its chart if that is a folder below the repository's root."""
    tree, lists = release.files.tree, (release.fields.get(key) or () for key in ("values", "secrets"))
    for written in (release.text("chart"), *(each for entries in lists for each in entries)):
        with suppress(InputError):
            if isinstance(written, str) and (path := release.files.path_of(written)):
                yield from [path] if path in tree.files else tree.under(path)
