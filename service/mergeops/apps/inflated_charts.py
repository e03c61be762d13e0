"""The Helm releases that a kustomization asks Kustomize to render."""

import json
import posixpath
from collections.abc import Iterator
from typing import Any

from mergeops.apps.targets import HelmSource, RemoteChart
from mergeops.apps.tree import Tree
from mergeops.core.resources import dig, items_at

FLAGS = {"includeCRDs": "--include-crds", "skipTests": "--skip-tests", "skipHooks": "--no-hooks"}
# What `helm template` calls a release that is given no name.
UNNAMED_RELEASE = "release-name"

Inflated = tuple[HelmSource, str | None]
"""A release, and the namespace that its templates see."""


def inflated_charts(tree: Tree, folder: str, content: dict[str, Any]) -> Iterator[Inflated]:
    """Each of a kustomization's `helmCharts`."""
    for _, entry in items_at(content, "helmCharts"):
        source = inflated_chart(tree, folder, entry, dig(content, "helmGlobals", "chartHome"))
        yield source, str(dig(entry, "namespace") or content.get("namespace") or "") or None


def inflated_chart(tree: Tree, folder: str, entry: Any, chart_home: Any) -> HelmSource:
    """For one of `helmCharts`, or for the configuration of a HelmChartInflationGenerator, which has the same keys."""
    name, version = str(dig(entry, "name")), str(dig(entry, "version") or "")
    home = posixpath.join(folder, str(chart_home or "charts"))
    vendored = (tree.resolve(f"{home}/{each}") for each in (f"{name}-{version}/{name}", name))
    local = next((each for each in vendored if f"{each}/Chart.yaml" in tree.files), None)
    inline, merge = dig(entry, "valuesInline") or {}, dig(entry, "valuesMerge")
    first = [] if not dig(entry, "valuesFile") or (inline and merge == "replace") else [str(entry["valuesFile"])]
    later = [str(each) for _, each in items_at(entry, "additionalValuesFiles")]
    packaged: tuple[tuple[int, str], ...] = ()
    if inline and merge == "merge":
        # The inline values only fill in what the first file lacks, and that file is by default the chart's own.
        if not first and local:
            first = [posixpath.relpath(f"/{local}/values.yaml", f"/{folder}")]
        packaged = () if first else ((0, "values.yaml"),)
        first, later = [], [*first, *later]
    first_paths, later_paths = ([_path(folder, each) for each in part if "://" not in each] for part in (first, later))
    return HelmSource(
        chart=local or RemoteChart(str(dig(entry, "repo") or ""), name, version),
        release=str(dig(entry, "releaseName") or name),
        value_files=(*first_paths, *later_paths),
        inline_values=json.dumps(inline, ensure_ascii=False),
        packaged_value_files=packaged,
        files_over_inline_values=len(later_paths) + len(packaged),
        unseen_values=tuple(each for each in (*first, *later) if "://" in each),
        name_template=str(dig(entry, "releaseName") or dig(entry, "nameTemplate") or UNNAMED_RELEASE),
        kube_version=str(dig(entry, "kubeVersion") or ""),
        api_versions=tuple(str(each) for _, each in items_at(entry, "apiVersions")),
        flags=tuple(flag for key, flag in FLAGS.items() if dig(entry, key)),
        sees_cluster=False,
    )


def _path(folder: str, written: str) -> str:
    return posixpath.normpath(posixpath.join(folder, written))
