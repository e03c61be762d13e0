"""Where each source of an Application points, and which of those addresses mean this repository."""

import posixpath
import re
from functools import lru_cache
from typing import Any

from mergeops.apps.globs import glob
from mergeops.apps.own_repository import origin_name, repository_name
from mergeops.apps.render.remote_files import submodules_at
from mergeops.apps.targets import RemoteChart
from mergeops.apps.tree import Tree, from_root
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at


def sources_in(application: dict[str, Any]) -> list[dict[str, Any]]:
    """With a hydrator, what is deployed is the rendering of the dry source, by way of another branch."""
    spec = application.get("spec")
    listed = [each for _, each in items_at(spec, "sources")] or [dig(spec, "source")]
    dry = dig(spec, "sourceHydrator", "drySource")
    return [each for each in ([dry] if dry else listed) if isinstance(each, dict)]


def url_of(source: dict[str, Any]) -> str:
    return _plain_address(str(source.get("repoURL")))


@lru_cache(maxsize=256)
def _plain_address(url: str) -> str:
    return re.sub(r"^\w+://|^[^@/]*@|\.git/?$|/$", "", url.lower()).replace(":", "/")


def own_repository_urls(tree: Tree, sources: list[dict[str, Any]]) -> set[str]:
    """A repository goes by many addresses. One is ours if a folder or a file that it is said to hold is here.

    A fork or a renamed repository is not named at all. But where its own name is in use, no other name is ours.
    """
    from_git = [each for each in sources if not each.get("chart") and not is_in_registry(each)]
    names = set(map(repository_name, {str(each.get("repoURL")) for each in from_git}))
    if len(names) > 1 and (origin := origin_name(tree)) and origin in names:
        # After a move to another owner, some declarations may still have the old address.
        from_git = [each for each in from_git if posixpath.basename(url_of(each)) == posixpath.basename(origin)]
    own: set[str] = set()
    for each in from_git:
        if url_of(each) not in own and (folder := folder_of(each)) and _has_folder(tree, folder):
            own.add(url_of(each))
    if own:
        return own
    written = {str(path) for each in sources for _, path in items_at(each, "helm", "valueFiles")}
    lent = (path.partition("/") for path in written if path.startswith("$"))
    present = {reference for reference, _, path in lent if _is_present(tree, path)}
    if lending := {url_of(each) for each in from_git if f"${each.get('ref')}" in present}:
        return lending
    at_root = {url_of(each) for each in from_git if not folder_of(each) and ("path" in each or "ref" not in each)}
    # Every repository has a root, so only the name can tell.
    name = posixpath.basename(origin_name(tree) or "") if at_root else ""
    return {each for each in at_root if name in ("", posixpath.basename(each))}


def _has_folder(tree: Tree, folder: str) -> bool:
    return folder in tree.folders or bool(submodules_at(tree, folder, is_whole=True))


def _is_present(tree: Tree, path: str) -> bool:
    """A path with a variable or a wildcard counts if anything could be meant by it."""
    pattern = re.sub(r"\$\{?\w+\}?|[\[{].*[\]}]", "*", from_root(path))
    try:
        return pattern in tree.files or ("*" in pattern and any(map(glob(pattern), tree.files)))
    except InputError:
        return False


def folder_of(source: dict[str, Any]) -> str:
    return from_root(source.get("path"))


def is_in_registry(source: dict[str, Any]) -> bool:
    return str(source.get("repoURL")).startswith("oci://")


def reads_subfolders(source: dict[str, Any]) -> bool:
    return bool(dig(source, "directory", "recurse"))


def remote_chart_of(source: dict[str, Any]) -> RemoteChart:
    url, version = str(source.get("repoURL") or ""), str(source.get("targetRevision") or "")
    if source.get("chart"):
        return RemoteChart(url if "://" in url else f"oci://{url}", str(source["chart"]), version)
    if is_in_registry(source):
        return RemoteChart(*posixpath.split(url.rstrip("/")), version)
    return RemoteChart("", folder_of(source), version)
