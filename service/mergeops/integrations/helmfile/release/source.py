"""Makes the source of one release."""

import posixpath
from dataclasses import replace

from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.render.rendered import Gap
from mergeops.apps.targets import HelmSource, RemoteChart
from mergeops.integrations.helmfile.release.additions import additions_of, options_of
from mergeops.integrations.helmfile.release.values import Values, as_json, parameters_of, values_of
from mergeops.integrations.helmfile.sources import (
    Additions,
    ChartRelease,
    KustomizeRelease,
    ManifestRelease,
    ReleaseSource,
)
from mergeops.integrations.helmfile.state.merging import is_true
from mergeops.integrations.helmfile.state.releases import Release
from mergeops.integrations.helmfile.templates.stand_ins import shown

# A kustomization takes these from the release's values.
KUSTOMIZE_VALUES = ("images", "namePrefix", "nameSuffix", "namespace")


def source_of(release: Release, chart: str | RemoteChart) -> ReleaseSource:
    tree, values = release.files.tree, values_of(release)
    additions = additions_of(release, values)
    if not isinstance(chart, str) or chart not in tree.folders or posixpath.join(chart, "Chart.yaml") in tree.files:
        return _chart_release(release, chart, values, additions)
    if kustomization_in(tree, chart):
        overrides = {"namespace": release.text("namespace")} | values.merged
        chosen = {key: overrides[key] for key in KUSTOMIZE_VALUES if overrides.get(key)}
        return KustomizeRelease((chart,), as_json(chosen), additions=additions)
    if templates := [path for path in tree.under(chart) if path.endswith(".gotmpl")]:
        gap = Gap(f"{templates[0]} is a template among the release's manifests, and is left out. Read it yourself.")
        additions = replace(additions, gaps=(*additions.gaps, gap))
    return ManifestRelease(tuple(path for path in tree.under(chart) if path.endswith((".yaml", ".yml"))), additions)


def _chart_release(release: Release, chart: str | RemoteChart, values: Values, additions: Additions) -> ChartRelease:
    parameters, options = list(parameters_of(release)), options_of(release)
    flags = [each for each in HelmSource.flags if each != "--include-crds" or not is_true(options.get("skipCRDs"))]
    return ChartRelease(
        chart,
        shown(release.text("name")),
        value_files=(*values.files_below, *values.files_above),
        inline_values=as_json(values.inline) if values.inline else "",
        files_over_inline_values=len(values.files_above),
        unseen_values=values.unseen,
        parameters=tuple((flag, f"{key}={value}") for flag, key, value in parameters if flag != "--set-file"),
        file_parameters=tuple((key, path) for flag, key, path in parameters if flag == "--set-file"),
        kube_version=release.text("kubeVersion"),
        api_versions=tuple(map(str, release.fields.get("apiVersions") or ())),
        flags=(*flags, *(["--skip-schema-validation"] if is_true(options.get("skipSchemaValidation")) else [])),
        additions=additions,
    )
