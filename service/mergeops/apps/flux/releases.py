"""Turns a Flux HelmRelease into the release that the controller would install."""

import json
import posixpath
from collections.abc import Mapping, Sequence
from typing import Any

from mergeops.apps.documents import load_mapping, overlay
from mergeops.apps.resources import Resource, dig, items_at
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import Tree
from mergeops.systems.chart_reference import RemoteChart

FluxSources = Mapping[tuple[str, str], dict[str, Any]]
"""The spec of each HelmRepository, OCIRepository and GitRepository, by kind and name."""


def is_release(body: Any) -> bool:
    return dig(body, "kind") == "HelmRelease" and str(dig(body, "apiVersion")).startswith("helm.toolkit.fluxcd.io/")


def local_chart_of(tree: Tree, release: dict[str, Any]) -> str | None:
    spec = dig(release, "spec", "chart", "spec")
    folder = posixpath.normpath(str(dig(spec, "chart")))
    is_local = dig(spec, "sourceRef", "kind") == "GitRepository" and f"{folder}/Chart.yaml" in tree.files
    return folder if is_local else None


def release_source(tree: Tree, release: Resource, beside: Sequence[Resource], known: FluxSources) -> HelmSource:
    spec = dig(release.body, "spec")
    sources = {**known, **{(each.kind, each.name): dig(each.body, "spec") for each in beside}}
    local = local_chart_of(tree, release.body)
    files = [posixpath.normpath(str(each)) for _, each in items_at(spec, "chart", "spec", "valuesFiles") if local]
    return HelmSource(
        chart=local or _remote_chart(spec, sources),
        release=str(dig(spec, "releaseName") or release.name),
        value_files=tuple(files),
        inline_values=json.dumps(_values(spec, beside), ensure_ascii=False),
    )


def _remote_chart(spec: Any, sources: FluxSources) -> RemoteChart:
    reference = dig(spec, "chartRef") or dig(spec, "chart", "spec", "sourceRef")
    source = sources.get((str(dig(reference, "kind")), str(dig(reference, "name"))))
    url = str(dig(source, "url") or "")
    if dig(reference, "kind") == "OCIRepository":
        repository, _, name = url.rpartition("/")
        version = dig(source, "ref", "tag") or dig(source, "ref", "semver") or dig(source, "ref", "digest")
        return RemoteChart(repository, name or str(dig(reference, "name")), str(version or ""))
    chart = dig(spec, "chart", "spec")
    repository = url if dig(reference, "kind") == "HelmRepository" else ""
    return RemoteChart(repository, str(dig(chart, "chart")), str(dig(chart, "version") or ""))


def _values(spec: Any, beside: Sequence[Resource]) -> dict[str, Any]:
    """Values from Secrets, and from objects that are not in git, are left out."""
    config_maps = {str(dig(each.body, "metadata", "name")): each.body for each in beside if each.kind == "ConfigMap"}
    values: dict[str, Any] = {}
    for _, reference in items_at(spec, "valuesFrom"):
        holder = config_maps.get(str(dig(reference, "name"))) if dig(reference, "kind") == "ConfigMap" else None
        text = dig(holder, "data", str(dig(reference, "valuesKey") or "values.yaml"))
        if isinstance(text, str) and not dig(reference, "targetPath"):
            values = overlay(values, load_mapping(text))
    inline = dig(spec, "values")
    return overlay(values, inline) if isinstance(inline, dict) else values
