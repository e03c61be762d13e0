"""A Flux HelmRelease, read as the Helm release that the controller would install, and when its chart is rebuilt."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mergeops.apps.catalog.declarations import is_release
from mergeops.apps.charts import metadata
from mergeops.apps.inputs import inputs_of
from mergeops.apps.render.rendered import Gap
from mergeops.apps.targets import HelmSource, RemoteChart
from mergeops.apps.tree import Tree, from_root
from mergeops.core.caching import cached_property
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.flux.render.artifacts import Artifact, Find, artifact_of
from mergeops.integrations.flux.render.fields import unknown_field_gaps
from mergeops.integrations.flux.render.referents import Referent, pick, referents_in
from mergeops.integrations.flux.render.source import ReleaseInputs
from mergeops.repo.snapshot import is_within

CHART_LAYER = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"

MAX_NAME_CHARS = 53
NAME_HASH_CHARS = 12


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
    remote: Artifact | None = None
    """Set if its files have to be fetched. Where they cannot be, `location` stands in."""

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
    is_absent = from_root(f"{folder}/Chart.yaml") not in tree.files
    is_foreign = any(is_within(folder, each) or is_within(each, folder) for each, _ in artifact.foreign)
    if artifact.origin and (artifact.place == "elsewhere" or (artifact.place == "unknown" and is_absent)):
        chart = replace(chart, remote=artifact)
    elif inputs.reads_pins and artifact.has_pin:
        chart = replace(chart, remote=artifact.at_pin)
    elif is_foreign and in_tree <= inputs.chart_paths:
        chart = replace(chart, remote=replace(artifact, place="here"))
    if artifact.place == "elsewhere":
        obstacle = f"{artifact.label} is {artifact.address}, which is not this repository"
    elif is_absent:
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


def release_name(release: Resource) -> str:
    target_namespace = dig(release.body, "spec", "targetNamespace")
    default = f"{target_namespace}-{release.name}" if target_namespace else release.name
    name = str(dig(release.body, "spec", "releaseName") or default)
    if len(name) <= MAX_NAME_CHARS:
        return name
    digest = hashlib.sha256(name.encode()).hexdigest()[:NAME_HASH_CHARS]
    return f"{name[: MAX_NAME_CHARS - NAME_HASH_CHARS - 1]}-{digest}"


def release_namespace(release: Resource) -> str | None:
    return str(dig(release.body, "spec", "targetNamespace") or "") or release.namespace


def storage_namespace(release: Resource) -> str | None:
    """Where Helm keeps the release's history."""
    return str(dig(release.body, "spec", "storageNamespace") or "") or release.namespace


@dataclass(frozen=True)
class HelmRelease:
    tree: Tree
    resource: Resource
    inputs: ReleaseInputs
    """Its referents start with the objects that are rendered beside it."""
    fetched_chart: Chart | None = None
    """With this, `tree` holds the files of the chart's source."""

    @property
    def spec(self) -> Any:
        return self.resource.body.get("spec")

    @cached_property
    def chart(self) -> Chart:
        return self.fetched_chart or chart_of(self.tree, self.resource, self.find, self.inputs)

    def find(self, kind: str, name: str, namespace: str | None) -> Referent | None:
        return pick(self.inputs.referents, kind, name, namespace)


def releases_among(tree: Tree, resources: Sequence[Resource], inputs: Iterable[ReleaseInputs]) -> list[HelmRelease]:
    """`inputs` are those of each source of the target, and are read only if it has a HelmRelease."""
    releases = [each for each in resources if is_release(each.body)]
    if not releases:
        return []
    foreseen = list(inputs)
    objects = (each for each in resources if each.family == "kubernetes")
    beside = [replace(referent, namespace=each.namespace) for each in objects for referent in referents_in(each.body)]
    together = ReleaseInputs(
        referents=(*beside, *(referent for each in foreseen for referent in each.referents)),
        chart_paths=frozenset(path for each in foreseen for path in each.chart_paths),
        repository=foreseen[0].repository,
        reads_pins=any(each.reads_pins for each in foreseen),
    )
    return [HelmRelease(tree, each, together) for each in releases]


def version_bound_files(release: HelmRelease) -> set[str]:
    """The files that reach the cluster only with a new version of the chart. `valuesFiles` are packed into it too."""
    chart = release.chart
    if not chart.is_rebuilt_only_for_a_new_version:
        return set()
    return set(inputs_of(release.tree, HelmSource(chart.location, "", tuple(chart.values_files))))


def held_back(before: HelmRelease, after: HelmRelease, changed: Iterable[str]) -> list[str]:
    """Those of some changed files that Flux will not pick up. A change to the HelmChart's spec forces a build."""
    if before.chart.spec != after.chart.spec or _name_and_version(before) != _name_and_version(after):
        return []
    return sorted((version_bound_files(before) | version_bound_files(after)).intersection(changed))


def chart_file(release: HelmRelease) -> str:
    return from_root(f"{release.chart.location}/Chart.yaml")


def _name_and_version(release: HelmRelease) -> tuple[object, object]:
    declared = metadata(release.tree, chart_file(release))
    return declared.get("name"), declared.get("version")
