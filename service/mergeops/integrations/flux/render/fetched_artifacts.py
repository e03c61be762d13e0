"""Puts together the files that source-controller would hand over for a source that is not simply this commit."""

import posixpath
from collections.abc import Set
from dataclasses import replace

from mergeops.apps.render.remote_files import RemoteFiles, UnfetchedError, shown_address
from mergeops.apps.render.rendered import Gap, RemoteRevision
from mergeops.apps.tree import Mount, Tree
from mergeops.integrations.flux.render.artifacts import Artifact, Include
from mergeops.integrations.flux.render.origins import Origin
from mergeops.integrations.flux.render.written_objects import ignore_files_in

PREFIXES = {"branch": "refs/heads/", "tag": "refs/tags/"}


def fetched_artifact(
    tree: Tree, artifact: Artifact, folder: str, remote: RemoteFiles, inputs: Set[str] = frozenset()
) -> tuple[Tree, Artifact]:
    """Its files, and the artifact with their own ignore rules. Raises UnfetchedError.

    Only the submodules at `folder` are fetched. `inputs` are the files of this commit that an `include` may take.
    """
    files, origin = tree, artifact.origin
    if artifact.place != "here":
        if not origin:
            raise _unreadable(artifact, f"{artifact.label} is a bucket or is not in git, so it was not fetched.")
        files = tree.of(_fetched(tree, origin, remote, is_own=artifact.place == "other revision"))
        # The last text is `spec.ignore`. Those before it are this commit's.
        artifact = replace(artifact, ignore_texts=(*ignore_files_in(files), *artifact.ignore_texts[-1:]))
    if origin and origin.has_submodules:
        files = remote.with_submodules(files, folder, is_whole=True)
    for include in artifact.includes:
        files = files.mounting(_included(tree, include, remote, inputs))
    only = (*artifact.only, *(each.to_path for each in artifact.includes)) if artifact.only else ()
    return files, replace(artifact, place="here", foreign=(), is_pinned=False, only=only)


def _fetched(tree: Tree, origin: Origin, remote: RemoteFiles, *, is_own: bool) -> Mount:
    url, name = origin.url, shown_address(origin.url, origin.revision)
    if origin.kind == "OCIRepository":
        if origin.selector == "semver" and origin.semver_filter:
            reason = f"{name} was not fetched: `ref.semverFilter` is not modelled."
            raise UnfetchedError(Gap(reason, cause="remote", remote=RemoteRevision(url, origin.revision)))
        return Mount(name, remote.artifact(url, origin.revision, origin.media_type))
    if origin.selector == "semver":
        revision = remote.newest_tag(url, origin.revision)
    else:
        revision = PREFIXES.get(origin.selector, "") + origin.revision
    return Mount(
        name, remote.own_revision(tree, url, revision) if is_own else remote.repository(url, revision), address=url
    )


def _included(tree: Tree, include: Include, remote: RemoteFiles, inputs: Set[str]) -> Mount:
    files, artifact = fetched_artifact(tree, include.artifact, include.from_path, remote, inputs)
    paths = files.under(include.from_path)
    is_untracked = include.artifact.place == "here" and any(path in tree.files and path not in inputs for path in paths)
    if is_untracked or not include.to_path:
        raise _unreadable(artifact, f"The way in which {artifact.label} is included is not modelled.")
    paths = [path for path in paths if artifact.holds(path) and path not in files.links]
    files.preload(paths)
    content = {posixpath.relpath(f"/{path}", f"/{include.from_path}"): files.content(path) for path in paths}
    return Mount(artifact.label, content, at=include.to_path)


def _unreadable(artifact: Artifact, reason: str) -> UnfetchedError:
    return UnfetchedError(Gap(reason, cause="remote", remote=RemoteRevision(artifact.label, "")))
