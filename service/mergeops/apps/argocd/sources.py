"""The sources of an Application, as Argo CD's repo server would render them."""

import json
import posixpath
import re
from collections.abc import Set
from typing import Any

from mergeops.apps.catalog.declarations import MANIFEST_SUFFIXES, Declaration, DeclaredSources, text_at
from mergeops.apps.catalog.globs import glob
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.render.rendered import SHAPE_ERRORS, shape_problem
from mergeops.apps.resources import dig, items_at
from mergeops.apps.source_lines import as_written
from mergeops.apps.targets import (
    HelmSource,
    KustomizeSource,
    ManifestSource,
    OpaqueSource,
    Source,
)
from mergeops.apps.tree import Tree, from_root
from mergeops.core.errors import InputError
from mergeops.systems.chart_reference import RemoteChart

KUSTOMIZE_OPTIONS = (
    "namePrefix",
    "nameSuffix",
    "namespace",
    "commonLabels",
    "commonAnnotations",
    "patches",
    "replicas",
)


def application_sources(tree: Tree, application: Declaration, own_urls: Set[str]) -> DeclaredSources:
    declared = sources_in(application.body)
    sources = tuple(
        source
        for each in declared
        if "chart" in each or "path" in each or "ref" not in each
        for source in _with_plugin(each, _source(tree, each, application.name, is_ours=url_of(each) in own_urls))
    )
    return DeclaredSources(sources, next((_folder(each) for each in declared if "path" in each), None))


def sources_in(application: dict[str, Any]) -> list[dict[str, Any]]:
    listed = [each for _, each in items_at(application, "spec", "sources")] or [dig(application, "spec", "source")]
    return [each for each in listed if isinstance(each, dict)]


def url_of(source: dict[str, Any]) -> str:
    return re.sub(r"^\w+://|^[^@/]*@|\.git/?$|/$", "", str(source.get("repoURL")).lower()).replace(":", "/")


def own_repository_urls(tree: Tree, sources: list[dict[str, Any]]) -> set[str]:
    """A repository goes by many addresses. One is ours if a folder that it is said to hold is here."""
    from_git = [each for each in sources if "chart" not in each]
    own = {url_of(each) for each in from_git if _folder(each) and _folder(each) in tree.folders}
    return own or {url_of(each) for each in from_git if not _folder(each)}


def _folder(source: dict[str, Any]) -> str:
    return from_root(source.get("path"))


def _source(tree: Tree, source: dict[str, Any], name: str, *, is_ours: bool) -> Source:
    try:
        if "chart" in source or str(source.get("repoURL")).startswith("oci://"):
            return _helm(tree, source, _remote_chart(source), name)
        if not is_ours and "helm" in source:
            return _helm(tree, source, RemoteChart("", _folder(source), str(source.get("targetRevision", ""))), name)
        if not is_ours:
            return OpaqueSource(f"Its source is another repository, {source.get('repoURL')}.")
        return _local_source(tree, source, tree.resolve(_folder(source)), name)
    except InputError as error:
        return OpaqueSource(str(error), _folder(source) if is_ours else None)
    except SHAPE_ERRORS as error:
        return OpaqueSource(f"Its source was not read: {shape_problem(error)}.")


def _with_plugin(declared: dict[str, Any], source: Source) -> list[Source]:
    """Most plugins wrap Helm or Kustomize, whose own rendering is then the best that can be shown."""
    if "plugin" not in declared:
        return [source]
    if isinstance(source, HelmSource | KustomizeSource):
        return [source, OpaqueSource("It was rendered without its Argo CD plugin, whose effect is unknown.")]
    return [OpaqueSource("Only an Argo CD plugin can render it, and plugins are never run.", _folder(declared))]


def _local_source(tree: Tree, source: dict[str, Any], folder: str, name: str) -> Source:
    if posixpath.join(folder, "Chart.yaml") in tree.files:
        return _helm(tree, source, folder, name)
    if kustomization_in(tree, folder):
        return KustomizeSource((folder,), _kustomize_overrides(source.get("kustomize"), folder))
    options = source.get("directory")
    paths = tree.under(folder) if dig(options, "recurse") else tree.folders.get(folder, [])
    if any(path.endswith(".jsonnet") for path in paths):
        return OpaqueSource("It is written in Jsonnet, which is not evaluated.", folder)
    # In these two patterns, `*` also crosses folders.
    wanted = glob(re.sub(r"\*+", "**", text_at(options, "include") or "*"))
    unwanted = glob(re.sub(r"\*+", "**", text_at(options, "exclude") or ""))
    inside = {path: posixpath.relpath(f"/{path}", f"/{folder}") for path in paths if path.endswith(MANIFEST_SUFFIXES)}
    return ManifestSource(
        tuple(path for path, each in inside.items() if not options or (wanted(each) and not unwanted(each)))
    )


def _remote_chart(source: dict[str, Any]) -> RemoteChart:
    url, version = str(source.get("repoURL") or ""), str(source.get("targetRevision") or "")
    if "chart" not in source:
        url, _, name = url.rstrip("/").rpartition("/")
        return RemoteChart(url, name, version)
    return RemoteChart(url if "://" in url else f"oci://{url}", str(source["chart"]), version)


def _helm(tree: Tree, source: dict[str, Any], chart: str | RemoteChart, name: str) -> HelmSource:
    helm, files = source.get("helm"), []
    for _, each in items_at(helm, "valueFiles"):
        # `$values/…` and `/…` start at the repository's root. Any other path starts at the chart.
        rooted = re.sub(r"^\$[^/]+/|^/", "", str(each))
        if rooted == each and not isinstance(chart, str):
            continue
        path = posixpath.normpath(rooted if rooted != each else posixpath.join(str(chart), str(each)))
        matched = sorted(filter(glob(path), tree.files)) if "*" in path else [path]
        files += [path for path in matched if path in tree.files or not dig(helm, "ignoreMissingValueFiles")]
    parameters = tuple(
        ("--set-string" if each.get("forceString") else "--set", f"{each['name']}={_escaped(each.get('value', ''))}")
        for _, each in items_at(helm, "parameters")
        if dig(each, "name")
    )
    inline = dig(helm, "valuesObject") or dig(helm, "values") or ""
    inline = inline if isinstance(inline, str) else json.dumps(inline, ensure_ascii=False)
    return HelmSource(chart, text_at(helm, "releaseName") or name, tuple(files), inline, parameters)


def _escaped(value: object) -> str:
    text = as_written(value)
    return text if text.startswith("{") else re.sub(r"(?<!\\),", r"\\,", text)


def _kustomize_overrides(options: Any, folder: str) -> str:
    overrides = {key: dig(options, key) for key in KUSTOMIZE_OPTIONS if dig(options, key)}
    if images := [_image(str(each)) for _, each in items_at(options, "images")]:
        overrides["images"] = images
    if components := [posixpath.join(folder, str(each)) for _, each in items_at(options, "components")]:
        overrides["components"] = components
    return json.dumps(overrides)


def _image(override: str) -> dict[str, str]:
    """Reads `[name=]image[:tag][@digest]`."""
    name, _, reference = override.rpartition("=")
    reference, _, digest = reference.partition("@")
    image, tag = tagged.groups() if (tagged := re.fullmatch(r"(.*):([^/:]+)", reference)) else (reference, "")
    fields = {"name": name or image, "newName": image, "newTag": tag, "digest": digest}
    return {key: value for key, value in fields.items() if value}
