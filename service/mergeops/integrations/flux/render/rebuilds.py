"""When Flux builds a chart in git anew. By default it does so only for a new version, whatever else has changed."""

from collections.abc import Iterable

from mergeops.apps.charts import metadata
from mergeops.apps.inputs import inputs_of
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import from_root
from mergeops.integrations.flux.render.releases import HelmRelease


def version_bound_files(release: HelmRelease) -> set[str]:
    """The files that reach the cluster only with a new version of the chart. `valuesFiles` are packed into it too."""
    chart = release.chart
    if not chart.is_rebuilt_only_for_a_new_version:
        return set()
    return inputs_of(release.tree, HelmSource(chart.location, "", tuple(chart.values_files)))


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
