"""Finds the chart that a HelmRelease installs, through `chart` or `chartRef`."""

from dataclasses import dataclass, replace
from typing import Any

from mergeops.apps.chart_reference import RemoteChart
from mergeops.apps.render.rendered import Gap
from mergeops.apps.tree import Tree, from_root
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.flux.render.artifacts import Artifact, Find, artifact_of
from mergeops.integrations.flux.render.fields import unknown_field_gaps
from mergeops.integrations.flux.render.referents import Referent
from mergeops.integrations.flux.render.source import ReleaseInputs

CHART_LAYER = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"


@dataclass(frozen=True)
class Chart:
    location: str | RemoteChart
    """A folder of this repository, or a chart elsewhere. One that cannot be fetched has no repository."""
    spec: Any = None
    """Of the HelmChart that source-controller builds it from."""
    artifact: Artifact | None = None
    """For a chart in git or in a bucket."""
    obstacle: str | None = None
    """Why it cannot be fetched, and the way to mend that."""
    gaps: tuple[Gap, ...] = ()

    @property
    def values_files(self) -> list[str]:
        """From the repository's root for a chart in git, and from the chart's own for any other."""
        return [from_root(each) for _, each in items_at(self.spec, "valuesFiles")]

    @property
    def is_rebuilt_only_for_a_new_version(self) -> bool:
        return isinstance(self.location, str) and dig(self.spec, "reconcileStrategy") != "Revision"


def chart_of(tree: Tree, release: Resource, find: Find, inputs: ReleaseInputs) -> Chart:
    reference = dig(release.body, "spec", "chartRef")
    if not reference:
        return _built(tree, dig(release.body, "spec", "chart", "spec"), release.namespace, find, inputs)
    kind, name = str(dig(reference, "kind")), str(dig(reference, "name"))
    namespace = str(dig(reference, "namespace") or "") or release.namespace
    if kind not in ("OCIRepository", "HelmChart"):
        obstacle = f"a `chartRef` to {kind} {name} is not modelled. Render it yourself with `helm template`"
        return Chart(RemoteChart("", name), obstacle=obstacle)
    source = find(kind, name, namespace)
    if not source:
        return Chart(RemoteChart("", name), obstacle=_not_in_git(kind, name))
    chart = _in_registry(source) if kind == "OCIRepository" else _built(tree, source.spec, namespace, find, inputs)
    return replace(chart, gaps=(*chart.gaps, *unknown_field_gaps(kind, name, source.spec)))


def _in_registry(source: Referent) -> Chart:
    spec = source.spec
    repository, _, name = str(dig(spec, "url") or "").rstrip("/").rpartition("/")
    selector = next((key for key in ("digest", "semver", "tag") if dig(spec, "ref", key)), None)
    chart = RemoteChart(repository, name or source.name, str(dig(spec, "ref", selector)) if selector else "")
    unmodelled = {
        "ref.semverFilter": selector == "semver" and dig(spec, "ref", "semverFilter"),
        "layerSelector.mediaType": dig(spec, "layerSelector", "mediaType") not in (None, CHART_LAYER),
        "ignore": dig(spec, "ignore") and dig(spec, "layerSelector", "operation") != "copy",
    }
    gaps = (
        Gap(
            f"OCIRepository {source.name} sets `spec.{field}`, which was not applied to its chart. Check that yourself."
        )
        for field, is_set in unmodelled.items()
        if is_set
    )
    return Chart(chart, gaps=tuple(gaps))


def _built(tree: Tree, spec: Any, namespace: str | None, find: Find, inputs: ReleaseInputs) -> Chart:
    reference = dig(spec, "sourceRef")
    unfetchable = RemoteChart("", str(dig(spec, "chart")), str(dig(spec, "version") or ""))
    kind, name = str(dig(reference, "kind")), str(dig(reference, "name"))
    if kind not in ("GitRepository", "Bucket"):
        source = (
            find(kind, name, str(dig(reference, "namespace") or "") or namespace) if kind == "HelmRepository" else None
        )
        if not source:
            return Chart(unfetchable, spec, obstacle=_not_in_git(kind, name) if reference else None)
        location = replace(unfetchable, repository=str(dig(source.spec, "url") or ""))
        return Chart(location, spec, gaps=tuple(unknown_field_gaps(kind, name, source.spec)))

    artifact = artifact_of(reference, namespace, find, inputs.repository)
    folder = from_root(dig(spec, "chart"))
    chart = Chart(folder, spec, artifact, gaps=artifact.gaps)
    in_tree = {path for path in (folder, *chart.values_files) if path in tree.files or path in tree.folders}
    if artifact.place == "elsewhere":
        obstacle = f"{artifact.label} is {artifact.address}, which is not this repository. Review the chart there"
    elif from_root(f"{folder}/Chart.yaml") not in tree.files:
        obstacle = (
            "this repository has no such folder with a Chart.yaml. Correct the path, or review the chart where it is"
        )
    elif not in_tree <= inputs.chart_paths:
        obstacle = (
            "its path shows only once the HelmRelease is rendered. Write the path in the HelmRelease or in a patch"
        )
    else:
        return chart
    return replace(chart, location=unfetchable, obstacle=obstacle)


def _not_in_git(kind: str, name: str) -> str:
    return f"{kind} {name} was not found for this cluster. Add it to this repository"
