"""Renders a Helm release. Where a chart cannot be had, its values stand in for it."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from mergeops.apps.chart_archives import Files
from mergeops.apps.display import secrets_in_files, values_files_of
from mergeops.apps.documents import load_mapping, overlay
from mergeops.apps.render import sandbox
from mergeops.apps.render.rendered import Gap, Rendered, as_resources, missing_header
from mergeops.apps.render.renderer import Renderer
from mergeops.apps.targets import HelmSource, RemoteChart
from mergeops.apps.tree import MOUNTS, Tree
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.helm.render.chart_dependencies import local_chart
from mergeops.integrations.helm.render.chart_downloads import remote_chart
from mergeops.integrations.helm.render.template import Release, render_with_assumptions
from mergeops.remote.errors import cause_of
from mergeops.remote.fetcher import Fetcher
from mergeops.repo.snapshot import decode

ONLY_VALUES = "Only its values were judged."
# No dependency and no values file could mend this.
SYNTAX_ERROR = re.compile(r"(?<!YAML )parse error (at|in) \(|failed to parse|cannot load")


def render_helm(
    tree: Tree,
    source: HelmSource,
    namespace: str | None,
    fetcher: Fetcher,
    repackage: Callable[[Files], Files] = dict,
) -> Rendered:
    """`repackage` is for a controller that changes a chart's files before Helm sees them."""
    try:
        release = Release(tree, source, namespace)
        if isinstance(source.chart, str):
            rendered = _local(tree, source.chart, release, fetcher, repackage)
        else:
            rendered = _remote(source.chart, release, fetcher, repackage)
    except InputError as error:
        return Rendered(error=str(error))
    if tree.origin or tree.mounts or any(MOUNTS in path for path in source.value_files):
        rendered.secrets.update(secrets_in_files(tree, values_files_of(source)))
    if source.unseen_values:
        reason = f"It was rendered without knowing {', '.join(source.unseen_values)}, which is not in this repository."
        rendered.gaps.append(Gap(reason, cause="remote"))
        if rendered.error and not SYNTAX_ERROR.search(rendered.error):
            rendered.gaps[-1] = Gap(f"{reason} It then fails ({rendered.error}).", None, cause="remote")
            rendered.gaps.append(Gap(ONLY_VALUES, None, source.release, "remote"))
            rendered.error = None
    return rendered


def _template(release: Release, chart: Files, remote: RemoteChart | None = None) -> Rendered:
    subcharts = {
        path.split("/")[1]
        for path in chart
        if path.startswith("charts/") and "/templates/" in path and not path.endswith(".tpl")
    }
    documents, gaps = render_with_assumptions(release, release.files(chart))
    problem = missing_header(documents)
    error = problem and f"In the chart's output, {problem}"
    rendered = Rendered(as_resources(documents, release.namespace), gaps, error, {release.source.release, *subcharts})
    rendered.settings = [
        partial(_settings, release, chart.get("Chart.yaml", b""), chart.get("values.yaml", b""), remote)
    ]
    return rendered


def _settings(release: Release, declaration: bytes, defaults: bytes, remote: RemoteChart | None) -> list[Resource]:
    """The values, the chart and its dependencies. A chart of this repository has no `repository`."""
    name, declared = release.source.release, load_mapping(decode(declaration))
    itself = remote or RemoteChart("", str(declared.get("name")), str(declared.get("version")))
    resources = _stand_ins(release, name, release.values(defaults), itself)
    for _, each in items_at(declared, "dependencies"):
        body = {key: str(dig(each, key) or "") for key in ("repository", "name", "version")}
        if not body["repository"].startswith("file:") and _is_enabled(str(dig(each, "condition")), resources[0].body):
            resources.append(
                Resource("chart", "HelmChart", dig(each, "alias") or body["name"], body, release.namespace)
            )
    return resources


def _stand_ins(release: Release, name: str, values: Any, chart: RemoteChart | None = None) -> list[Resource]:
    resources = [Resource("values", "HelmValues", name, values if isinstance(values, dict) else {}, release.namespace)]
    if chart:
        reference = {"repository": chart.repository, "name": chart.name, "version": chart.version}
        resources.append(Resource("chart", "HelmChart", name, reference, release.namespace))
    return resources


def _remote(
    chart: RemoteChart | None, release: Release, fetcher: Fetcher, repackage: Callable[[Files], Files]
) -> Rendered:
    name = release.source.release
    if not chart:
        reason = (
            f"Nothing says which chart takes these values. {ONLY_VALUES} Name the chart under `apps` in the config."
        )
        return Rendered(_stand_ins(release, name, release.values()), [Gap(reason, None, name)])
    try:
        return replace(_template(release, repackage(remote_chart(chart, fetcher)), chart), has_downloaded_chart=True)
    except sandbox.RenderError as error:
        return Rendered(_stand_ins(release, name, release.values(), chart), error=str(error))
    except sandbox.MissingProgramError as error:
        gap = Gap(not_rendered(chart, str(error).rstrip(".")), None, name)
    except MergeopsError as error:
        gap = Gap(not_rendered(chart, str(error)), None, name, cause_of(error))
    stand_ins = _stand_ins(release, name, release.values(), chart)
    stand_ins[-1].body.update(_options_of(release.source))
    return Rendered(stand_ins, [gap])


def _options_of(source: HelmSource) -> dict[str, Any]:
    """What else would go into a chart that was not rendered, so that a change of it shows."""
    options = {
        "valueFiles": [path for _, path in source.packaged_value_files],
        "namespace": source.release_namespace,
        "kubeVersion": source.kube_version,
        "apiVersions": list(source.api_versions),
        "skipCrds": source.by_argocd and "--include-crds" not in source.flags,
    }
    return {key: value for key, value in options.items() if value}


def _local(
    tree: Tree, folder: str, release: Release, fetcher: Fetcher, repackage: Callable[[Files], Files]
) -> Rendered:
    found = local_chart(tree, folder, fetcher, release.source, has_all_values=True)
    chart, name = repackage(found.files), release.source.release
    declaration, defaults = f"{folder}/Chart.yaml".lstrip("/"), chart.get("values.yaml", b"")
    values = release.values(defaults) if found.missing else {}
    missing = [each for each in found.missing if _is_enabled(each.condition, values)]
    try:
        rendered = _template(release, chart)
    except sandbox.MissingProgramError as error:
        stand_ins = _stand_ins(release, name, release.values(defaults))
        return Rendered(stand_ins, [Gap(f"Not rendered: {error} {ONLY_VALUES}")])
    except sandbox.RenderError as error:
        stand_ins = _stand_ins(release, name, release.values(defaults))
        message = _with_repository_paths(str(error), chart, folder)
        if not missing or SYNTAX_ERROR.search(message):
            return Rendered(stand_ins, error=message)
        first = missing[0]
        reason = f"{not_rendered(first.chart, first.reason)} Without it, {name} fails too ({message})."
        gaps = [Gap(reason, cause=first.cause), Gap(reason, None, name, first.cause)]
        return Rendered(stand_ins, gaps, settings=[partial(_settings, release, chart["Chart.yaml"], defaults, None)])
    rendered.gaps += found.gaps
    rendered.has_downloaded_chart = found.has_downloads
    rendered.releases |= found.aliases - {each.alias for each in found.missing}
    for each in missing:
        own = overlay({"global": values.get("global")}, dig(values, each.alias) or {})
        rendered.resources += _stand_ins(release, each.alias, own, each.chart)
        rendered.gaps.append(Gap(not_rendered(each.chart, each.reason), declaration, each.alias, each.cause))
    return rendered


def not_rendered(chart: RemoteChart, reason: str) -> str:
    return f"The chart {f'{chart.name} {chart.version}'.strip()} was not rendered: {reason}. {ONLY_VALUES}"


def _is_enabled(condition: str, values: dict[str, Any]) -> bool:
    switches = (dig(values, *path.strip().split(".")) for path in condition.split(","))
    return next((each for each in switches if isinstance(each, bool)), True)


def _with_repository_paths(message: str, chart: Files, folder: str) -> str:
    """Helm names a template by its chart's name, which need not be the folder's."""
    name = re.search(rb'(?:^|")name"?: *["\']?([\w.-]+)', chart["Chart.yaml"], re.MULTILINE)
    prefix = f"{folder}/" if folder else ""
    if name:
        message = re.sub(rf"(?<![\w/-]){re.escape(name[1].decode())}/(?=templates/)", lambda _: prefix, message)
    return re.sub(r"(?<![\w/-])values/", "", message)


RENDERER = Renderer(render_helm)
