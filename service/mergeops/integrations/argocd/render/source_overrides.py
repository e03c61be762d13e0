"""The `.argocd-source` files in a source's folder, which override what the Application says about that source."""

import posixpath
from typing import Any

from mergeops.apps.catalog.declarations import text_at
from mergeops.apps.documents import load
from mergeops.apps.merge_patch import merge_patched
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at

SHARED_FILE = ".argocd-source.yaml"
FIXED_FIELDS = ("chart", "path", "repoURL", "targetRevision")
USUAL_NAMESPACES = (None, "argocd", "argo-cd", "openshift-gitops")
"""Those in which Argo CD itself is installed, unless someone chose another."""


def instance_name(tree: Tree, application: dict[str, Any], folder: str | None) -> str:
    """Outside Argo CD's own namespace an Application goes by `NAMESPACE_NAME`. Only a file of that name shows it."""
    name, namespace = text_at(application, "metadata", "name") or "", text_at(application, "metadata", "namespace")
    qualified = f"{namespace}_{name}"
    if namespace in USUAL_NAMESPACES or folder is None:
        return name
    return qualified if override_paths(folder, qualified)[1] in tree.files else name


def override_paths(folder: str, name: str) -> tuple[str, str]:
    """The later one wins."""
    return posixpath.join(folder, SHARED_FILE), posixpath.join(folder, f".argocd-source-{name}.yaml")


def overridden(tree: Tree, source: dict[str, Any], paths: tuple[str, ...]) -> dict[str, Any]:
    for path in (path for path in paths if path in tree.files):
        try:
            patch = next(iter(load(tree.text(path))), None)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        if not isinstance(patch, dict):
            raise InputError(f"{path} must hold keys and values. If it overrides nothing, delete it.")
        for _, parameter in items_at(patch, "helm", "parameters"):
            if not isinstance(dig(parameter, "value"), str | None):
                raise InputError(f"{path}: the value of the parameter {parameter.get('name')} must be in quotes.")
        patch = {key: value for key, value in patch.items() if key not in FIXED_FIELDS}
        source = _decoded_over(source, merge_patched(source, patch))
    return source


def _decoded_over(old: Any, new: Any) -> Any:
    """Argo CD decodes the patched JSON into the source that it already has.

    So `null` removes nothing, and an item of a list keeps what it leaves out from the item that was in its place.
    """
    if isinstance(old, dict) and isinstance(new, dict):
        merged = {key: _decoded_over(old.get(key), value) for key, value in new.items() if key != "valuesObject"}
        return old | new | merged
    if isinstance(old, list) and isinstance(new, list):
        return [_decoded_over(dig(old, position), each) for position, each in enumerate(new)]
    return new
