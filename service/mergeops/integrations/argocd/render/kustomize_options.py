"""A source's `kustomize` options, with Argo CD's variables filled in."""

import json
import posixpath
from typing import Any

from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.source_lines import as_written
from mergeops.apps.targets import KustomizeSource
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.render.build_environment import BuildEnvironment

TEXTS = ("namePrefix", "nameSuffix", "namespace", "kubeVersion")
AS_GIVEN = (
    "apiVersions",
    "forceCommonAnnotations",
    "forceCommonLabels",
    "labelIncludeTemplates",
    "labelWithoutSelector",
)


def kustomize_source(tree: Tree, folder: str, options: Any, environment: BuildEnvironment) -> KustomizeSource:
    if not kustomization_in(tree, folder):
        raise InputError(f"It has `kustomize` options, but {folder or 'the root'} has no kustomization.")
    annotations = _pairs(options, "commonAnnotations")
    if dig(options, "commonAnnotationsEnvsubst"):
        annotations = {key: environment.expand(value) for key, value in annotations.items()}
    components = [str(each) for _, each in items_at(options, "components")]
    if dig(options, "ignoreMissingComponents"):
        components = [each for each in components if tree.resolve(posixpath.join(folder, each)) in tree.folders]
    edits = {
        **{key: dig(options, key) for key in AS_GIVEN},
        **{key: str(dig(options, key) or "") for key in TEXTS},
        "images": [environment.expand(str(each)) for _, each in items_at(options, "images")],
        "replicas": [_replicas(each) for _, each in items_at(options, "replicas")],
        "commonLabels": {key: environment.expand(value) for key, value in _pairs(options, "commonLabels").items()},
        "commonAnnotations": annotations,
        "patches": [each for _, each in items_at(options, "patches")],
        "components": components,
    }
    return KustomizeSource((folder,), edits=json.dumps({key: value for key, value in edits.items() if value}))


def _pairs(options: Any, key: str) -> dict[str, str]:
    return {str(path[-1]): as_written(value) for path, value in items_at(options, key)}


def _replicas(entry: Any) -> dict[str, Any]:
    """The count may be written as a number or as text."""
    name, count = dig(entry, "name"), str(dig(entry, "count"))
    if not count.isdecimal():
        raise InputError(f"The replica count of {name} is not a number.")
    return {"name": name, "count": int(count)}
