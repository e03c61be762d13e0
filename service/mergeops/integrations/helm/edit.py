"""Where the values of a Helm release are written, if Helm, Argo CD or a kustomization installs it."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import Any

from mergeops.apps.chart_archives import Files
from mergeops.apps.edit.places import Editor, FileLocation, Layer, Sources
from mergeops.apps.edit.releases import Parameters, Values, app_entries, values_in
from mergeops.apps.inflated_charts import inflated_charts
from mergeops.apps.targets import HelmSource, RemoteChart
from mergeops.apps.tree import from_root
from mergeops.core.resources import dig
from mergeops.integrations.helm.render.chart_dependencies import local_chart
from mergeops.integrations.helm.render.chart_downloads import remote_chart
from mergeops.remote.fetcher import Fetcher


class HelmEditor(Editor):
    def releases(self) -> Iterable[tuple[HelmSource, list[Layer]]]:
        return [*_installed(self.sources), *_inflated(self.sources)]

    def chart_files(self, chart: str | RemoteChart, fetcher: Fetcher) -> Files:
        return (
            local_chart(self.sources.tree, chart, fetcher).files
            if isinstance(chart, str)
            else remote_chart(chart, fetcher)
        )


def _installed(sources: Sources) -> Iterator[tuple[HelmSource, list[Layer]]]:
    """By Helm itself, or by Argo CD. A tool with a source of its own has its own editor."""
    for source in (each for each in sources.target.sources if type(each) is HelmSource):
        declared = [each for each in sources.argocd_sources() if _declares(each.data, source)]
        options = [each.at("helm") for each in (*declared, *sources.override_documents(source))]
        generated = [] if declared else [Values(each.values) for each in app_entries(sources, source)]
        yield source, [*values_in(sources, [*source.value_files]), *generated, *_in_options(options)]


def _in_options(options: list[FileLocation]) -> Iterator[Layer]:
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
            yield source, [*values_in(sources, under_inline), inline, *values_in(sources, over_inline)]
