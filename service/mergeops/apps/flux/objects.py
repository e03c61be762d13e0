"""The sources, ConfigMaps and HelmReleases that are written out in a repository, for Flux objects to refer to."""

import re

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.written import written_matching
from mergeops.apps.flux.releases import FluxSources, is_release, local_chart_of
from mergeops.apps.inputs import inputs_of
from mergeops.apps.resources import dig
from mergeops.apps.targets import HelmSource, Source
from mergeops.core.caching import cached_property

CONFIG_MAP = re.compile(rb"\nkind: *ConfigMap\b")
FLUX_SOURCE = re.compile(rb"source\.toolkit\.fluxcd\.io|GitRepository")


class FluxObjects:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._tree = layout, layout.tree

    @cached_property
    def flux_sources(self) -> FluxSources:
        return {(each.kind, each.name): dig(each.body, "spec") for each in self._flux_objects}

    def config_maps(self, name: str) -> list[Declaration]:
        return [each for each in self._config_maps if each.name == name]

    def with_release_inputs(self, inputs: set[str], source: Source) -> set[str]:
        """Adds to a source's inputs the files that its HelmReleases are rendered from."""
        return inputs.union(*(files for home, files in self._release_inputs if home in inputs))

    @cached_property
    def _config_maps(self) -> list[Declaration]:
        return [each for each in written_matching(self._layout, CONFIG_MAP) if each.kind == "ConfigMap"]

    @cached_property
    def _flux_objects(self) -> list[Declaration]:
        return written_matching(self._layout, FLUX_SOURCE)

    @cached_property
    def _release_inputs(self) -> list[tuple[str, set[str]]]:
        releases = (each for each in self._flux_objects if is_release(each.body))
        charts = ((each.home, local_chart_of(self._tree, each.body)) for each in releases)
        return [(home, inputs_of(self._tree, HelmSource(chart, ""))) for home, chart in charts if chart]
