"""A release's values as the layers that they are written in, and what its chart makes of them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mergeops.apps.chart_archives import Files
from mergeops.apps.charts import chart_files
from mergeops.apps.documents import load_mapping, plain_scalar
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import Tree
from mergeops.core import results
from mergeops.core.caching import cached_property
from mergeops.core.errors import MergeopsError
from mergeops.core.recent import Recent
from mergeops.core.resources import FieldPath, items_at
from mergeops.integrations.helm.render.chart_dependencies import local_chart
from mergeops.integrations.helm.render.chart_downloads import remote_chart
from mergeops.integrations.helm.render.releases import render_helm
from mergeops.integrations.helm.values.chart_reads import Subchart, chart_reads, subcharts
from mergeops.integrations.helm.values.reads import Keys, Reads
from mergeops.remote.fetcher import Fetcher
from mergeops.repo.snapshot import decode

PARAMETER_STEP = re.compile(r"\[(\d+)\]|((?:\\.|[^.\[\\])+)")


@dataclass(frozen=True, eq=False)
class Layer:
    settings: dict[FieldPath, Any]
    """Each scalar, list of scalars and empty mapping, by its path in the release's values."""
    path: str | None = None
    """The values file. None for what is written inside a declaration."""
    prefix: Keys = ()
    """For a subchart's own values file, where its keys stand in the release's."""
    is_default: bool = False
    is_parameter: bool = False

    def replacing(self, path: FieldPath) -> FieldPath | None:
        """Its setting that takes the place of one in an earlier layer. A list is replaced whole."""
        for own, value in self.settings.items():
            reach = own if self.is_parameter else _above_lists(own)
            shared = min(len(reach), len(path))
            if reach[:shared] == path[:shared] and (value != {} or reach != own):
                return own
        return None


# Every release of a chart has the same defaults. Sized by the text.
_of_files = Recent[Layer](max_entries=64, max_size=1_000_000)


@dataclass(frozen=True, eq=False)
class LayeredRelease:
    tree: Tree
    source: HelmSource
    namespace: str | None
    fetcher: Fetcher
    inline: Sequence[Any] = ()
    """The mappings that the source's inline values were merged from, if there are several."""

    @cached_property
    def layers(self) -> list[Layer]:
        """Later ones win. Of a chart's defaults, only those that are files of the repository are here."""
        source = self.source
        layers = [self._file(path) for path in source.value_files]
        inline = [layer_of(each) for each in self.inline or [load_mapping(source.inline_values)]]
        position = len(layers) - source.files_over_inline_values
        layers[max(0, position) : max(0, position)] = inline
        parameters = sorted(source.parameters, key=lambda each: each[0] != "--set")
        defaults = [each for each in self._defaults() if each.path not in source.value_files]
        return [*defaults, *layers, *(_parameter(*each) for each in parameters)]

    @cached_property
    def repository_paths(self) -> dict[str, str]:
        """For each file of the chart, the repository's file that it is."""
        return chart_files(self.tree, self.source.chart, self.source) if isinstance(self.source.chart, str) else {}

    @cached_property
    def charts(self) -> list[Subchart]:
        files, _ = self._chart
        return subcharts(files, files.__getitem__)

    @cached_property
    def defined(self) -> dict[FieldPath, Any]:
        """The settings of every layer, and the defaults of every chart, also of one that was downloaded."""
        files, _ = self._chart
        texts = ((files.get(f"{each.folder}values.yaml", b""), each.prefix) for each in reversed(self.charts))
        defaults = [layer_of(load_mapping(decode(text)), prefix) for text, prefix in texts]
        return {path: value for each in (*defaults, *self.layers) for path, value in each.settings.items()}

    @cached_property
    def reads(self) -> Reads:
        """A chart that cannot be had may read anything."""
        files, missing = self._chart
        if not files:
            return Reads(is_whole=True)
        texts = [value for each in self.layers for value in each.settings.values()] + list(self.defined.values())
        items = (item for each in texts for item in (each if isinstance(each, list) else [each]))
        return chart_reads(files, missing, sorted({each for each in items if isinstance(each, str) and "{{" in each}))

    def reacts_to(self, paths: Collection[FieldPath]) -> bool | None:
        """Whether the objects change when these keys are given a new value. None if it then does not render."""
        probes = (("--set-string", f"{_parameter_name(path)}=mergeops-probe") for path in paths)
        probed = self._render(replace(self.source, parameters=(*self.source.parameters, *probes)))
        plain = self._render(self.source)
        return None if probed.error or plain.error else _objects(probed) != _objects(plain)

    def _render(self, source: HelmSource) -> Rendered:
        return render_helm(self.tree, source, self.namespace, self.fetcher)

    @cached_property
    def _chart(self) -> tuple[Files, list[str]]:
        """Its files, and the folders of the dependencies that could not be had."""
        chart = self.source.chart
        try:
            if isinstance(chart, str):
                found = local_chart(self.tree, chart, self.fetcher, self.source)
                return found.files, [each.folder for each in found.missing]
            return remote_chart(chart, self.fetcher) if chart else {}, []
        except MergeopsError:
            return {}, []

    def _defaults(self) -> Iterator[Layer]:
        paths = self.repository_paths
        for chart in reversed(subcharts(paths, lambda inside: self.tree.content(paths[inside]))):
            if path := paths.get(f"{chart.folder}values.yaml"):
                yield replace(self._file(path, chart.prefix), is_default=True)

    def _file(self, path: str, prefix: Keys = ()) -> Layer:
        text = self.tree.text(path)
        key = results.generation(), text, prefix
        layer = _of_files.get(key, lambda: layer_of(load_mapping(text), prefix), lambda _: len(text))
        return replace(layer, path=self.tree.resolve(path))


def layer_of(values: Any, prefix: Keys = ()) -> Layer:
    return Layer(dict(_settings(values, prefix)) if values else {}, prefix=prefix)


def keys_of(path: FieldPath) -> Keys:
    return tuple(step for step in path if isinstance(step, str))


def _settings(value: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
    holds_mappings = isinstance(value, list) and any(isinstance(each, dict) for each in value)
    if holds_mappings or (isinstance(value, dict) and value):
        for step, member in items_at(value):
            yield from _settings(member, (*path, *step))
    else:
        yield path, value


def _above_lists(path: FieldPath) -> FieldPath:
    return path[: next((n for n, step in enumerate(path) if isinstance(step, int)), None)]


def _parameter(flag: str, assignment: str) -> Layer:
    name, _, text = assignment.partition("=")
    path = tuple(int(index) if index else key.replace("\\", "") for index, key in PARAMETER_STEP.findall(name))
    return Layer({path: text if flag == "--set-string" else plain_scalar(text)} if path else {}, is_parameter=True)


def _parameter_name(path: FieldPath) -> str:
    escaped = (f"[{step}]" if isinstance(step, int) else "." + re.sub(r"([.,=\[\\])", r"\\\1", step) for step in path)
    return "".join(escaped).removeprefix(".")


def _objects(rendered: Rendered) -> list[Any]:
    return [each.body for each in rendered.resources if each.family == "kubernetes"]
