"""Renders what helm-controller installs for a HelmRelease."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mergeops.apps.chart_archives import Files
from mergeops.apps.documents import load, load_mapping, overlay
from mergeops.apps.inputs import inputs_of
from mergeops.apps.render.remote_files import RemoteFiles, UnfetchedError
from mergeops.apps.render.rendered import Gap, Rendered, as_resources, fingerprint_of
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import from_root
from mergeops.core.errors import InputError
from mergeops.core.resources import ResourceIdentity, dig, leaves
from mergeops.integrations.flux.render.fetched_artifacts import fetched_artifact
from mergeops.integrations.flux.render.fields import unknown_field_gaps
from mergeops.integrations.flux.render.post_renderers import is_hook, is_run, post_render
from mergeops.integrations.flux.render.releases import Chart, HelmRelease, release_name, release_namespace
from mergeops.integrations.flux.render.values import Values, values_of
from mergeops.integrations.helm.render.releases import render_helm
from mergeops.remote.fetcher import Fetcher
from mergeops.repo.snapshot import decode

CRD_FILE = re.compile(r"(charts/[^/]+/)*crds/.*\.(ya?ml|json)")
SCHEMA_FILE = re.compile(r"(charts/[^/]+/)*values\.schema\.json")

# These change a release's objects, but not the values that stand in for a chart that cannot be had.
SHAPING_FIELDS = (
    ("postRenderers",),
    ("postRenderStrategy",),
    ("commonMetadata",),
    ("test", "enable"),
    ("test", "filters"),
    ("install", "crds"),
    ("install", "skipCRDs"),
    ("install", "disableHooks"),
    ("upgrade", "crds"),
    ("upgrade", "disableHooks"),
)


class Packaging:
    def __init__(self, release: HelmRelease) -> None:
        self._release, self._chart = release, release.chart
        self.crds: set[ResourceIdentity] = set()
        """The objects in the chart's `crds/` folders, once it has been repackaged."""

    @property
    def skips_crds(self) -> bool:
        spec = self._release.spec
        on_install = dig(spec, "install", "crds") or ("Skip" if dig(spec, "install", "skipCRDs") else "Create")
        return on_install == "Skip" and dig(spec, "upgrade", "crds") in (None, "Skip")

    def repackage(self, chart: Files) -> Files:
        files = {path: content for path, content in chart.items() if self._is_in_artifact(path)}
        if "Chart.yaml" not in files:
            raise InputError(f"The source of {self._release.resource.label} leaves out its chart's Chart.yaml.")
        # The files take the place of the chart's own values.yaml, unless they hold nothing.
        if defaults := self._merged_values_files(files):
            files["values.yaml"] = json.dumps(defaults, ensure_ascii=False).encode()
        for path in list(filter(CRD_FILE.fullmatch, files)):
            with suppress(InputError):  # Helm's output will show what is wrong with it.
                self.crds |= {each.identity for each in as_resources(load(decode(files[path])), None)}
            if self.skips_crds:
                del files[path]
        if any(dig(self._release.spec, action, "disableSchemaValidation") for action in ("install", "upgrade")):
            files = {path: content for path, content in files.items() if not SCHEMA_FILE.fullmatch(path)}
        return files

    def _is_in_artifact(self, inside: str) -> bool:
        folder, artifact = self._chart.location, self._chart.artifact
        if not isinstance(folder, str) or not artifact:
            return True
        path = posixpath.join(folder, inside)
        file = self._release.tree.files.get(path)
        # What is not in the tree is a dependency, which Flux adds after it has unpacked the artifact.
        return not file or (artifact.holds(path) and not file.is_symlink)

    def _merged_values_files(self, chart: Files) -> dict[str, Any]:
        tree, artifact, merged = self._release.tree, self._chart.artifact, dict[str, Any]()
        for path in self._chart.values_files:
            if artifact:
                content = tree.content(path) if path in tree.files and artifact.holds(path) else None
            else:
                content = chart.get(path)
            if content is None and not dig(self._chart.spec, "ignoreMissingValuesFiles"):
                raise InputError(f"{self._release.resource.label} names the values file {path}, which is missing.")
            try:
                merged = overlay(merged, load_mapping(decode(content or b"")))
            except InputError as error:
                raise InputError(f"{path}: {error}") from error
        return merged


def render_release(release: HelmRelease, fetcher: Fetcher) -> Rendered:
    chart, remote = release.chart, RemoteFiles(fetcher)
    if not chart.remote:
        return _render(release, fetcher)
    folder = from_root(dig(chart.spec, "chart"))
    try:
        tree, artifact = fetched_artifact(release.tree, chart.remote, folder, remote)
    except UnfetchedError as error:
        if chart.remote.place != "other revision":
            return error.explaining(_render(release, fetcher))
        return Rendered(gaps=[replace(error.gap, is_pin=True)])
    if from_root(f"{folder}/Chart.yaml") in tree.files:
        rendered = _render(
            replace(release, tree=tree, fetched_chart=Chart(folder, chart.spec, artifact, gaps=chart.gaps)), fetcher
        )
    elif folder in tree.files:
        rendered = _render(
            replace(release, fetched_chart=replace(chart, obstacle="an archive in git is not read")), fetcher
        )
    else:
        rendered = Rendered(error=f"{release.resource.label} names the chart {folder}, which {artifact.label} lacks.")
    rendered.fetched |= remote.fetched
    return rendered


def _render(release: HelmRelease, fetcher: Fetcher) -> Rendered:
    try:
        values = values_of(release.resource, release.find)
        rendered = _installed(release, values, fetcher)
        if rendered.error and any(each.is_one_value for each in values.unseen):
            # The chart may want a number or a mapping where a placeholder stands.
            without = _installed(release, values_of(release.resource, release.find, with_placeholders=False), fetcher)
            rendered = rendered if without.error else without
    except InputError as error:
        return Rendered(error=str(error))
    if rendered.error and values.unseen:
        rendered.error += (
            f" (It was rendered without the values in {', '.join(each.holder for each in values.unseen)}.)"
        )
    rendered.gaps = [_of_unrendered_chart(gap, release, rendered) if gap.release else gap for gap in rendered.gaps]
    rendered.gaps += unknown_field_gaps("HelmRelease", release.resource.name, release.spec)
    rendered.gaps += [*release.chart.gaps, *_unseen_parts(release, values)]
    rendered.installed_by = {each.identity: release.resource.identity for each in rendered.resources}
    return rendered


def helm_source(release: HelmRelease, values: dict[str, Any]) -> HelmSource:
    inline_values = json.dumps(values, ensure_ascii=False, sort_keys=True)
    flags = ("--include-crds",) if dig(release.spec, "test", "enable") else ("--include-crds", "--skip-tests")
    return HelmSource(release.chart.location, release_name(release.resource), inline_values=inline_values, flags=flags)


def _installed(release: HelmRelease, values: Values, fetcher: Fetcher) -> Rendered:
    packaging, namespace = Packaging(release), release_namespace(release.resource)
    rendered = render_helm(release.tree, helm_source(release, values.merged), namespace, fetcher, packaging.repackage)
    if rendered.error:
        return rendered
    rendered.resources = [each for each in rendered.resources if not is_hook(each) or is_run(each, release.spec)]
    present = {each.identity for each in rendered.resources}
    if packaging.skips_crds:
        # Those that an earlier policy installed stay in the cluster, so they are not removed.
        rendered.forgotten |= {name for *_, name in packaging.crds - present}
    else:
        rendered.chart_crds = packaging.crds & present
    post_render(release, rendered, rendered.chart_crds)
    return rendered


def _of_unrendered_chart(gap: Gap, release: HelmRelease, rendered: Rendered) -> Gap:
    """The gap matters to any change of what goes into the chart, whether or not the stand-ins show it."""
    chart = release.chart
    stand_ins = [
        (each.identity, each.body)
        for each in rendered.resources
        if each.family != "kubernetes" and each.name == gap.release
    ]
    shaping = [dig(release.spec, *path) for path in SHAPING_FIELDS]
    address = chart.artifact and chart.artifact.address
    gap = replace(gap, fingerprint=fingerprint_of(gap.fingerprint, stand_ins, shaping, chart.values_files, address))
    if not chart.obstacle or isinstance(chart.location, str):
        return gap
    name = f"{chart.location.name} {chart.location.version}".strip()
    reason = f"The chart {name} was not rendered: {chart.obstacle}. Only its values were judged."
    return replace(gap, reason=reason, cause="remote")


def _unseen_parts(release: HelmRelease, values: Values) -> Iterator[Gap]:
    label, identity, artifact = release.resource.label, release.resource.identity, release.chart.artifact
    for each in values.unseen:
        why = "are secret or encrypted" if each.is_in_git else "were not found in git"
        # Values that nobody can see may switch on any part of another chart.
        chart = None if each.is_one_value else _chart_digest(release)
        yield Gap(
            f"{label} takes values from {each.holder} that {why}, and they may decide what this change does. "
            "Check them yourself, or take each secret value by its own `targetPath` and keep the rest in git.",
            fingerprint=fingerprint_of(identity, each.digest, chart),
            is_assumption=each.is_one_value,
        )
    if dig(release.spec, "upgrade", "preserveValues"):
        keys = sorted(repr(path) for path, _ in leaves(values.merged))
        yield Gap(
            f"{label} sets `upgrade.preserveValues`, so it keeps values of earlier releases that are not in git. "
            "Check them with `helm get values`, or remove that field.",
            fingerprint=fingerprint_of(identity, keys, _chart_digest(release)),
        )
    if artifact and artifact.is_pinned and isinstance(release.chart.location, str):
        yield Gap(
            f"{label} takes its chart from {artifact.address}, and this commit's was rendered in its place. "
            f"Compare the two yourself, or let {artifact.label} follow a branch.",
            cause="remote",
            fingerprint=fingerprint_of(identity, artifact.address, values.merged),
            is_pin=True,
        )


def _chart_digest(release: HelmRelease) -> str:
    tree, chart = release.tree, release.chart
    if not isinstance(chart.location, str):
        return fingerprint_of(chart.location, chart.values_files)
    paths = inputs_of(tree, HelmSource(chart.location, "", tuple(chart.values_files)))
    return fingerprint_of({path: tree.files[path].blob for path in paths if path in tree.files})
