"""Which of the repository's files feed a source, and which submodules. Nothing is fetched to tell."""

import json
from collections.abc import Set
from typing import Any

from mergeops.apps.charts import release_inputs
from mergeops.apps.facts import fact
from mergeops.apps.kustomizations import Closure, Edit, closure_of, kustomization_in
from mergeops.apps.kustomize_edits import edited_kustomization
from mergeops.apps.targets import (
    HelmSource,
    KubernetesSource,
    KustomizeSource,
    ManifestSource,
    OpaqueSource,
    Source,
    WorkflowSource,
)
from mergeops.apps.tree import Tree, files_behind
from mergeops.repo.snapshot import is_within


def wrapping_kustomization(source: KustomizeSource) -> dict[str, Any]:
    """The source as one kustomization at the repository's root."""
    return {**json.loads(source.overrides), "resources": [each or "." for each in source.resources]}


def source_closure(tree: Tree, source: KustomizeSource, then: Edit = lambda _, content: content) -> Closure:
    """What building a source reads, once Argo CD has written its options into the kustomization."""
    edits = json.loads(source.edits)
    edited = kustomization_in(tree, source.resources[0]) if edits else None

    def edit(path: str, content: dict[str, Any]) -> dict[str, Any]:
        return then(path, edited_kustomization(content, edits) if path == edited else content)

    return closure_of(tree, wrapping_kustomization(source), edit)


@fact
def transforms_objects(tree: Tree, source: KustomizeSource) -> bool:
    return source_closure(tree, source).transforms


@fact
def inputs_of(tree: Tree, source: Source) -> frozenset[str]:
    """A file that is named but missing counts, so that deleting or adding it is noticed."""
    own = _own_inputs(tree, source)
    return frozenset(own | source.when_fetched.inputs if source.when_fetched else own)


def _own_inputs(tree: Tree, source: Source) -> set[str]:
    match source:
        case HelmSource():
            return release_inputs(tree, source, has_all_values=True).union(source.override_files)
        case KustomizeSource():
            return source_closure(tree, source).inputs.union(source.override_files)
        case ManifestSource(paths):
            return set(source.override_files).union(*(files_behind(tree, path) for path in paths))
        case WorkflowSource(path):
            return {path}
        case OpaqueSource(folder=folder):
            return set() if folder is None else set(tree.under(folder))
        case KubernetesSource():
            return {*source.inputs, *source.override_files}
    return set(source.inputs)


def submodules_read_by(tree: Tree, source: Source, inputs: Set[str]) -> set[str]:
    """Those that hold one of a source's inputs, or that lie in its chart or in a folder that it takes whole."""
    folders: list[str] = []
    if isinstance(source, HelmSource) and isinstance(source.chart, str):
        folders = [source.chart]
    elif isinstance(source, KustomizeSource):
        folders = list(source.resources)
    holding = {each for each in tree.submodules if any(is_within(path, each) for path in (*inputs, *folders))}
    in_chart = folders if isinstance(source, HelmSource) else []
    return holding | {each for each in tree.submodules if any(is_within(each, folder) for folder in in_chart)}
