"""Renders an Application's sources: which files Argo CD reads in a folder, and which objects it really applies."""

import posixpath
from collections.abc import Hashable, Iterable
from typing import Any

from mergeops.apps.documents import load
from mergeops.apps.globs import flat_glob
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.renderer import Renderer, renderer_named
from mergeops.apps.targets import ManifestSource, Source
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.argocd.render.options import BuildEnvironment
from mergeops.integrations.kubernetes.render import render_manifests
from mergeops.remote.fetcher import Fetcher

SUFFIXES = (".yaml", ".yml", ".json", ".jsonnet")
SKIP_MARKER = "+argocd:skip-file-rendering"
SIGNS_OF_A_MANIFEST = ("apiVersion:", "kind:", "metadata:")

TEST_HOOKS = frozenset({"test", "test-success", "test-failure"})


def render_source(tree: Tree, source: Source, namespace: str | None, fetcher: Fetcher) -> Rendered:
    """For a chart or a kustomization, all that Argo CD does differently is already in the source."""
    if isinstance(source, ManifestSource):
        return render_manifests(tree, source, namespace, fetcher, documents_of)
    return renderer_named(source.kind).render(tree, source, namespace, fetcher)


def applied_objects(resources: Iterable[Resource]) -> list[Resource]:
    """Of two objects with the same identity the last wins, and a Helm test is never run."""
    by_identity: dict[Hashable, Resource] = {}
    for each in resources:
        # `identity` lacks the hash that Kustomize gives a generated object, and all `generateName` objects count.
        name = dig(each.body, "metadata", "name") if each.family == "kubernetes" else None
        by_identity[(each.identity, str(name)) if name else each] = each
    return [each for each in by_identity.values() if not _is_only_a_test(each)]


def _is_only_a_test(resource: Resource) -> bool:
    annotations = dig(resource.body, "metadata", "annotations")
    hooks = {each.strip() for each in str(dig(annotations, "helm.sh/hook")).split(",")}
    return hooks <= TEST_HOOKS and not dig(annotations, "argocd.argoproj.io/hook")


RENDERER = Renderer(render_source, applied_objects)


def directory_sources(tree: Tree, folder: str, options: Any, environment: BuildEnvironment) -> list[Source]:
    include, exclude = (str(dig(options, key) or "") for key in ("include", "exclude"))
    is_included, is_excluded = flat_glob(include or "*"), flat_glob(exclude)
    paths = []
    for path in tree.under(folder) if dig(options, "recurse") else tree.folders.get(folder, []):
        inside = posixpath.relpath(f"/{path}", f"/{folder}")
        if path.endswith(SUFFIXES) and is_included(inside) and not is_excluded(inside) and _is_file(tree, path):
            paths.append(path)
    # The order in which Argo CD walks the folder decides which of two objects of the same name wins.
    paths.sort(key=lambda path: path.split("/"))
    manifests = ManifestSource(tuple(path for path in paths if not path.endswith(".jsonnet")))
    if len(manifests.paths) == len(paths):
        return [manifests]
    from mergeops.integrations.argocd.render.jsonnet_options import jsonnet_source

    programs = [path for path in paths if path.endswith(".jsonnet")]
    jsonnet = jsonnet_source(tree, folder, programs, dig(options, "jsonnet"), environment)
    return [*([manifests] if manifests.paths else []), jsonnet]


def documents_of(path: str, text: str) -> tuple[Any, ...]:
    """Argo CD passes over a YAML file that it cannot read, unless that file looks like a manifest."""
    if SKIP_MARKER in text:
        return ()
    if path.endswith(".json"):
        return load(text)
    looks_like_manifest = all(sign in text for sign in SIGNS_OF_A_MANIFEST)
    try:
        documents = load(text)
    except InputError:
        if looks_like_manifest:
            raise
        return ()
    if all(dig(each, "kind") for each in documents):
        return documents
    if looks_like_manifest or dig(documents[0], "kind"):
        raise InputError(f"a document has no `kind`. If the file is no manifest, mark it with `# {SKIP_MARKER}`.")
    return ()


def _is_file(tree: Tree, path: str) -> bool:
    """Argo CD passes over a symlink to a folder or to nothing."""
    try:
        return tree.resolve(path) in tree.files
    except InputError:
        return True  # Rendering will report it.
