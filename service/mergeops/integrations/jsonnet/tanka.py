"""Tanka's rules: where a project's imports are looked for, what an environment is, and which objects it applies."""

import hashlib
import json
import posixpath
from collections.abc import Iterator
from typing import Any

from mergeops.apps.render.rendered import is_object, objects_in
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import CLUSTER_SCOPED, dig, items_at
from mergeops.integrations.jsonnet.evaluation import Program
from mergeops.integrations.jsonnet.imports import Imports
from mergeops.integrations.jsonnet.sources import Variable

ENVIRONMENT = "tanka.dev/environment"
LABEL_CHARS = 48
# The file's inline environments. Jsonnet is lazy, so the `data` of those that are not wanted costs nothing.
INLINE = """
local wanted(environment) = %(wanted)s;
local environments(value) =
  if std.isArray(value) then std.flatMap(environments, value)
  else if !std.isObject(value) then []
  else if !std.objectHas(value, 'apiVersion') || !std.objectHas(value, 'kind')
  then environments(std.objectValues(value))
  else if value.kind != 'Environment' then []
  else [if wanted(value) then value else value { data:: super.data }];
local main = import 'main.jsonnet';
environments(if std.isFunction(main) then main() else main)
"""


def libraries_of(root: str, main: str) -> list[str]:
    base = posixpath.dirname(main)
    return [base, posixpath.join(root, "lib"), posixpath.join(base, "vendor"), posixpath.join(root, "vendor")]


def spec_path(main: str) -> str:
    return posixpath.join(posixpath.dirname(main), "spec.json")


def static_environment(tree: Tree, root: str, main: str) -> dict[str, Any]:
    """From its `spec.json`. It is named after its folder, whatever the file says."""
    try:
        written = json.loads(tree.text(spec_path(main)))
    except ValueError as error:
        raise InputError(f"{spec_path(main)} is not JSON: {error}") from error
    return completed(written, root, main, posixpath.relpath(f"/{posixpath.dirname(main)}", f"/{root}"))


def completed(written: Any, root: str, main: str, name: str | None = None) -> dict[str, Any]:
    """With Tanka's defaults."""
    metadata, spec = (dig(written, key) or {} for key in ("metadata", "spec"))
    if not all(isinstance(each, dict) for each in (written, metadata, spec)):
        raise InputError(f"The environment of {main}, and its `metadata` and `spec`, must hold keys and values.")
    return {
        "apiVersion": "tanka.dev/v1alpha1",
        "kind": "Environment",
        "metadata": metadata
        | {"name": name or metadata.get("name"), "namespace": posixpath.relpath(f"/{main}", f"/{root}")},
        "spec": {"namespace": "default", "resourceDefaults": {}, "expectVersions": {}} | spec,
    }


def static_program(main: str, imports: Imports, environment: dict[str, Any]) -> Program:
    return Program(main, imports, [Variable(ENVIRONMENT, json.dumps(environment), True)], for_tanka=True)


def inline_program(main: str, imports: Imports, name: str | None, *, with_data: bool) -> Program:
    """It gives a list of the file's environments. With `with_data`, the named one has its `data`, or else all do."""
    wanted = f"environment.metadata.name == {json.dumps(name)}" if name else json.dumps(with_data)
    imports.found[posixpath.dirname(main), "main.jsonnet"] = main
    path = posixpath.join(posixpath.dirname(main), "<tanka>")
    return Program(path, imports, for_tanka=True, snippet=INLINE % {"wanted": wanted})


def applied_objects(data: Any, environment: dict[str, Any]) -> list[dict[str, Any]]:
    """With the namespace, labels and annotations that the environment adds."""
    defaults = {part: dig(environment, "spec", "resourceDefaults", part) or {} for part in ("labels", "annotations")}
    injected = {"labels": {ENVIRONMENT: _label_of(environment)}} if environment["spec"].get("injectLabels") else {}
    objects = []
    for body in objects_in(_objects_below(data, "")):
        metadata = body.get("metadata") or {}
        if (namespace := environment["spec"]["namespace"]) and _is_namespaced(body) and not metadata.get("namespace"):
            metadata = metadata | {"namespace": namespace}
        merged = {part: pairs | (metadata.get(part) or {}) | injected.get(part, {}) for part, pairs in defaults.items()}
        objects.append(body | {"metadata": metadata | {part: pairs for part, pairs in merged.items() if pairs}})
    return objects


def _is_namespaced(body: dict[str, Any]) -> bool:
    said = dig(body, "metadata", "annotations", "tanka.dev/namespaced")
    return said == "true" if said else body["kind"] not in CLUSTER_SCOPED


def _objects_below(value: Any, place: str) -> Iterator[dict[str, Any]]:
    if is_object(value):
        yield value
    elif isinstance(value, dict | list):
        for (key,), member in items_at(value):
            if key != "__ksonnet" and (member is not None or isinstance(value, list)):
                yield from _objects_below(member, f"{place}.{key}")
    elif place or value is not None:
        raise InputError(f"Tanka rejects `{place or '.'}`, which is in no object with an `apiVersion` and a `kind`.")


def _label_of(environment: dict[str, Any]) -> str:
    fields = environment["spec"].get("tankaEnvLabelFromFields") or (".metadata.name", ".metadata.namespace")
    parts = (str(dig(environment, *each.removeprefix(".").split("."))) for each in fields)
    return hashlib.sha256(":".join(parts).encode()).hexdigest()[:LABEL_CHARS]
