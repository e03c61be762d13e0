"""The sources of an Application, as Argo CD's repo server would render them."""

import posixpath
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from itertools import chain
from typing import Any

from mergeops.apps.catalog.declarations import Declaration, DeclaredSources, text_at
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.render.remote_files import submodules_at
from mergeops.apps.render.rendered import SHAPE_ERRORS, fingerprint_of, shape_problem
from mergeops.apps.targets import HelmSource, KubernetesSource, OpaqueSource, Pin, RemoteChart, Source
from mergeops.apps.tree import Mount, Tree, files_behind, links_on_the_way
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at, leaves
from mergeops.integrations.argocd.render import caveats
from mergeops.integrations.argocd.render.addresses import (
    folder_of,
    is_in_registry,
    reads_subfolders,
    remote_chart_of,
    sources_in,
    url_of,
)
from mergeops.integrations.argocd.render.fetched_source import RemoteParts
from mergeops.integrations.argocd.render.options import (
    BuildEnvironment,
    Reference,
    check_references,
    helm_source,
    kustomize_source,
)
from mergeops.integrations.argocd.render.renderer import directory_sources
from mergeops.integrations.argocd.render.source_overrides import (
    USUAL_NAMESPACES,
    instance_name,
    overridden,
    override_paths,
)

TYPES = ("kustomize", "helm", "directory", "plugin")
# These only say how another option is applied, so by themselves they choose no tool.
MODIFIERS = frozenset(
    {
        "commonAnnotationsEnvsubst",
        "forceCommonAnnotations",
        "forceCommonLabels",
        "labelIncludeTemplates",
        "labelWithoutSelector",
    }
)

PLUGIN_LEFT_OUT = "It was rendered without its Argo CD plugin, whose effect is unknown. Check its output yourself."
ONLY_A_PLUGIN = "Only an Argo CD plugin can render it, and plugins are never run. Check its output yourself."


def application_sources(tree: Tree, application: Declaration, own_urls: Set[str]) -> DeclaredSources:
    reader = SourceReader(tree, application, own_urls)
    declared = sources_in(application.body)
    # Among several sources, one with no path and no chart only lends its files to the others.
    rendered = [each for each in declared if each.get("chart") or each.get("path") or is_in_registry(each)]
    if not dig(application.body, "spec", "sources"):
        rendered = declared
    read = [reader.read(each) for each in rendered]
    gaps = list(caveats.application_gaps(application.body))
    if application.generated_by:
        gaps += caveats.application_set_gaps(application.generated_by)
    pin = None
    if revisions := [revision for each in rendered for revision in reader.remote.pins(each)]:
        deployed = (reader.remote.at_pins(each) or own for each, own in zip(rendered, read, strict=True))
        is_fixed = all(map(caveats.TAG_OR_COMMIT.fullmatch, revisions))
        pin = Pin(", ".join(dict.fromkeys(revisions)), is_fixed, (*chain(*deployed), *gaps))
    folder = next((folder_of(each) for each in declared if "path" in each), None)
    return DeclaredSources((*chain(*read), *gaps), folder, frozenset(reader.files), pin)


class SourceReader:
    def __init__(
        self, tree: Tree, application: Declaration, own_urls: Set[str], lent: Mapping[str, Mount] | None = None
    ) -> None:
        """`lent` has the fetched files that a `$ref` or a URL stands for."""
        self._tree, self._application, self._own_urls, self._lent = tree, application, own_urls, lent or {}
        self.remote = RemoteParts(tree, application, own_urls)
        self.files: set[str] = set()
        """Those that were read to work out the sources."""

    def read(self, declared: dict[str, Any]) -> list[Source]:
        is_local = url_of(declared) in self._own_urls and not declared.get("chart")
        revision = ", ".join(self.remote.pins(declared))
        try:
            source = without_empty_options(declared)
            sources = list((self._in_submodule(source) or self._local(source)) if is_local else self._remote(source))
            if not (is_local or source.get("chart")) or any(map(self.remote.has_values_for, sources)):
                assert isinstance(sources[0], KubernetesSource | OpaqueSource)
                sources[0] = replace(sources[0], when_fetched=self.remote.fetched(declared, reads_pins=False))
        except InputError as error:
            # The files of another revision may well be in order.
            sources = [OpaqueSource(str(error), folder_of(declared) if is_local else None, is_rejected=not revision)]
        except SHAPE_ERRORS as error:
            sources = [OpaqueSource(f"Its source was not read: {shape_problem(error)}. Correct the Application.")]
            revision = ""
        # What cannot be rendered may depend on any field, so a change to one makes it another source.
        digest = fingerprint_of(declared)
        sources = [replace(each, digest=digest) if isinstance(each, OpaqueSource) else each for each in sources]
        if revision:
            spec = self._application.body["spec"]
            gap = caveats.revision_gap(revision, [declared, dig(spec, "destination"), dig(spec, "project")])
            sources.append(replace(gap, is_pin=True))
        return sources

    def read_fetched(self, declared: dict[str, Any]) -> list[Source]:
        """The tree is that of the source's own repository."""
        source = without_empty_options(declared)
        if not source.get("chart") and self._tree.resolve(folder_of(source)) not in self._tree.folders:
            raise InputError(f"There is no folder {folder_of(source)}.")
        return list(self._remote(source) if source.get("chart") else self._local(source))

    def _in_submodule(self, source: dict[str, Any]) -> list[Source]:
        """What kind of source it is, and which manifests it has, shows only once the submodule is fetched."""
        if not submodules_at(self._tree, folder_of(source), is_whole=reads_subfolders(source)):
            return []
        fetched = self.remote.fetched(source, reads_pins=False)
        return [OpaqueSource("It reads a git submodule.", folder_of(source), "remote", when_fetched=fetched)]

    def _remote(self, source: dict[str, Any]) -> Iterator[Source]:
        if source.get("chart") or is_in_registry(source) or "helm" in source:
            environment = BuildEnvironment(self._application.body, self._application.name, source)
            yield replace(self._helm(remote_chart_of(source), source, environment), by_argocd=True)
            yield from self._gaps(source, None, environment)
            if "plugin" in source:
                yield OpaqueSource(PLUGIN_LEFT_OUT)
        else:
            reason = f"Its source is another repository, {source.get('repoURL')}."
            spec = self._application.body["spec"]
            yield OpaqueSource(reason, cause="remote", fingerprint=fingerprint_of(source, dig(spec, "destination")))

    def _local(self, declared: dict[str, Any]) -> Iterator[Source]:
        tree, folder = self._tree, self._tree.resolve(folder_of(declared))
        name = instance_name(tree, self._application.body, folder)
        paths = override_paths(folder, name)
        self.files |= links_on_the_way(tree, folder_of(declared))
        self.files.update(*(files_behind(tree, path) for path in paths if path in tree.files))
        source = overridden(tree, declared, paths)
        environment = BuildEnvironment(self._application.body, name, source)
        found: list[Source]
        match source_type(tree, folder, source):
            case "helm":
                found = [self._helm(folder, source, environment)]
            case "kustomize":
                found = [kustomize_source(tree, folder, source.get("kustomize"), environment)]
            case _ if "plugin" in source:
                found = []
            case _:
                found = directory_sources(tree, folder, source.get("directory"), environment)
        for each in found:
            yield replace(each, by_argocd=True, override_files=paths) if isinstance(each, KubernetesSource) else each
        if "plugin" in source:
            # Most plugins wrap Helm or Kustomize, whose own rendering is then the best that can be shown.
            yield OpaqueSource(PLUGIN_LEFT_OUT) if found else OpaqueSource(ONLY_A_PLUGIN, folder)
        yield from self._gaps(source, folder, environment)

    def _helm(self, chart: str | RemoteChart, source: dict[str, Any], environment: BuildEnvironment) -> HelmSource:
        lenders = (each for each in sources_in(self._application.body) if each.get("ref"))
        references = {f"${each['ref']}": self._reference(each) for each in lenders} | dict(self._lent)
        if len(sources_in(self._application.body)) > 1:
            check_references(source.get("helm"), references)
        return helm_source(self._tree, chart, source.get("helm"), self._application.name, environment, references)

    def _reference(self, lender: dict[str, Any]) -> Reference:
        if url_of(lender) not in self._own_urls:
            return "elsewhere"
        return "other revision" if caveats.revision_of(lender.get("targetRevision")) else "here"

    def _gaps(self, source: dict[str, Any], folder: str | None, environment: BuildEnvironment) -> Iterator[Source]:
        yield from caveats.field_gaps(source, "source", folder)
        namespace = text_at(self._application.body, "metadata", "namespace")
        if "ARGOCD_APP_NAME" in environment.used and namespace not in USUAL_NAMESPACES:
            reason = (
                f"$ARGOCD_APP_NAME starts with `{namespace}_` unless Argo CD itself runs in {namespace}, "
                "which git does not show. Write the name out."
            )
            yield OpaqueSource(reason, fingerprint=fingerprint_of(namespace, source), is_assumption=True)


def without_empty_options(source: dict[str, Any]) -> dict[str, Any]:
    """Argo CD drops a block of options in which nothing is set, such as `directory: {recurse: false}`."""

    def is_empty(key: str) -> bool:
        options = [value for path, value in items_at(source, key) if path[-1] not in MODIFIERS]
        return not any(value or len(path) > 2 for path, value in leaves(options))

    dropped = [key for key in TYPES if (source.get(key) is None if key == "plugin" else is_empty(key))]
    return {key: value for key, value in source.items() if key not in dropped}


def source_type(tree: Tree, folder: str, source: dict[str, Any]) -> str:
    """A block of options decides, whatever is in the folder. For a plugin, this is the tool that it may wrap."""
    chosen = [key for key in TYPES if source.get(key) is not None]
    if len(chosen) > 1:
        raise InputError(f"Its source has options for both `{chosen[0]}` and `{chosen[1]}`. Argo CD takes only one.")
    if chosen and chosen != ["plugin"]:
        return chosen[0]
    if kustomization_in(tree, folder):
        return "kustomize"
    return "helm" if posixpath.join(folder, "Chart.yaml") in tree.files else "directory"
