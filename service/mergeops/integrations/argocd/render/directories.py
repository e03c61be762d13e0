"""A source that is a folder of plain manifests: which files Argo CD takes, and what it reads in each."""

import posixpath
from typing import Any

from mergeops.apps.catalog.globs import flat_glob
from mergeops.apps.documents import load
from mergeops.apps.targets import ManifestSource, OpaqueSource, Source
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig

SUFFIXES = (".yaml", ".yml", ".json", ".jsonnet")
SKIP_MARKER = "+argocd:skip-file-rendering"
SIGNS_OF_A_MANIFEST = ("apiVersion:", "kind:", "metadata:")


def directory_sources(tree: Tree, folder: str, options: Any) -> list[Source]:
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
    reason = "It is written in Jsonnet, which is not evaluated. Check its output yourself, or commit it."
    return [*([manifests] if manifests.paths else []), OpaqueSource(reason, folder)]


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
