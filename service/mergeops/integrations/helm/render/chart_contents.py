"""Gathers the files of a chart in the repository for Helm, with its dependencies."""

import posixpath
from collections.abc import Collection

from mergeops.apps.chart_archives import unpack_subcharts, without_outside_schemas
from mergeops.apps.charts import chart_files
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.integrations.helm.render.chart_dependencies import LOCKS, Dependencies, LocalChart


def local_chart(tree: Tree, folder: str, hosts: Collection[str], release: HelmSource | None = None) -> LocalChart:
    """An empty chart stands in for a dependency that cannot be had, so that the rest still renders."""
    paths = chart_files(tree, folder, release)
    if "Chart.yaml" not in paths:
        raise InputError(f"There is no Chart.yaml in {folder}.")
    # Its rules have been applied. Helm would apply them again, to the archives that are unpacked here.
    paths.pop(".helmignore", None)
    tree.preload(paths.values())
    chart = LocalChart(unpack_subcharts({inside: tree.content(path) for inside, path in paths.items()}))
    by_argocd = bool(release and release.by_argocd)
    for path in [path for path in chart.files if (path if by_argocd else posixpath.basename(path)) in LOCKS]:
        Dependencies(chart, path, paths.get(path), hosts).complete(by_argocd=by_argocd)
    for each in chart.missing:
        chart.files[f"{each.folder}/values.yaml"] = _defaults_of_namesake(tree, each.chart.name)
    chart.files = without_outside_schemas(chart.files)
    return chart


def _defaults_of_namesake(tree: Tree, name: str) -> bytes:
    """A repository that publishes charts may hold the dependency's source, whose defaults its parent relies on."""
    folders = [each for each in tree.folders if posixpath.basename(each) == name and f"{each}/Chart.yaml" in tree.files]
    values = f"{folders[0]}/values.yaml" if len(folders) == 1 else ""
    return tree.content(values) if values in tree.files else b""
