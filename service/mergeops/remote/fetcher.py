"""Fetches remote sources for one request."""

import copy
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from mergeops.remote.archives import Files, unpack
from mergeops.remote.cache import Cache
from mergeops.remote.errors import FetchError, HostDownError, NotFetchedError
from mergeops.remote.hosts import HostPolicy
from mergeops.remote.logins import Logins, Protocol, no_logins
from mergeops.remote.mentions import CommitMentions, FileMentions
from mergeops.remote.sources import RemoteSource, web_url
from mergeops.remote.trust import Trust
from mergeops.repo.objects import FULL_ID
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor

if TYPE_CHECKING:
    from mergeops.remote.connections import Connections
    from mergeops.remote.git_remotes import GitRemote
    from mergeops.remote.registries import Registry
    from mergeops.remote.session import Page, Session

T = TypeVar("T")


class Fetcher:
    """Knows what a request may read, and with which logins. Threads may share it.

    It gives one answer to one question, so a branch or a range is the same on both sides of a pull request. Every
    method raises NotFetchedError for what may not be read, and FetchError for what could not be.
    """

    def __init__(
        self,
        cache_folder: Path | None,
        trust: Trust | None = None,
        hosts: HostPolicy | None = None,
        logins: Logins = no_logins,
        own_address: str = "",
    ) -> None:
        """With no folder, it fetches nothing. `own_address` is that of a repository whose clone has no `origin`."""
        self.own_address = own_address
        self.hosts = hosts or HostPolicy()
        self._cache_folder, self._trust, self._logins = cache_folder, trust or Trust.in_everything(), logins
        self.asked: set[RemoteSource] = set()
        """What it was asked for, whether or not that could be read."""
        self._vouches = False
        self._answers: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = defaultdict(threading.Lock)

    @property
    def is_on(self) -> bool:
        return self._cache_folder is not None

    @property
    def untrusted(self) -> set[RemoteSource]:
        """What was asked for, and refused for want of trust."""
        return self._trust.refused

    @property
    def outages(self) -> list[str]:
        """What went wrong with the hosts that were down. A later request may be able to render more."""
        return sorted({str(each) for each in list(self._answers.values()) if isinstance(each, HostDownError)})

    def learns_from(self, commit: str) -> bool:
        """Whether trust rests on what this commit names."""
        return self.is_on and not self.hosts.only and commit == self._trust.commit

    def vouching(self) -> "Fetcher":
        """A view that trusts what it is asked for, and makes this fetcher trust it too.

        It is for rendering the default branch itself, whose templates may name a source that its text does not show,
        and for the package that a module registry points to.
        """
        view = copy.copy(self)
        view._vouches = True
        return view

    def watched(self) -> "Fetcher":
        """A view with an `asked` of its own."""
        view = copy.copy(self)
        view.asked = set()
        return view

    def download(self, source: RemoteSource, url: str, *, digest: str = "", accept: str = "*/*") -> "Page":
        """One page of a source, which the source may keep on another host. `digest` is its SHA-256, if known."""
        session, cache = self._open(source, "web")
        from mergeops.remote.downloads import current_page, pinned_page

        if digest:
            return self._once((source, digest), lambda: pinned_page(session, cache, url, digest, accept))
        return self._once((source, url, accept), lambda: current_page(session, cache, url, accept))

    def repository(self, address: str, revision: str) -> Snapshot:
        """A git remote at a branch, a tag or a commit. The empty revision is its HEAD."""
        source, remote = RemoteSource.of(address), self._git_remote(address)
        from mergeops.remote.git_remotes import commit_of

        commit = revision if FULL_ID.fullmatch(revision) else commit_of(revision, self._refs(address))
        if not commit:
            raise FetchError(f"{source} has no branch or tag {revision or 'HEAD'}")

        snapshot = self._once((source, "commit", commit), lambda: Snapshot(*remote.fetch(commit), Redactor()))
        # A name or a short id is looked for among the repository's own branches and tags.
        if not FULL_ID.fullmatch(revision) or self._is_trusted_choice(commit):
            self._once((source, "mentions", commit), lambda: self._trust.add(CommitMentions(snapshot)))
        return snapshot

    def tags(self, address: str) -> list[str]:
        """Those of a git remote."""
        return [name.removeprefix("refs/tags/") for name in self._refs(address) if name.startswith("refs/tags/")]

    def artifact(self, reference: str, version: str = "latest", media_type: str = "") -> Files:
        """The files of an OCI artifact. `reference` is `oci://host/path`; see `layer` for the rest."""
        source = RemoteSource.of(reference)
        layer = self.layer(source, version, media_type)
        return self._once((source, "files", version, media_type), lambda: self.trust_files(unpack(layer)))

    def layer(self, source: RemoteSource, version: str, media_type: str = "") -> bytes:
        """An OCI artifact's first layer, or its first of a type. `version` is a tag, a digest or a semver range."""
        registry = self._registry(source)
        return self._once((source, "layer", version, media_type), lambda: registry.layer(version, media_type))

    def versions(self, source: RemoteSource) -> list[str]:
        """The tags of an OCI repository that are versions."""
        return self._once((source, "versions"), self._registry(source).versions)

    def trust_source(self, source: RemoteSource) -> None:
        """For a source that a trusted one pointed to, as a chart repository's index may to a registry."""
        self._trust.add(source)

    def trust_files(self, files: Files, url: str = "") -> Files:
        """Trusts what the files of a trusted source name. `repository` and `artifact` do so themselves.

        Give the `url` that they came from, unless the source's own index or registry chose it.
        """
        if self._trust.commit and (not url or self._is_trusted_choice(url)):
            self._once(("mentions", hash(frozenset(files.items()))), lambda: self._trust.add(FileMentions(files)))
        return files

    def require_permitted(self, source: RemoteSource) -> None:
        """Says whether it would be tried, with no network."""
        self.asked.add(source)
        if not self.is_on:
            raise NotFetchedError("MERGEOPS_FETCH turns downloads off")
        if self.hosts.only:
            self.hosts.require_allowed(source.api_host)
        elif self._vouches:
            self._trust.add(source)
        else:
            self._trust.require(source)

    def _is_trusted_choice(self, commit_or_url: str) -> bool:
        """A host such as GitHub serves any fork's commits under the original's name, so anyone can write them."""
        return self._vouches or self._trust.spells(commit_or_url)

    def _refs(self, address: str) -> dict[str, str]:
        return self._once((RemoteSource.of(address), "refs"), self._git_remote(address).refs)

    def _git_remote(self, address: str) -> "GitRemote":
        opened = self._open(RemoteSource.of(address), "git")
        from mergeops.remote.git_remotes import GitRemote

        return GitRemote(*opened, web_url(address))

    def _registry(self, source: RemoteSource) -> "Registry":
        opened = self._open(source, "registry")
        from mergeops.remote.registries import Registry

        return Registry(*opened)

    def _open(self, source: RemoteSource, protocol: Protocol) -> tuple["Session", Cache]:
        self.require_permitted(source)
        from mergeops.remote.session import Session

        def start() -> tuple[Session, Cache]:
            assert self._cache_folder
            login = self._logins(source, protocol)
            # A request that lacks the login, or may not reach a private host, must not find its content in the cache.
            rights = login.owner if login else "", *sorted(self.hosts.only), "", *sorted(self.hosts.private)
            return Session(source, self._connections, login), Cache(self._cache_folder, str(source), *rights)

        return self._once((source, protocol), start)

    @property
    def _connections(self) -> "Connections":
        from mergeops.remote.connections import Connections

        return self._once("connections", lambda: Connections(self.hosts))

    def _once(self, question: Hashable, answer: Callable[[], T]) -> T:
        """A failure is remembered too."""
        with self._locks[question]:
            if question not in self._answers:
                try:
                    self._answers[question] = answer()
                except (FetchError, NotFetchedError) as error:
                    self._answers[question] = error
        known: T = self._answers[question]
        if isinstance(known, Exception):
            raise type(known)(str(known))
        return known


OFFLINE = Fetcher(None)
