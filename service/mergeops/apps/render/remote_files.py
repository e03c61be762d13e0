"""Fetches the repositories and files that one rendering needs, and keeps account of them."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from urllib.parse import urlsplit

from mergeops.apps.own_repository import origin_address, origin_name, repository_name
from mergeops.apps.render.rendered import Gap, RemoteRevision, Rendered
from mergeops.apps.tree import Mount, Tree
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.versions import newest_matching
from mergeops.remote.errors import FetchError, NotFetchedError, cause_of
from mergeops.remote.fetcher import Fetcher
from mergeops.remote.sources import RemoteSource, web_url
from mergeops.repo.commands import GitError, git
from mergeops.repo.snapshot import Snapshot, is_within

GITMODULES = ".gitmodules"
MAX_MOUNTS = 50
COMMIT = re.compile(r"[0-9a-f]{7,64}")
LOGIN_OR_QUERY = re.compile(r"(?<=://)[^/]*@|\?.*")


class UnfetchedError(MergeopsError):
    """It is no fault of the repository's files, so it becomes a gap and not an error."""

    def __init__(self, gap: Gap) -> None:
        super().__init__(gap.reason)
        self.gap = gap

    def explaining(self, stand_in: Rendered) -> Rendered:
        """What was rendered without the files has a gap for them, and this is its cause."""
        gaps = list(stand_in.gaps)
        unexplained = (n for n, gap in enumerate(gaps) if gap.cause == "remote" and not gap.remote)
        at = min(unexplained, key=lambda n: bool(gaps[n].release), default=None)
        if at is None:
            return replace(stand_in, gaps=[*gaps, self.gap])
        sentences = (
            (self.gap.reason, "Only its values were judged.")
            if gaps[at].release
            else (gaps[at].reason, self.gap.reason)
        )
        reason = " ".join(filter(None, sentences))
        gaps[at] = replace(gaps[at], reason=reason, cause=self.gap.cause, remote=self.gap.remote)
        return replace(stand_in, gaps=gaps)


class RemoteFiles:
    """Each method raises UnfetchedError for what cannot be had."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self.fetched: set[RemoteRevision] = set()

    def repository(self, address: str, revision: str) -> Snapshot:
        with self._fetching(address, revision):
            return self._fetcher.repository(address, revision)

    def own_revision(self, tree: Tree, address: str, revision: str) -> Snapshot:
        """Of the repository under review. Its clone may have the tag or the commit, but a branch there may be stale."""
        name = revision if COMMIT.fullmatch(revision) else f"refs/tags/{revision.removeprefix('refs/tags/')}"
        # An address may have been taken for this repository's only because both have a folder of one name.
        if posixpath.basename(origin_name(tree) or "") in ("", posixpath.basename(repository_name(address))):
            with suppress(InputError):
                snapshot = tree.snapshot.at(name)
                self.fetched.add(RemoteRevision(address, revision))
                return snapshot
        return self.repository(address, revision)

    def newest_tag(self, address: str, versions: str, prefix: str = "") -> str:
        """`versions` is a semver range, for what follows the prefix."""
        with self._fetching(address, versions):
            tags = [each.removeprefix(prefix) for each in self._fetcher.tags(address) if each.startswith(prefix)]
            if not (newest := newest_matching(versions, tags)):
                raise FetchError("it has no tag in that range")
            return f"refs/tags/{prefix}{newest}"

    def artifact(self, address: str, version: str, media_type: str = "") -> dict[str, bytes]:
        with self._fetching(address, version):
            return self._fetcher.artifact(address, version, media_type)

    def file(self, url: str) -> bytes:
        with self._fetching(url, ""):
            body = self._fetcher.download(_source_of_file(url), url).body
            self._fetcher.trust_files({"file.yaml": body}, url)
            return body

    def with_submodules(self, tree: Tree, path: str, *, is_whole: bool = False) -> Tree:
        while needed := submodules_at(tree, path, is_whole=is_whole):
            tree = tree.mounting(self.submodule(tree, min(needed)))
        return tree

    def submodule(self, tree: Tree, path: str) -> Mount:
        """One of `tree.submodules`, at the commit that its repository records."""
        holder, commit = tree.mount_of(path), tree.submodules[path]
        with self._fetching(path, commit, f"The git submodule {tree.with_mount_names(path)}"):
            if len(tree.mounts) >= MAX_MOUNTS:
                raise FetchError(f"the target needs more than {MAX_MOUNTS} repositories")
            address = _submodule_address(tree, holder.root if holder else "", path)
            if address.startswith(("./", "../")):
                around = holder or tree.origin
                if not (outer := around.address if around else self._fetcher.own_address or origin_address(tree)):
                    raise NotFetchedError("its address is relative, and that of this repository is not known")
                address = _relative_to(outer, address)
            return Mount(path, self._fetcher.repository(address, commit), at=path, address=address)

    @contextmanager
    def _fetching(self, address: str, revision: str, name: str = "") -> Iterator[None]:
        try:
            yield
        except (FetchError, NotFetchedError) as error:
            reason = f"{name or shown_address(address, revision)} was not fetched: {error}."
            raise UnfetchedError(
                Gap(reason, cause=cause_of(error), remote=RemoteRevision(address, revision))
            ) from error
        self.fetched.add(RemoteRevision(address, revision))


def submodules_at(tree: Tree, path: str, *, is_whole: bool = False) -> set[str]:
    """The one that holds a path. For a folder that is read whole, also those in it."""
    return {each for each in tree.submodules if is_within(path, each) or (is_whole and is_within(each, path))}


def shown_address(address: str, revision: str = "") -> str:
    """Without a login or a query, either of which may hold a token."""
    shown = LOGIN_OR_QUERY.sub("", address)
    return f"{shown} at {revision}" if revision else shown


def _source_of_file(url: str) -> RemoteSource:
    """A release's version is part of a file's path. What comes before it, as `owner/name` does, is the source."""
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise NotFetchedError("its address is not valid") from error
    folders = [each for each in parts.path.split("/") if each]
    RemoteSource.of(f"{parts.scheme}://{parts.netloc}{parts.path}")  # Refuses a path that climbs out of its source.
    fixed = next((n for n, each in enumerate(folders) if n and re.search(r"\d\.\d|^[0-9a-f]{7,}$", each)), 2)
    depth = _project_depth(folders) or min(fixed, 2)
    return RemoteSource.of(f"{parts.scheme}://{parts.netloc}/{'/'.join(folders[:depth])}")


def _project_depth(folders: list[str]) -> int | None:
    """GitLab's projects lie in nested groups, and an API serves every project under one prefix."""
    if "-" in folders[1:]:
        return folders.index("-", 1)
    is_api = folders[:1] == ["api"]
    return len(folders) if is_api else None


def _submodule_address(tree: Tree, root: str, path: str) -> str:
    try:
        content = tree.content(posixpath.join(root, GITMODULES))
        listed = git(
            tree.snapshot.directory, "config", "--no-includes", "--file", "-", "--null", "--list", stdin=content
        )
    except (InputError, GitError) as error:
        raise NotFetchedError(f"{GITMODULES} is missing or broken") from error
    settings = dict(each.partition("\n")[::2] for each in listed.split("\0"))
    for key, value in settings.items():
        is_meant = key.endswith(".path") and posixpath.normpath(posixpath.join(root, value)) == path
        if is_meant and (address := settings.get(f"{key.removesuffix('.path')}.url")):
            return address
    raise NotFetchedError(f"{GITMODULES} gives no address for it")


def _relative_to(outer: str, relative: str) -> str:
    parts = urlsplit(web_url(outer))
    return parts._replace(path=posixpath.normpath(f"/{parts.path.strip('/')}/{relative}")).geturl()
