"""What all the Flux objects of one commit share: the objects that are written out, and the repository itself."""

from collections.abc import Collection, Sequence

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.inputs import inputs_of
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.renderer import Installer
from mergeops.apps.targets import HelmSource, KustomizeSource, ManifestSource, Source, Target
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, ResourceIdentity
from mergeops.integrations.flux.render.artifacts import Repository
from mergeops.integrations.flux.render.install import render_release
from mergeops.integrations.flux.render.lookup import Lookup, nearest, unambiguous
from mergeops.integrations.flux.render.referents import Referent
from mergeops.integrations.flux.render.release_inputs import Reference, chart_inputs, foresee, release_documents
from mergeops.integrations.flux.render.releases import HelmRelease, releases_among
from mergeops.integrations.flux.render.repository import describe_repository
from mergeops.integrations.flux.render.siblings import Siblings
from mergeops.integrations.flux.render.source import FluxSource, ReleaseInputs
from mergeops.integrations.flux.render.written import WrittenObjects

MAX_RELEASE_DEPTH = 3
CHART_SOURCES = ("HelmRepository", "OCIRepository", "HelmChart")


class FluxObjects(Installer):
    def __init__(self, layout: Layout) -> None:
        self._layout, self._tree = layout, layout.tree
        self.written = WrittenObjects(layout)

    @cached_property
    def repository(self) -> Repository:
        return describe_repository(self._tree, self.written)

    def lookup_for(self, kustomization: Declaration) -> Lookup:
        return Lookup(kustomization, self.written, self._siblings)

    def inputs(self, source: Source, files: set[str]) -> tuple[set[str], set[str]]:
        """The charts in git that its HelmReleases install, and the manifests that only say where a chart is."""
        foreseen, holders = self._foreseen(source, files)
        return chart_inputs(self._tree, foreseen), holders

    def install(self, target: Target, rendered: Rendered, hosts: Collection[str]) -> None:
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
                rendered.add(render_release(release, hosts))

    def releases(self, target: Target, resources: Sequence[Resource]) -> list[HelmRelease]:
        """The HelmReleases among a target's rendered objects."""
        return releases_among(self._tree, resources, map(self._release_inputs, target.sources))

    def _release_inputs(self, source: Source) -> ReleaseInputs:
        if isinstance(source, FluxSource):
            return source.release_inputs
        return self._foreseen(source, inputs_of(self._tree, source))[0]

    @cached_property
    def _siblings(self) -> Siblings:
        return Siblings(self._layout, self.repository)

    def _foreseen(self, source: Source, inputs: set[str]) -> tuple[ReleaseInputs, set[str]]:
        """Where no Kustomization deploys a HelmRelease, its cluster is not known, so only its chart is looked up."""
        if isinstance(source, FluxSource):
            return source.release_inputs, set()
        if not inputs or not isinstance(source, HelmSource | KustomizeSource | ManifestSource):
            return ReleaseInputs(), set()
        documents = release_documents(self._tree, inputs)
        if not any(isinstance(each, dict) for each in documents):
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
        return foresee(self._tree, documents, None, look_up, Repository()), files
