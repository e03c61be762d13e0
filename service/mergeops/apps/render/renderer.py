"""Renders a target, whatever it is made from."""

import json
import posixpath
import re
from collections.abc import Collection

from mergeops.apps.documents import load, load_mapping
from mergeops.apps.render.rendered import SHAPE_ERRORS, Gap, Rendered, as_resources, shape_problem
from mergeops.apps.targets import (
    HelmSource,
    KubernetesSource,
    KustomizeSource,
    ManifestSource,
    OpaqueSource,
    Source,
    Target,
    WorkflowSource,
)
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import Identity, Resource
from mergeops.integrations.argocd.render.applied import applied_objects
from mergeops.integrations.argocd.render.directories import documents_of
from mergeops.integrations.flux.render.build import render_flux
from mergeops.integrations.flux.render.install import render_release
from mergeops.integrations.flux.render.objects import FluxObjects
from mergeops.integrations.flux.render.source import FluxSource
from mergeops.integrations.helm.render.releases import render_helm
from mergeops.integrations.kustomize.render import render_kustomize
from mergeops.integrations.terraform.render.roots import Root

MAX_RELEASE_DEPTH = 3
ESCAPED_PAIR = re.compile(r"(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)


def render(tree: Tree, target: Target, hosts: Collection[str], flux: FluxObjects) -> Rendered:
    """Never raises for bad input: the result says what is wrong."""
    rendered = Rendered()
    try:
        for source in target.sources:
            rendered.add(_render_source(tree, source, target.namespace, hosts))
        if any(isinstance(each, KubernetesSource) and each.by_argocd for each in target.sources):
            applied = applied_objects(rendered.resources)
            kept = set(applied)
            rendered.shadowed = [each for each in rendered.resources if each not in kept]
            rendered.resources = applied
        _install_releases(rendered, target, hosts, flux)
    except InputError as error:
        rendered.error = str(error)
    except SHAPE_ERRORS as error:
        return Rendered(gaps=[Gap(f"{target.label} was not rendered: {shape_problem(error)}.")])
    return rendered


def _install_releases(rendered: Rendered, target: Target, hosts: Collection[str], flux: FluxObjects) -> None:
    """A chart may hold further HelmReleases, so this goes on until none are new."""
    installed: set[Identity] = set()
    for depth in range(MAX_RELEASE_DEPTH + 1):
        new = [each for each in flux.releases(target, rendered.resources) if each.resource.identity not in installed]
        if not new:
            return
        if depth == MAX_RELEASE_DEPTH:
            raise InputError(f"Its HelmReleases install one another more than {MAX_RELEASE_DEPTH} deep.")
        for release in new:
            installed.add(release.resource.identity)
            rendered.add(render_release(release, hosts))


def _render_source(tree: Tree, source: Source, namespace: str | None, hosts: Collection[str]) -> Rendered:
    match source:
        case HelmSource():
            return render_helm(tree, source, namespace, hosts)
        case FluxSource():
            return render_flux(tree, source, namespace, hosts)
        case KustomizeSource():
            return render_kustomize(tree, source, namespace, hosts)
        case ManifestSource():
            return _manifests(tree, source, namespace)
        case WorkflowSource(path):
            return _workflow(tree, path)
        case OpaqueSource(is_rejected=True):
            return Rendered(error=source.reason)
        case OpaqueSource():
            gap = Gap(source.reason, None, None, source.cause, source.fingerprint, source.is_assumption)
            return Rendered(gaps=[gap])
    return _terraform(tree, source)


def _manifests(tree: Tree, source: ManifestSource, namespace: str | None) -> Rendered:
    rendered = Rendered()
    tree.preload(source.paths)
    for path in source.paths:
        try:
            text = _as_yaml(path, tree.text(path))
            rendered.resources += as_resources(documents_of(path, text) if source.by_argocd else load(text), namespace)
        except InputError as error:
            rendered.error = f"{path}: {error}"
    return rendered


def _as_yaml(path: str, text: str) -> str:
    """JSON is YAML, but for the pair of escapes by which it spells an emoji."""
    return ESCAPED_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text) if path.endswith(".json") else text


def _workflow(tree: Tree, path: str) -> Rendered:
    try:
        return Rendered([Resource("workflow", "Workflow", posixpath.basename(path), load_mapping(tree.text(path)))])
    except InputError as error:
        return Rendered(gaps=[Gap(f"The workflow could not be read: {error}", path)])


def _terraform(tree: Tree, root: Root) -> Rendered:
    from mergeops.integrations.terraform.render.evaluate import evaluate, remote_module_in

    found = evaluate(tree, root)
    if not found.is_complete:
        return Rendered(
            error="; ".join(f"{path}: {reason}" for path, reason in found.problems if not remote_module_in(reason))
        )
    gaps = [Gap(reason, path, remote_module_in(reason)) for path, reason in found.problems]
    return Rendered(found.resources, gaps, moved=found.moved, forgotten=found.forgotten)
