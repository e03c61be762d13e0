"""What all the Flux objects of one commit share: the objects that are written out, and the repository itself.

What a target's HelmReleases will need from other folders is read from its files before anything is rendered. A
rendering may use only what is foreseen here. Whatever this misses is therefore a gap, never a stale result.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.documents import load
from mergeops.apps.facts import fact
from mergeops.apps.inputs import inputs_of
from mergeops.apps.render.remote_files import submodules_at
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.renderer import Installer
from mergeops.apps.targets import HelmSource, KustomizeSource, ManifestSource, Source, Target
from mergeops.apps.tree import Tree, from_root
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, ResourceIdentity, dig, items_at, leaves
from mergeops.integrations.flux.render.artifacts import Repository
from mergeops.integrations.flux.render.install import render_release
from mergeops.integrations.flux.render.lookup import Lookup, Siblings, nearest, unambiguous
from mergeops.integrations.flux.render.referents import DATA_KINDS, SOURCE_KINDS, Referent
from mergeops.integrations.flux.render.releases import HelmRelease, releases_among
from mergeops.integrations.flux.render.source import FetchedFluxSource, FluxSource, ReleaseInputs
from mergeops.integrations.flux.render.substitution import Expansion, Variables
from mergeops.integrations.flux.render.written_objects import WrittenObjects, describe_repository
from mergeops.remote.fetcher import Fetcher

RELEASE_KINDS = ("HelmRelease", "HelmChart")
REFERRED_KINDS = SOURCE_KINDS | DATA_KINDS
REFERENCE_KEYS = frozenset({"sourceRef", "chartRef", "valuesFrom", "value"})

MAX_RELEASE_DEPTH = 3
CHART_SOURCES = ("HelmRepository", "OCIRepository", "HelmChart")


class Reference(NamedTuple):
    kind: str
    name: str
    namespace: str | None


class Mentions(NamedTuple):
    """What some HelmReleases and HelmCharts name, as it is written."""

    references: tuple[Reference, ...]
    paths: frozenset[str]
    has_objects: bool
    has_patches: bool


@fact
def mentions_in(tree: Tree, paths: frozenset[str], overrides: str) -> Mentions:
    return _mentions(_release_documents(tree, paths, overrides))


def _mentions(documents: list[Any]) -> Mentions:
    references = (
        Reference(each["kind"], str(each.get("name")), str(each.get("namespace") or ""))
        for document in documents
        for each in _references_in(document)
    )
    paths = frozenset(each for document in documents for each in _paths_in(document))
    shapes = set(map(type, documents))
    return Mentions(tuple(references), paths, dict in shapes, list in shapes)


def _release_documents(tree: Tree, paths: Iterable[str], overrides: str) -> list[Any]:
    """The HelmReleases and HelmCharts in some files, and the patches that may apply to one."""
    files = sorted(path for path in paths if path in tree.files and path.endswith((".yaml", ".yml", ".json")))
    tree.preload(files)
    documents: list[Any] = [json.loads(overrides)]
    for path in files:
        with suppress(InputError):
            content = tree.content(path)
            if b"HelmRelease" in content or b"HelmChart" in content or b"/spec/" in content:
                documents += load(tree.text(path))
    for patch in [dig(entry, "patch") for each in documents for _, entry in items_at(each, "patches")]:
        with suppress(InputError):
            documents += load(patch) if isinstance(patch, str) else ()
    return [each for each in documents if isinstance(each, list) or dig(each, "kind") in RELEASE_KINDS]


def foresee(
    tree: Tree,
    mentions: Mentions,
    variables: Variables | None,
    look_up: Callable[[Reference], list[Referent]],
    repository: Repository,
) -> ReleaseInputs:
    def substituted(text: object) -> str:
        with suppress(InputError):
            return Expansion(str(text), variables).text if variables else str(text)
        return str(text)

    def referents_of(holders: Mentions) -> list[Referent]:
        references = (
            Reference(kind, substituted(name), substituted(namespace) or None)
            for kind, name, namespace in holders.references
        )
        return [referent for reference in dict.fromkeys(references) for referent in look_up(reference)]

    referents = referents_of(mentions)
    charts = _mentions([{"spec": each.spec} for each in referents if each.kind == "HelmChart"])
    referents += referents_of(charts)
    included = (
        entry for each in referents if each.kind == "GitRepository" for _, entry in items_at(each.spec, "include")
    )
    referents += referents_of(
        _mentions(
            [{"sourceRef": {"kind": "GitRepository", "name": dig(each, "repository", "name")}} for each in included]
        )
    )
    named = {from_root(substituted(each)) for each in mentions.paths | charts.paths}
    paths = {path for path in named if path in tree.files or from_root(f"{path}/Chart.yaml") in tree.files}
    paths |= {path for path in named if submodules_at(tree, path)}
    is_needed = mentions.has_objects or mentions.has_patches
    return ReleaseInputs(tuple(dict.fromkeys(referents)), frozenset(paths), repository if is_needed else Repository())


def chart_inputs(tree: Tree, inputs: ReleaseInputs) -> set[str]:
    files = inputs.chart_paths & tree.files.keys()
    charts = (inputs_of(tree, HelmSource(folder, "")) for folder in inputs.chart_paths - files)
    return set(files).union(*charts, *(submodules_at(tree, each, is_whole=True) for each in inputs.chart_paths))


def _references_in(value: Any, key: str = "") -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _references_in(item, key)
    elif isinstance(value, dict):
        if key in REFERENCE_KEYS and str(value.get("kind")) in REFERRED_KINDS:
            yield value
        for name in sorted(value.keys() - {"values"}):
            yield from _references_in(value[name], name)


def _paths_in(document: Any) -> Iterator[str]:
    """What may name a chart or a values file. In a JSON patch, the field is named beside the value."""
    if isinstance(document, list):
        operations = (each for each in document if str(dig(each, "path")).startswith("/spec/chart"))
        holders = [dig(each, "value") for each in operations]
    else:
        spec = dig(document, "spec", "chart", "spec") or dig(document, "spec")
        is_in_git = dig(spec, "sourceRef", "kind") != "HelmRepository"
        holders = [dig(spec, "chart"), dig(spec, "valuesFiles")] if is_in_git else []
    return (value for _, value in leaves(holders) if isinstance(value, str))


class FluxObjects(Installer):
    def __init__(self, layout: Layout) -> None:
        self._layout, self._tree = layout, layout.tree
        self.written = WrittenObjects(layout)

    @cached_property
    def repository(self) -> Repository:
        return describe_repository(self._tree, self.written)

    def lookup_for(self, kustomization: Declaration) -> Lookup:
        return Lookup(kustomization, self.written, self._siblings)

    def inputs(self, source: Source, files: frozenset[str]) -> tuple[set[str], set[str]]:
        """The charts in git that its HelmReleases install, and the manifests that only say where a chart is."""
        foreseen, holders = self._foreseen(source, files)
        return chart_inputs(self._tree, foreseen), holders

    def install(self, target: Target, rendered: Rendered, fetcher: Fetcher) -> None:
        """A chart may hold further HelmReleases, so this goes on until none are new."""
        installed: set[ResourceIdentity] = set()
        for depth in range(MAX_RELEASE_DEPTH + 1):
            releases = self.releases(target, rendered.resources)
            if not (new := [each for each in releases if each.resource.identity not in installed]):
                return
            if depth == MAX_RELEASE_DEPTH:
                raise InputError(f"Its HelmReleases install one another more than {MAX_RELEASE_DEPTH} deep.")
            for release in new:
                installed.add(release.resource.identity)
                rendered.add(render_release(release, fetcher))

    def releases(self, target: Target, resources: Sequence[Resource]) -> list[HelmRelease]:
        """The HelmReleases among a target's rendered objects."""
        return releases_among(self._tree, resources, map(self._release_inputs, target.sources))

    def _release_inputs(self, source: Source) -> ReleaseInputs:
        if isinstance(own := source.when_fetched or source, FluxSource | FetchedFluxSource):
            return own.release_inputs
        return self._foreseen(source, inputs_of(self._tree, source))[0]

    @cached_property
    def _siblings(self) -> Siblings:
        return Siblings(self._layout, self.repository)

    def _foreseen(self, source: Source, inputs: frozenset[str]) -> tuple[ReleaseInputs, set[str]]:
        """Where no Kustomization deploys a HelmRelease, its cluster is not known, so only its chart is looked up."""
        if isinstance(own := source.when_fetched or source, FluxSource | FetchedFluxSource):
            return own.release_inputs, set()
        if not inputs or not isinstance(source, HelmSource | KustomizeSource | ManifestSource):
            return ReleaseInputs(), set()
        mentions = mentions_in(self._tree, inputs, "{}")
        if not mentions.has_objects:
            return ReleaseInputs(), set()
        files: set[str] = set()

        def look_up(reference: Reference) -> list[Referent]:
            holders = self.written.holders(reference.kind, reference.name) if reference.kind in CHART_SOURCES else []
            if any(each.path in inputs for each in holders):
                return []
            # A file that declares a Kustomization must not look like something that this target deploys.
            declaring = {each.home for each in self.written.kustomizations}
            near = [each for each in nearest(holders, min(inputs)) if each.path not in declaring]
            referents = unambiguous([each.referent for each in near if each.referent])
            files.update(each.path for each in near if each.referent in referents)
            return referents

        # The repository's names and ignore rules are not among such a target's inputs, so they must not count.
        return foresee(self._tree, mentions, None, look_up, Repository()), files
