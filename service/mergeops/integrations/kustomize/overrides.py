"""What kustomizations write over a remote base that could not be fetched: images, counts, patches and literals.

A partial build drops all of these, yet they are what git says about the app. Like the values of a missing chart, they
stand in for the objects when someone asks a question.
"""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from mergeops.apps.documents import load
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.render.remote_bases import FetchedClosure
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.kustomize.partial import PATCH_SECTIONS

Layer = tuple[str, dict[str, Any]]
"""A kustomization's folder and its content."""
Override = tuple[str, str, dict[str, Any]]
"""A kind, a name, and the fields that are set."""


def overrides_of_missing_bases(
    fetched: FetchedClosure, top: dict[str, Any], built: Sequence[Resource]
) -> list[Resource]:
    """One resource for each object that is not among those `built`. An outer layer wins over an inner one."""
    merged: dict[tuple[str, str], dict[str, Any]] = {}
    for folder, content in _layers_over_missing(fetched, "", top, ()):
        for kind, name, body in _overrides(fetched.tree, folder, content):
            if not any(_is_for(each, kind, name) for each in built):
                merged[kind, name] = _merged(merged.get((kind, name), {}), body)
    return [Resource("values", kind, name, body) for (kind, name), body in merged.items()]


def _layers_over_missing(
    fetched: FetchedClosure, path: str, content: dict[str, Any], above: tuple[str, ...], *, is_over: bool = False
) -> list[Layer]:
    """In the order in which Kustomize applies them. A component acts on whatever its includer has."""
    folder, layers = posixpath.dirname(path), list[Layer]()
    tree, closure = fetched.tree, fetched.closure
    is_over = is_over or any(gap.path == path for gap in fetched.gaps)
    for section in ("resources", "bases", "components"):
        for _, entry in items_at(content, section):
            inner = kustomization_in(tree, tree.resolve(posixpath.normpath(posixpath.join(folder, str(entry)))))
            if inner in closure.kustomizations and inner not in above:
                passed_on = section == "components" and (is_over or bool(layers))
                own = closure.kustomizations[inner]
                layers += _layers_over_missing(fetched, inner, own, (*above, inner), is_over=passed_on)
    return [*layers, (folder, content)] if is_over or layers else []


def _overrides(tree: Tree, folder: str, content: dict[str, Any]) -> Iterator[Override]:
    for _, generator in items_at(content, "configMapGenerator"):
        literals = (str(each).partition("=") for _, each in items_at(generator, "literals"))
        yield "ConfigMap", str(dig(generator, "name")), {"data": {key: text.strip("\"'") for key, _, text in literals}}
    for section in (*PATCH_SECTIONS, "patchesJson6902"):
        for _, entry in items_at(content, section):
            with suppress(InputError):
                yield from _patched(tree, folder, entry)
    for _, count in items_at(content, "replicas"):
        yield "Deployment", str(dig(count, "name")), {"spec": {"replicas": dig(count, "count")}}
    for _, image in items_at(content, "images"):
        repository = str(dig(image, "newName") or dig(image, "name"))
        version = {"tag": dig(image, "newTag"), "digest": dig(image, "digest")}
        fields = {"repository": repository, **(version if any(version.values()) else {})}
        yield "Image", repository.rpartition("/")[2], {"image": fields}


def _patched(tree: Tree, folder: str, entry: Any) -> Iterator[Override]:
    written = str(entry if isinstance(entry, str) else dig(entry, "patch") or dig(entry, "path"))
    file, target = posixpath.normpath(posixpath.join(folder, written)), dig(entry, "target")
    for document in load(tree.text(file) if file in tree.files else written):
        kind = dig(target, "kind") or dig(document, "kind")
        name = dig(target, "name") if target else dig(document, "metadata", "name")
        if kind and isinstance(document, list):
            yield from ((str(kind), str(name or "*"), body) for body in map(_set_by, document) if body)
        elif kind and isinstance(document, dict) and "$patch" not in document:
            body = {key: each for key, each in document.items() if key not in ("apiVersion", "kind", "metadata")}
            yield str(kind), str(name or "*"), body


def _set_by(operation: Any) -> Any:
    """Of a JSON patch. The list that an index points into is not here, so the index stays a key."""
    if dig(operation, "op") not in ("add", "replace", "remove"):
        return None
    value = dig(operation, "value")
    for key in reversed(str(dig(operation, "path")).split("/")[1:]):
        value = [value] if key == "-" else {key.replace("~1", "/").replace("~0", "~"): value}
    return value if isinstance(value, dict) else None


def _is_for(built: Resource, kind: str, name: str) -> bool:
    """A name may have gained a prefix or a suffix on its way out."""
    if kind == "Image":
        return any(f"{name}{mark}" in str(built.body.get("spec")) for mark in ":@")
    return built.kind == kind and name in built.name


def _merged(inner: Any, outer: Any) -> Any:
    if isinstance(inner, dict) and isinstance(outer, dict):
        return inner | {key: _merged(inner.get(key), each) for key, each in outer.items()}
    if isinstance(inner, list) and isinstance(outer, list) and all(dig(each, "name") for each in (*inner, *outer)):
        return list(_merged(*({str(each["name"]): each for each in side} for side in (inner, outer))).values())
    return outer
