"""Renders a Helm release. Where a chart cannot be had, its values stand in for it."""

import re
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import Any

from mergeops.apps.documents import load_mapping, overlay, plain_scalar
from mergeops.apps.render import sandbox, unstable
from mergeops.apps.render.chart_contents import Files, MissingDependency, local_chart, remote_chart
from mergeops.apps.render.rendered import Gap, Rendered, as_resources, output_documents
from mergeops.apps.resources import Resource, dig
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError, MergeopsError
from mergeops.repo.snapshot import decode
from mergeops.systems.chart_reference import RemoteChart

MAX_RELEASE_CHARS = 53


def render_helm(
    tree: Tree,
    source: HelmSource,
    namespace: str | None,
    hosts: Collection[str],
    repackage: Callable[[Files], Files] = dict,
) -> Rendered:
    """`repackage` is for a controller that changes a chart's files before Helm sees them."""
    try:
        layers = {f"values/{path}": tree.content(path) for path in source.value_files}
        layers["inline-values.yaml"] = source.inline_values.encode()
        if isinstance(source.chart, str):
            return _local(tree, source.chart, _Release(source, namespace, layers), hosts, repackage)
        return _remote(source.chart, _Release(source, namespace, layers), hosts, repackage)
    except InputError as error:
        return Rendered(error=str(error))


class _Release:
    def __init__(self, source: HelmSource, namespace: str | None, layers: Files) -> None:
        self.source, self.namespace, self._layers = source, namespace, layers

    def values(self, defaults: bytes = b"") -> dict[str, Any]:
        values: dict[str, Any] = {}
        for path, content in {"values.yaml": defaults, **self._layers}.items():
            try:
                values = overlay(values, load_mapping(decode(content)))
            except InputError as error:
                raise InputError(f"{path.removeprefix('values/')}: {error}") from error
        return reduce(overlay, (_parameter(*each) for each in self.source.parameters), values)

    def template(self, chart: Files) -> Rendered:
        subcharts = {
            path.split("/")[1]
            for path in chart
            if path.startswith("charts/") and "/templates/" in path and not path.endswith(".tpl")
        }
        return Rendered(
            as_resources(self._documents(chart), self.namespace), releases={self.source.release, *subcharts}
        )

    def _documents(self, chart: Files) -> list[Any]:
        files = {f"chart/{path}": content for path, content in chart.items()} | self._layers
        release = re.sub(r"[^a-z0-9.]+", "-", self.source.release.lower())[:MAX_RELEASE_CHARS].strip("-.") or "release"
        command = ["helm", "template", release, "./chart", "--include-crds", "--skip-tests"]
        command += [f"--namespace={self.namespace or 'default'}"]
        # Helm splits this flag's value at commas, unless it is quoted as in CSV.
        command += ['--values="{}"'.format(path.replace('"', '""')) for path in self._layers]
        command += [f"{flag}={assignment}" for flag, assignment in self.source.parameters]
        if not unstable.is_unstable(files):
            return output_documents(sandbox.run(command, files))
        with ThreadPoolExecutor(2) as pool:
            outputs = pool.map(lambda n: sandbox.run(command, unstable.at_fixed_time(files, n), n), (0, 1))
            one, other = map(output_documents, outputs)
        return list(unstable.masked(one, other)) if len(one) == len(other) else one

    def stand_in(self, name: str, values: Any, chart: RemoteChart | None, gap: str, path: str | None) -> Rendered:
        resources = [Resource("values", "HelmValues", name, values if isinstance(values, dict) else {}, self.namespace)]
        if chart:
            reference = {"repository": chart.repository, "name": chart.name, "version": chart.version}
            resources.append(Resource("chart", "HelmChart", name, reference, self.namespace))
        return Rendered(resources, [Gap(f"{gap} Only its values were judged.", path, name)])


def _remote(
    chart: RemoteChart | None, release: _Release, hosts: Collection[str], repackage: Callable[[Files], Files]
) -> Rendered:
    name = release.source.release
    if not chart:
        return release.stand_in(name, release.values(), None, "Nothing says which chart takes these values.", None)
    try:
        return release.template(repackage(remote_chart(chart, hosts)))
    except sandbox.RenderError as error:
        return Rendered(release.stand_in(name, release.values(), chart, "", None).resources, error=str(error))
    except MergeopsError as error:
        return release.stand_in(name, release.values(), chart, _not_rendered(chart, str(error)), None)


def _local(
    tree: Tree, folder: str, release: _Release, hosts: Collection[str], repackage: Callable[[Files], Files]
) -> Rendered:
    chart, missing = local_chart(tree, folder, hosts)
    chart = repackage(chart)
    declaration, defaults = f"{folder}/Chart.yaml".lstrip("/"), chart.get("values.yaml", b"")
    try:
        rendered = release.template(chart)
    except sandbox.MissingProgramError as error:
        values_only = release.stand_in(release.source.release, release.values(defaults), None, "", None)
        return Rendered(values_only.resources, [Gap(f"Not rendered: {error} Only its values were judged.")])
    except sandbox.RenderError as error:
        rendered = release.stand_in(release.source.release, release.values(defaults), None, "", None)
        lacking = f" (It was rendered without {', '.join(each.alias for each in missing)}.)" if missing else ""
        return Rendered(rendered.resources, error=_with_repository_paths(str(error), chart, folder) + lacking)
    values = release.values(defaults) if missing else {}
    for each in filter(lambda each: _is_enabled(each, values), missing):
        own = overlay({"global": values.get("global")}, dig(values, each.alias) or {})
        rendered.add(release.stand_in(each.alias, own, each.chart, _not_rendered(each.chart, each.reason), declaration))
    return rendered


def _not_rendered(chart: RemoteChart, reason: str) -> str:
    return f"The chart {f'{chart.name} {chart.version}'.strip()} was not rendered: {reason}."


def _is_enabled(dependency: MissingDependency, values: dict[str, Any]) -> bool:
    switches = (dig(values, *path.strip().split(".")) for path in dependency.condition.split(","))
    return next((each for each in switches if isinstance(each, bool)), True)


def _with_repository_paths(message: str, chart: Files, folder: str) -> str:
    """Helm names a template by its chart's name, which need not be the folder's."""
    name = re.search(rb'(?:^|")name"?: *["\']?([\w.-]+)', chart["Chart.yaml"], re.MULTILINE)
    prefix = f"{folder}/" if folder else ""
    if name:
        message = re.sub(rf"(?<![\w/-]){re.escape(name[1].decode())}/(?=templates/)", lambda _: prefix, message)
    return re.sub(r"(?<![\w/-])values/", "", message)


def _parameter(flag: str, assignment: str) -> dict[str, Any]:
    key, _, text = assignment.partition("=")
    value: Any = text if flag == "--set-string" else plain_scalar(text)
    for step in reversed(re.split(r"(?<!\\)\.", key)):
        value = {step.replace("\\.", "."): value}
    return dict(value)
