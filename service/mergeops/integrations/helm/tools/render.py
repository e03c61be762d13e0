"""Tries values on a chart before they are proposed."""

import json
from collections.abc import Iterator
from functools import reduce
from typing import Any

from pydantic import Field

from mergeops.apps.documents import load_mapping, overlay
from mergeops.apps.fields import spell
from mergeops.apps.targets import HelmSource
from mergeops.contracts.fields import Namespace
from mergeops.contracts.output import Output
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, dig, items_at
from mergeops.integrations.helm.release_secrets import Mask, Rendering
from mergeops.integrations.helm.render.releases import render_helm
from mergeops.integrations.helm.tools.charts import ChartTool
from mergeops.integrations.helm.tools.parts import chosen, manifests, object_table


class RenderChart(ChartTool):
    """The objects that a chart makes with some values, with their replicas and images. It touches no cluster. Helm
    ignores a key that it does not know, so try values here before you propose them."""

    name = "render_chart"
    narrow_hint = "Ask for a `kind` and an `object_name`."

    release: str
    namespace: Namespace
    value_files: list[str] = Field(default_factory=list, max_length=20)
    """Files of the repository. Later ones win."""
    values: dict[str, Any] = Field(default_factory=dict)
    kind: str | None = None
    """With this or `object_name`, the objects are shown whole."""
    object_name: str | None = None

    def run(self, workspace: Workspace, output: Output) -> None:
        chart, tree = self._open(workspace), workspace.catalog.tree
        files = tuple(map(tree.resolve, self.value_files))
        source = HelmSource(chart.source, self.release, files, json.dumps(self.values, ensure_ascii=False))
        rendered = render_helm(tree, source, self.namespace, workspace.fetcher)
        objects = [each for each in rendered.resources if each.family == "kubernetes"]
        given = reduce(overlay, [*(load_mapping(tree.text(path)) for path in files), self.values])
        defaults = chart.mapping("values.yaml")
        mask = Mask([Rendering(given, defaults, objects, chart.templates)], workspace.main.redactor)
        if rendered.error:
            raise InputError(f"{chart.label} cannot be rendered: {mask.text(rendered.error)}")
        is_narrowed = self.kind or self.object_name
        shown = chosen(objects, self.kind, self.object_name)
        lines = [manifests(shown, mask) if is_narrowed else object_table(shown, mask)]
        lines += [gap.reason if gap.is_assumption else f"Not rendered: {gap.reason}" for gap in rendered.gaps]
        subcharts = (
            dig(each, "alias") or dig(each, "name") for _, each in items_at(chart.mapping("Chart.yaml"), "dependencies")
        )
        passed_on = {"global", *map(str, subcharts)}
        if strange := [spell(path) for path in _not_among(given, defaults, ()) if path[0] not in passed_on]:
            lines.append(f"Not among the chart's defaults, so perhaps ignored: {', '.join(strange)}")
        output.evidence("output", f"{chart.label}, rendered as {self.release} in {self.namespace}", "\n".join(lines))


def _not_among(given: dict[str, Any], defaults: dict[str, Any], path: FieldPath) -> Iterator[FieldPath]:
    """An empty default, such as `annotations: {}`, takes any key."""
    for key, value in given.items():
        if key not in defaults:
            yield (*path, key)
        elif isinstance(value, dict) and isinstance(defaults[key], dict) and defaults[key]:
            yield from _not_among(value, defaults[key], (*path, key))
