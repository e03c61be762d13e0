"""The sources of an Application, as Argo CD's repo server would render them."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from mergeops.apps.catalog.declarations import Declaration, DeclaredSources, text_at
from mergeops.apps.charts import release_inputs
from mergeops.apps.globs import glob
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.own_repository import origin_name, repository_name
from mergeops.apps.render.remote_files import submodules_at
from mergeops.apps.render.rendered import SHAPE_ERRORS, fingerprint_of, shape_problem
from mergeops.apps.targets import HelmSource, KubernetesSource, OpaqueSource, Pin, RemoteChart, Source, pinned_source
from mergeops.apps.tree import Mount, Tree, files_behind, from_root, links_on_the_way
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at, leaves
from mergeops.integrations.argocd.render import caveats
from mergeops.integrations.argocd.render.fetched_source import FetchedSource, fetched_source, named_files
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
    if revisions := [revision for each in rendered for revision in reader.pins(each)]:
        deployed = (reader.at_pins(each) or own for each, own in zip(rendered, read, strict=True))
        is_fixed = all(map(caveats.TAG_OR_COMMIT.fullmatch, revisions))
        pin = Pin(", ".join(dict.fromkeys(revisions)), is_fixed, (*chain(*deployed), *gaps))
    folder = next((_folder(each) for each in declared if "path" in each), None)
    return DeclaredSources((*chain(*read), *gaps), folder, frozenset(reader.files), pin)


def sources_in(application: dict[str, Any]) -> list[dict[str, Any]]:
    """With a hydrator, what is deployed is the rendering of the dry source, by way of another branch."""
    spec = application.get("spec")
    listed = [each for _, each in items_at(spec, "sources")] or [dig(spec, "source")]
    dry = dig(spec, "sourceHydrator", "drySource")
    return [each for each in ([dry] if dry else listed) if isinstance(each, dict)]


def url_of(source: dict[str, Any]) -> str:
    return re.sub(r"^\w+://|^[^@/]*@|\.git/?$|/$", "", str(source.get("repoURL")).lower()).replace(":", "/")


def own_repository_urls(tree: Tree, sources: list[dict[str, Any]]) -> set[str]:
    """A repository goes by many addresses. One is ours if a folder or a file that it is said to hold is here.

    A fork or a renamed repository is not named at all. But where its own name is in use, no other name is ours.
    """
    from_git = [each for each in sources if not each.get("chart") and not is_in_registry(each)]
    names = {repository_name(each.get("repoURL")) for each in from_git}
    if len(names) > 1 and (origin := origin_name(tree)) and origin in names:
        # After a move to another owner, some declarations may still have the old address.
        from_git = [each for each in from_git if posixpath.basename(url_of(each)) == posixpath.basename(origin)]
    if own := {url_of(each) for each in from_git if _folder(each) and _has_folder(tree, _folder(each))}:
        return own
    written = {str(path) for each in sources for _, path in items_at(each, "helm", "valueFiles")}
    lent = (path.partition("/") for path in written if path.startswith("$"))
    present = {reference for reference, _, path in lent if _is_present(tree, path)}
    if lending := {url_of(each) for each in from_git if f"${each.get('ref')}" in present}:
        return lending
    at_root = {url_of(each) for each in from_git if not _folder(each) and ("path" in each or "ref" not in each)}
    # Every repository has a root, so only the name can tell.
    name = posixpath.basename(origin_name(tree) or "") if at_root else ""
    return {each for each in at_root if name in ("", posixpath.basename(each))}


def _has_folder(tree: Tree, folder: str) -> bool:
    return folder in tree.folders or bool(submodules_at(tree, folder, is_whole=True))


def _is_present(tree: Tree, path: str) -> bool:
    """A path with a variable or a wildcard counts if anything could be meant by it."""
    pattern = re.sub(r"\$\{?\w+\}?|[\[{].*[\]}]", "*", from_root(path))
    try:
        return pattern in tree.files or ("*" in pattern and any(map(glob(pattern), tree.files)))
    except InputError:
        return False


def _folder(source: dict[str, Any]) -> str:
    return from_root(source.get("path"))


def is_in_registry(source: dict[str, Any]) -> bool:
    return str(source.get("repoURL")).startswith("oci://")


def reads_subfolders(source: dict[str, Any]) -> bool:
    return bool(dig(source, "directory", "recurse"))


class SourceReader:
    def __init__(
        self, tree: Tree, application: Declaration, own_urls: Set[str], lent: Mapping[str, Mount] | None = None
    ) -> None:
        """`lent` has the fetched files that a `$ref` or a URL stands for."""
        self._tree, self._application, self._own_urls, self._lent = tree, application, own_urls, lent or {}
        self.files: set[str] = set()
        """Those that were read to work out the sources."""

    def read(self, declared: dict[str, Any]) -> list[Source]:
        is_local = url_of(declared) in self._own_urls and not declared.get("chart")
        revision = ", ".join(self.pins(declared))
        try:
            source = without_empty_options(declared)
            sources = list(self._in_submodule(source) or self._local(source) if is_local else self._remote(source))
            if not (is_local or source.get("chart")) or any(map(self._lacks_values_from_elsewhere, sources)):
                assert isinstance(sources[0], KubernetesSource | OpaqueSource)
                sources[0] = replace(sources[0], when_fetched=self._fetched(declared, reads_pins=False))
        except InputError as error:
            # The files of another revision may well be in order.
            sources = [OpaqueSource(str(error), _folder(declared) if is_local else None, is_rejected=not revision)]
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
        if not source.get("chart") and self._tree.resolve(_folder(source)) not in self._tree.folders:
            raise InputError(f"There is no folder {_folder(source)}.")
        return list(self._remote(source) if source.get("chart") else self._local(source))

    def pins(self, declared: dict[str, Any]) -> list[str]:
        """The other revisions of this repository that a source reads."""
        read = (each for each in (declared, *self._lenders(declared)) if not each.get("chart"))
        revisions = (caveats.revision_of(each.get("targetRevision")) for each in read if url_of(each) in self._own_urls)
        return list(dict.fromkeys(filter(None, revisions)))

    def at_pins(self, declared: dict[str, Any]) -> list[Source]:
        """Empty if it reads no other revision of this repository."""
        return [pinned_source(self._fetched(declared, reads_pins=True))] if self.pins(declared) else []

    def _lacks_values_from_elsewhere(self, source: Source) -> bool:
        """A file that only another revision of this repository has is read with that pin."""
        own = {f"${each.get('ref')}" for each in sources_in(self._application.body) if url_of(each) in self._own_urls}
        holders = {path.partition("/")[0] for path in source.unseen_values} if isinstance(source, HelmSource) else set()
        return bool(holders) and holders.isdisjoint(own)

    def _lenders(self, declared: dict[str, Any]) -> list[dict[str, Any]]:
        used = {path.partition("/")[0] for path in named_files(declared)}
        return [each for each in sources_in(self._application.body) if f"${each.get('ref')}" in used]

    def _fetched(self, declared: dict[str, Any], *, reads_pins: bool) -> FetchedSource:
        def is_here(source: dict[str, Any]) -> bool:
            is_pinned = reads_pins and caveats.revision_of(source.get("targetRevision"))
            return url_of(source) in self._own_urls and not source.get("chart") and not is_pinned

        lenders, inputs = self._lenders(declared), set[str]()
        references: dict[str, Reference] = {
            f"${each['ref']}": "here" if is_here(each) else "elsewhere" for each in lenders
        }
        environment = BuildEnvironment(self._application.body, self._application.name, declared)
        # The rendering will report what is wrong.
        with suppress(InputError, *SHAPE_ERRORS):
            chart = self._tree.resolve(_folder(declared)) if is_here(declared) else _remote_chart(declared)
            release = helm_source(self._tree, chart, declared.get("helm"), "", environment, references)
            inputs = release_inputs(self._tree, release) if lenders or "helm" in declared else set()
        if is_here(declared):
            inputs |= submodules_at(self._tree, _folder(declared), is_whole=reads_subfolders(declared))
        sources = [declared, *lenders]
        own_urls = self._own_urls & set(map(url_of, sources))
        return fetched_source(self._application.body, sources, own_urls, inputs, reads_pins=reads_pins)

    def _in_submodule(self, source: dict[str, Any]) -> list[Source]:
        """What kind of source it is, and which manifests it has, shows only once the submodule is fetched."""
        if not submodules_at(self._tree, _folder(source), is_whole=reads_subfolders(source)):
            return []
        fetched = self._fetched(source, reads_pins=False)
        return [OpaqueSource("It reads a git submodule.", _folder(source), "remote", when_fetched=fetched)]

    def _remote(self, source: dict[str, Any]) -> Iterator[Source]:
        if source.get("chart") or is_in_registry(source) or "helm" in source:
            environment = BuildEnvironment(self._application.body, self._application.name, source)
            yield replace(self._helm(_remote_chart(source), source, environment), by_argocd=True)
            yield from self._gaps(source, None, environment)
            if "plugin" in source:
                yield OpaqueSource(PLUGIN_LEFT_OUT)
        else:
            reason = f"Its source is another repository, {source.get('repoURL')}."
            spec = self._application.body["spec"]
            yield OpaqueSource(reason, cause="remote", fingerprint=fingerprint_of(source, dig(spec, "destination")))

    def _local(self, declared: dict[str, Any]) -> Iterator[Source]:
        tree, folder = self._tree, self._tree.resolve(_folder(declared))
        name = instance_name(tree, self._application.body, folder)
        paths = override_paths(folder, name)
        self.files |= links_on_the_way(tree, _folder(declared))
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


def _remote_chart(source: dict[str, Any]) -> RemoteChart:
    url, version = str(source.get("repoURL") or ""), str(source.get("targetRevision") or "")
    if source.get("chart"):
        return RemoteChart(url if "://" in url else f"oci://{url}", str(source["chart"]), version)
    if is_in_registry(source):
        return RemoteChart(*posixpath.split(url.rstrip("/")), version)
    return RemoteChart("", _folder(source), version)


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
