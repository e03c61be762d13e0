"""The folder that a Kustomization builds, what Flux picks up in it, and the edits that it asks for."""

import json
import posixpath
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from mergeops.apps.catalog.declarations import Declaration, text_at
from mergeops.apps.kustomizations import FILE_NAMES, REMOTE
from mergeops.apps.tree import Tree, from_root
from mergeops.core.resources import dig, items_at
from mergeops.integrations.flux.render.artifacts import Artifact
from mergeops.integrations.flux.render.source import FluxSource
from mergeops.repo.snapshot import is_within

IMAGE_KEYS = ("name", "newName", "newTag", "digest")


def folder_source(tree: Tree, kustomization: Declaration, artifact: Artifact) -> FluxSource | None:
    """The part of a source that follows from the spec and the folder alone. None if there is no such folder."""
    spec = kustomization.body.get("spec")
    path = _in_source(from_root(dig(spec, "path")), artifact)
    root = None if path is None else _root(tree, kustomization.home, path, artifact)
    if root is None:
        return None
    folder = from_root(f"{root}/{path}")
    if artifact.copies:
        artifact = replace(artifact, only=tuple(from_root(f"{root}/{each}") for each, _ in artifact.copies))

    def holds(file: str) -> bool:
        return file in tree.files and artifact.holds(file) and not (artifact.is_git and tree.files[file].is_symlink)

    written = [str(each) for _, each in items_at(spec, "components")]
    refused = [each for each in written if each.startswith("/") or REMOTE.match(each)]
    components = [posixpath.normpath(posixpath.join(folder, each)) for each in written if each not in refused]
    if dig(spec, "ignoreMissingComponents"):
        components = [each for each in components if any(map(holds, tree.under(each)))]
    return FluxSource(
        resources=tuple(_resources(tree, folder, holds)),
        overrides=_edits(spec, components),
        folder=folder,
        artifact=artifact,
        common_metadata=json.dumps(dig(spec, "commonMetadata") or {}),
        error=f"Flux takes only local, relative components, and {refused[0]} is not one." if refused else None,
    )


def patches_and_images(holder: Any) -> dict[str, Any]:
    """With only the keys that Flux knows. A patch's `path`, for one, must not reach Kustomize."""
    return {
        "patches": [_only(each, ("patch", "target")) for _, each in items_at(holder, "patches")],
        "images": [_only(each, IMAGE_KEYS) for _, each in items_at(holder, "images")],
    }


def _only(entry: Any, keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: dig(entry, key) for key in keys if dig(entry, key) not in (None, "")}


def _in_source(path: str, artifact: Artifact) -> str | None:
    """A generated artifact may hold a folder of its source under another name."""
    for origin, destination in artifact.copies:
        if origin == destination and is_within(destination, path):
            return path
        if is_within(path, destination):
            return from_root(f"{origin}/{path.removeprefix(destination)}")
    return None if artifact.copies else path


def _root(tree: Tree, home: str, path: str, artifact: Artifact) -> str | None:
    """The folder at which the artifact starts. For one that a pipeline packs, it may be any above the declaration."""
    if not path:
        return "" if artifact.place == "here" else None
    parts = [] if artifact.is_git else home.split("/")
    roots = ("/".join(parts[:depth]) for depth in range(len(parts) + 1))
    return next((root for root in roots if posixpath.join(root, path) in tree.folders), None)


def _resources(tree: Tree, folder: str, holds: Callable[[str], bool]) -> Iterator[str]:
    """With no kustomization, Flux takes every YAML file below, and every folder that has one."""
    if any(holds(posixpath.join(folder, name)) for name in FILE_NAMES):
        yield folder
        return
    names = {path.removeprefix(f"{folder}/").partition("/")[0] for path in tree.under(folder)}
    for child in (posixpath.join(folder, name) for name in sorted(names)):
        if child in tree.folders:
            yield from _resources(tree, child, holds)
        elif child.endswith((".yaml", ".yml")) and holds(child):
            yield child


def _edits(spec: Any, components: list[str]) -> str:
    edits = {
        "namespace": text_at(spec, "targetNamespace"),
        "namePrefix": text_at(spec, "namePrefix"),
        "nameSuffix": text_at(spec, "nameSuffix"),
        "buildMetadata": dig(spec, "buildMetadata"),
        "components": components,
        **patches_and_images(spec),
    }
    return json.dumps({key: value for key, value in edits.items() if value})
