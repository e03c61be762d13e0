"""Each Helm release of a target, with the layers of its values, however it is installed."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any

from mergeops.apps.chart_archives import Files
from mergeops.apps.documents import load_mapping, overlay
from mergeops.apps.edit.flux_layers import release_layers
from mergeops.apps.edit.layers import Layer, Parameters, Values
from mergeops.apps.edit.owner_values import app_entries
from mergeops.apps.edit.places import Place, Sources
from mergeops.apps.inflated_charts import inflated_charts
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import from_root
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import FieldPath, Resource, dig, items_at
from mergeops.integrations.flux.render.releases import release_name
from mergeops.integrations.helm.render.chart_contents import local_chart
from mergeops.integrations.helm.render.chart_downloads import remote_chart
from mergeops.repo.snapshot import decode

VALUES_REFERENCE = re.compile(rb"\.Values\.([\w.]+)")


@dataclass(frozen=True)
class Release:
    sources: Sources
    source: HelmSource
    overrides: list[Layer]
    """A later one wins."""
    is_incomplete: bool
    """Some chart of the target could not be had, and asking for it again would only cost time."""

    @cached_property
    def layers(self) -> list[Layer]:
        chart = self.source.chart
        defaults = _files(self.sources, [posixpath.join(chart, "values.yaml")] if isinstance(chart, str) else [])
        return [*defaults, *(each for each in self.overrides if each not in defaults)]

    @cached_property
    def values(self) -> dict[str, Any]:
        layered = [each.values for each in self.layers]
        if self.sources.sharing.owner_values:
            # What the owner's chart adds to the app's entry is written in no layer.
            layered.append(load_mapping(self.source.inline_values))
        return reduce(overlay, layered, _defaults(self._chart))

    def prefix_for(self, stand_in: Resource) -> FieldPath:
        """Where the values of a chart that was not rendered lie in this release's: at the top, or as a dependency's."""
        is_dependency = isinstance(self.source.chart, str) and stand_in.name in self.values
        return (stand_in.name,) if is_dependency else ()

    def keys_read_for(self, field: str) -> set[FieldPath]:
        """The values that the chart's templates mention on the lines that write a field."""
        line = re.compile(rb"^[ -]*%b:.*" % field.encode(), re.MULTILINE)
        lines = (
            each for path, text in self._chart.items() if path.startswith("templates/") for each in line.findall(text)
        )
        return {tuple(key.decode().split(".")) for each in lines for key in VALUES_REFERENCE.findall(each)}

    @cached_property
    def _chart(self) -> Files:
        chart, hosts = self.source.chart, () if self.is_incomplete else self.sources.catalog.chart_hosts
        with suppress(MergeopsError):
            if chart is not None:
                return (
                    local_chart(self.sources.tree, chart, hosts).files
                    if isinstance(chart, str)
                    else remote_chart(chart, hosts)
                )
        return {}


def releases_of(sources: Sources, rendered: Rendered) -> list[Release]:
    found = [*_installed(sources), *_inflated(sources), *_reconciled(sources)]
    is_incomplete = any(gap.release for gap in rendered.gaps)
    return [Release(sources, source, layers, is_incomplete) for source, layers in found]


def _installed(sources: Sources) -> Iterator[tuple[HelmSource, list[Layer]]]:
    """By Helm itself, or by Argo CD."""
    for source in (each for each in sources.target.sources if isinstance(each, HelmSource)):
        declared = [each for each in sources.argocd_sources() if _declares(each.data, source)]
        options = [each.at("helm") for each in (*declared, *sources.override_documents(source))]
        generated = [] if declared else [Values(each.values) for each in app_entries(sources, source)]
        yield source, [*_files(sources, [*source.value_files]), *generated, *_in_options(options)]


def _in_options(options: list[Place]) -> Iterator[Layer]:
    """Given an Application's `helm` and those of its override files, the layers that Argo CD passes on.

    Each `valuesObject` is merged into the one before, while only the last `values` and the last `parameters` count.
    """
    objects, texts, parameters = (
        [each.at(key) for each in options if dig(each.data, key) is not None]
        for key in ("valuesObject", "values", "parameters")
    )
    inline = objects or [each for each in texts[-1:] if each.data] or [each.at("valuesObject") for each in options[:1]]
    yield from map(Values, inline)
    yield from (Parameters(each) for each in parameters[-1:] if each.data)


def _declares(declared: Any, source: HelmSource) -> bool:
    if isinstance(source.chart, str):
        return dig(declared, "path") is not None and from_root(declared["path"]) == source.chart
    spellings = (dig(declared, "chart"), dig(declared, "path"), posixpath.basename(str(dig(declared, "repoURL"))))
    return bool(source.chart and source.chart.name in spellings)


def _inflated(sources: Sources) -> Iterator[tuple[HelmSource, list[Layer]]]:
    """By a kustomization's `helmCharts`."""
    for kustomization in (each for each in sources.kustomizations if isinstance(each.data, dict)):
        charts = inflated_charts(sources.tree, posixpath.dirname(kustomization.file), kustomization.data)
        for (source, _), entry in zip(charts, kustomization.items("helmCharts"), strict=True):
            split = max(0, len(source.value_files) - source.files_over_inline_values)
            under_inline, over_inline = [*source.value_files[:split]], [*source.value_files[split:]]
            inline = Values(entry.at("valuesInline"))
            yield source, [*_files(sources, under_inline), inline, *_files(sources, over_inline)]


def _reconciled(sources: Sources) -> Iterator[tuple[HelmSource, list[Layer]]]:
    """By Flux, from a HelmRelease."""
    for release in sources.flux_releases:
        chart = release.chart
        files = chart.values_files if isinstance(chart.location, str) else []
        source = HelmSource(chart.location, release_name(release.resource), tuple(files))
        yield source, [*_files(sources, files), *release_layers(sources, release.resource)]


def _files(sources: Sources, paths: list[str]) -> list[Layer]:
    return [Values(each) for path in paths for each in sources.documents_in(path)]


def _defaults(chart: Files, folder: str = "") -> dict[str, Any]:
    """A chart's own values, over those of its subcharts."""
    with suppress(InputError):
        declared, own = (load_mapping(decode(chart.get(folder + name, b""))) for name in ("Chart.yaml", "values.yaml"))
        inherited = {
            str(dig(each, "alias") or dig(each, "name")): _defaults(chart, f"{folder}charts/{dig(each, 'name')}/")
            for _, each in items_at(declared, "dependencies")
        }
        return overlay(inherited, own)
    return {}
