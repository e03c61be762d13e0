"""The source of a Flux Kustomization, as kustomize-controller would build it."""

import json
import posixpath
from collections.abc import Iterator
from itertools import pairwise

from mergeops.apps.catalog.declarations import Declaration, DeclaredSources, text_at
from mergeops.apps.flux.objects import FluxObjects
from mergeops.apps.flux.source import FluxSource
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.resources import dig, items_at
from mergeops.apps.targets import OpaqueSource
from mergeops.apps.tree import Tree, from_root
from mergeops.core.errors import InputError

OPTIONS = ("patches", "images", "namePrefix", "nameSuffix")


def kustomization_sources(tree: Tree, kustomization: Declaration, objects: FluxObjects) -> DeclaredSources:
    folder = _folder(tree, kustomization)
    if folder is None:
        path = dig(kustomization.body, "spec", "path")
        return DeclaredSources((OpaqueSource(f"Its path, {path}, is not in this repository."),))
    variables, holders = _variables(kustomization, objects)
    source = FluxSource(tuple(_resources(tree, folder)), _overrides(kustomization, folder), variables)
    return DeclaredSources((source,), folder, frozenset(holders))


def _folder(tree: Tree, kustomization: Declaration) -> str | None:
    """The path starts at the source's root, which for an OCI artifact may be a folder above the declaration."""
    path = from_root(dig(kustomization.body, "spec", "path"))
    if not path:
        return "" if dig(kustomization.body, "spec", "sourceRef", "name") == "flux-system" else None
    parts = kustomization.home.split("/")
    candidates = ("/".join([*parts[:depth], path]).lstrip("/") for depth in range(len(parts) + 1))
    return next((each for each in candidates if each in tree.folders), None)


def _cluster(kustomization: Declaration) -> str | None:
    parts = kustomization.home.split("/")[:-1]
    return next((name for parent, name in pairwise(parts) if parent == "clusters"), None)


def _resources(tree: Tree, folder: str) -> Iterator[str]:
    """With no kustomization, Flux takes every manifest below, and every folder that has one."""
    if kustomization_in(tree, folder):
        yield folder
        return
    yield from (path for path in tree.folders[folder] if _is_manifest(tree, path))
    below = {path.removeprefix(f"{folder}/").partition("/")[0] for path in tree.under(folder)}
    for child in sorted(posixpath.join(folder, name) for name in below if not name.startswith(".")):
        if child in tree.folders:
            yield from _resources(tree, child)


def _is_manifest(tree: Tree, path: str) -> bool:
    try:
        return path.endswith((".yaml", ".yml")) and b"apiVersion" in tree.content(path)
    except InputError:
        return True  # Rendering will report it.


def _overrides(kustomization: Declaration, folder: str) -> str:
    spec = kustomization.body.get("spec")
    overrides = {key: dig(spec, key) for key in OPTIONS} | {"namespace": text_at(spec, "targetNamespace")}
    overrides["components"] = [posixpath.join(folder, str(each)) for _, each in items_at(spec, "components")]
    return json.dumps({key: value for key, value in overrides.items() if value})


def _variables(kustomization: Declaration, objects: FluxObjects) -> tuple[tuple[tuple[str, str], ...] | None, set[str]]:
    """The variables whose values are in git, and the files that hold them."""
    post_build = dig(kustomization.body, "spec", "postBuild")
    if not post_build:
        return None, set()
    found, holders = dict[object, object](), set[str]()
    for _, reference in items_at(post_build, "substituteFrom"):
        named = objects.config_maps(str(dig(reference, "name"))) if dig(reference, "kind") == "ConfigMap" else []
        # With one per cluster, take this cluster's; never guess.
        ours = named if len(named) == 1 else [each for each in named if _cluster(each) == _cluster(kustomization)]
        if len(ours) == 1:
            found |= {path[-1]: value for path, value in items_at(ours[0].body, "data")}
            holders |= ours[0].files
    found |= {path[-1]: value for path, value in items_at(post_build, "substitute")}
    return tuple(sorted((str(name), str(value)) for name, value in found.items())), holders
