"""Renders a source whose files lie in another repository, at another revision, in a registry or at a URL.

The source is read as any other, from a tree of that repository. Of the files that other sources lend it, only those
that it names are put there.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from mergeops.apps.catalog.declarations import Declaration, text_at
from mergeops.apps.kustomize_addresses import WEB_ADDRESS
from mergeops.apps.render.remote_files import RemoteFiles, shown_address
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.renderer import Renderer, render_fetching
from mergeops.apps.targets import HelmSource, Source
from mergeops.apps.tree import Mount, Tree, from_root
from mergeops.core.errors import InputError
from mergeops.integrations.argocd.render.addresses import is_in_registry, reads_subfolders, sources_in, url_of
from mergeops.integrations.argocd.render.caveats import revision_of
from mergeops.integrations.argocd.render.fetched_source import FetchedSource, named_files
from mergeops.integrations.argocd.render.options import DOWNLOADED_FILE
from mergeops.integrations.argocd.render.renderer import applied_objects
from mergeops.integrations.argocd.render.sources import SourceReader
from mergeops.remote.fetcher import Fetcher

RANGE = re.compile(r"[<>=^~*]|.*[*|, ]|v?\d+(\.\d+)?\.[xX]")


def render_fetched(tree: Tree, source: FetchedSource, namespace: str | None, fetcher: Fetcher) -> Rendered:
    """Raises UnfetchedError if any of its files cannot be had."""
    application = Declaration(json.loads(source.application), "", frozenset())
    declared, *lenders = sources_in(application.body)
    remote = RemoteFiles(fetcher)
    origin = None if declared.get("chart") else _origin(tree, source, declared, remote)
    root = tree.of(origin) if origin else tree
    if not declared.get("chart"):
        root = remote.with_submodules(root, from_root(declared.get("path")), is_whole=reads_subfolders(declared))
    lent = dict(_lent(tree, source, declared, lenders, remote))
    with_lent = root
    for mount in lent.values():
        with_lent = with_lent.mounting(mount)
    rendered = Rendered(fetched=remote.fetched)
    try:
        sources = SourceReader(with_lent, application, frozenset(), lent).read_fetched(declared)
        borrowed = {path for path in _files_of(sources) if with_lent.mount_of(path) in lent.values()}
        root = root.edited(dict.fromkeys(borrowed)).edited({path: with_lent.content(path) for path in borrowed})
        for each in sources:
            rendered.add(render_fetching(root, each, namespace, fetcher))
    except InputError as error:
        rendered.error = str(error)
    if rendered.error:
        rendered.error = (f"In {origin.name}: " if origin else "") + with_lent.with_mount_names(rendered.error)
    return rendered


def _origin(tree: Tree, source: FetchedSource, declared: dict[str, Any], remote: RemoteFiles) -> Mount | None:
    """The files at a source's address and revision. None if they are this commit's."""
    address, revision = str(declared.get("repoURL")), text_at(declared, "targetRevision") or ""
    name, is_own = shown_address(address, revision), url_of(declared) in source.own_urls
    if is_in_registry(declared):
        return Mount(name, _without_chart_folder(remote.artifact(address, revision or "latest"), declared))
    if is_own and not (source.reads_pins and revision_of(revision)):
        return None
    prefix = text_at(declared, "tagPrefix") or ""
    if RANGE.match(versions := revision.removeprefix(prefix)):
        revision = remote.newest_tag(address, versions, prefix)
    snapshot = remote.own_revision(tree, address, revision) if is_own else remote.repository(address, revision)
    return Mount(name, snapshot, address=address)


def _without_chart_folder(files: dict[str, bytes], declared: dict[str, Any]) -> dict[str, bytes]:
    """A packed chart lies in a folder of its name, and the path `.` means that folder."""
    tops = {path.partition("/")[0] for path in files}
    if from_root(declared.get("path")) or len(tops) != 1 or f"{min(tops)}/Chart.yaml" not in files:
        return files
    return {path.partition("/")[2]: content for path, content in files.items()}


def _lent(
    tree: Tree, source: FetchedSource, declared: dict[str, Any], lenders: list[dict[str, Any]], remote: RemoteFiles
) -> Iterator[tuple[str, Mount]]:
    for lender in lenders:
        if not (mount := _origin(tree, source, lender, remote)):
            own = {path: tree.content(path) for path in source.inputs if tree.resolve(path) in tree.files}
            mount = Mount(f"${lender['ref']}", own)
        yield f"${lender['ref']}", mount
    for url in filter(WEB_ADDRESS.match, named_files(declared)):
        yield url, Mount(url, {DOWNLOADED_FILE: remote.file(url)})


def _files_of(sources: list[Source]) -> Iterator[str]:
    for each in (each for each in sources if isinstance(each, HelmSource)):
        yield from (*each.value_files, *(path for _, path in each.file_parameters))


RENDERER = Renderer(render_fetched, applied_objects)
