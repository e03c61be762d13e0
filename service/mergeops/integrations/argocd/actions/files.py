"""Where a repository keeps its Argo CD objects, and the edits that add one there or take one out."""

import codecs
import posixpath
import re
from collections.abc import Iterator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.declarations import Declaration, declarations_in
from mergeops.apps.documents import parse
from mergeops.apps.edit.paths import real_path
from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.edit.text.yaml_spelling import Indentation
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.tree import Tree
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.client import Application
from mergeops.kube.objects import Object
from mergeops.kube.projects import is_argo_cd

DEFAULT_FOLDER = "argocd"
DOCUMENT_START = re.compile(rb"^(?=---(?:\s|$))", re.MULTILINE)

Files = dict[str, bytes | None]


def written(catalog: Catalog, kind: str) -> list[Declaration]:
    """Those that stand in a file as they are, and not in a template."""
    layout, tree = catalog.layout, catalog.tree
    paths = (path for path in layout.manifests if kind.encode() in tree.content(path))
    found = declarations_in(tree, (path for path in paths if not layout.is_not_deployed(path)))
    return [each for each in found if is_argo_cd(each.body, kind)]


def application_folder(catalog: Catalog, new: Application) -> str:
    """That of the Applications which are most like the new one. A parent's own file is no guide, but its source is."""
    apps = [(posixpath.dirname(each.home), Application(each.body)) for each in written(catalog, "Application")]
    home = new.body["metadata"]["namespace"]
    peers = [(folder, app) for folder, app in apps if app.destination_namespace != home]
    watched = (source.get("path") for _, app in apps if app.destination_namespace == home for source in app.sources)
    sources = {posixpath.normpath(str(each)) for each in watched if each} - catalog.layout.charts
    folders = (
        {folder for folder, app in peers if app.body["spec"].get("destination") == new.body["spec"]["destination"]}
        or {folder for folder, _ in peers}
        or sources & catalog.tree.folders.keys()
    )
    if len(folders) > 1:
        raise ChoiceNeededError("Applications are kept in several places. Which `folder` do you mean?", sorted(folders))
    return next(iter(folders), DEFAULT_FOLDER)


def project_folder(catalog: Catalog, fallback: str) -> str:
    folders = {posixpath.dirname(each.home) for each in written(catalog, "AppProject")}
    return folders.pop() if len(folders) == 1 else fallback


def adding(catalog: Catalog, path: str, body: Object) -> Files:
    """The new file, and its entry in the kustomization that lists the files beside it."""
    tree, path = catalog.tree, real_path(catalog.tree, path)
    if path in tree.files:
        raise InputError(f"{path} exists already. Choose another name or `folder`.")
    files: Files = {path: "".join(f"{line}\n" for line in Indentation().block(body)).encode()}
    folder = posixpath.dirname(path)
    beside = set(tree.folders.get(folder, ()))
    listing = {each for each, _, listed in _entries(catalog) if listed in beside}
    if kustomization := kustomization_in(tree, folder) or (listing.pop() if len(listing) == 1 else None):
        file = DataFile(kustomization, tree.content(kustomization))
        entry = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(kustomization)}")
        count = len(dig(list(file.documents), 0, "resources") or ())
        edited = (
            file.with_value(0, ("resources", count), entry) if count else file.with_value(0, ("resources",), [entry])
        )
        files[kustomization] = edited.content
    return files


def removing(catalog: Catalog, declaration: Declaration) -> Files:
    tree, path = catalog.tree, declaration.home
    if (rest := _without_document(DataFile(path, tree.content(path)), declaration.body)).documents:
        return {path: rest.content}
    files: Files = {path: None}
    files |= {each: _without_entry(tree, each, index) for each, index, listed in _entries(catalog) if listed == path}
    # A parent whose folder is gone can no longer be compared with git.
    if (folder := posixpath.dirname(path)) and tree.under(folder) == [path]:
        files[f"{folder}/.gitkeep"] = b""
    return files


def _entries(catalog: Catalog) -> Iterator[tuple[str, int, str]]:
    """Each kustomization's file, with the index and the path of each of its resources."""
    for path in catalog.layout.kustomizations:
        try:
            documents = list(DataFile(path, catalog.tree.content(path)).documents)
        except InputError:
            continue  # Its own target reports it.
        for (*_, index), entry in items_at(documents, 0, "resources"):
            yield path, int(index), posixpath.normpath(posixpath.join(posixpath.dirname(path), str(entry)))


def _without_document(file: DataFile, body: Object) -> DataFile:
    text = file.content.removeprefix(codecs.BOM_UTF8)
    kept = [part for part in DOCUMENT_START.split(text) if DataFile(file.path, part).documents != (body,)]
    rest = DataFile(file.path, file.content.removesuffix(text) + b"".join(kept)) if any(kept) else DataFile("", b"")
    if len(rest.documents) != len(file.documents) - 1:
        raise InputError(f"The Application cannot be cut out of {file.path}. Edit that file in the same plan, first.")
    return rest


def _without_entry(tree: Tree, path: str, index: int) -> bytes:
    file = DataFile(path, tree.content(path))
    listed = dig(parse(tree.text(path))[0].members, "resources")
    kept = [each for number, each in enumerate(listed.value) if number != index]
    if listed.is_flow or not kept:
        return file.with_value(0, ("resources",), kept).content
    lines = file.content.splitlines(keepends=True)
    del lines[listed.members[index].line - 1]
    return b"".join(lines)
