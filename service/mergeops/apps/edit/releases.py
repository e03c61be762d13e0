"""Each Helm release of a target, with the layers of its values, however it is installed."""

import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any

from mergeops.apps.chart_archives import Files
from mergeops.apps.documents import load_mapping, overlay
from mergeops.apps.edit.layers import Values
from mergeops.apps.edit.places import Layer, Sources
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import HelmSource
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import FieldPath, Resource, dig, items_at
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
        defaults = values_in(self.sources, [posixpath.join(chart, "values.yaml")] if isinstance(chart, str) else [])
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
                return next(filter(None, (each.chart_files(chart, hosts) for each in self.sources.editors)), {})
        return {}


def releases_of(sources: Sources, rendered: Rendered) -> list[Release]:
    found = [release for editor in sources.editors for release in editor.releases()]
    is_incomplete = any(gap.release for gap in rendered.gaps)
    return [Release(sources, source, layers, is_incomplete) for source, layers in found]


def values_in(sources: Sources, paths: list[str]) -> list[Layer]:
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
