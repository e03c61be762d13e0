"""Makes the fetcher for a request: what it trusts, which hosts it reaches, and which logins it has."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from mergeops.core.clusters import matches
from mergeops.core.errors import MergeopsError
from mergeops.core.remote_settings import HostCredential
from mergeops.core.settings import Settings
from mergeops.remote.errors import FetchError
from mergeops.remote.fetcher import OFFLINE, Fetcher
from mergeops.remote.hosts import HostPolicy
from mergeops.remote.logins import Login, Logins, Protocol, no_logins
from mergeops.remote.mentions import CommitMentions
from mergeops.remote.sources import RemoteSource
from mergeops.remote.trust import Trust
from mergeops.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from mergeops.flows.services import Services
    from mergeops.github.repository import GitHubRepo


def anonymous_fetcher(settings: Settings, main: Snapshot) -> Fetcher:
    """Reads what a commit names, with no login and from no private host."""
    return _fetcher(settings, Trust(main), frozenset(), no_logins)


def local_fetcher(settings: Settings, trust: Trust | None = None) -> Fetcher:
    """With the logins of whoever runs the command, who by default vouches for all that the checkout names."""
    return _fetcher(settings, trust or Trust.in_everything(), settings.private_hosts, _own_logins)


@dataclass(frozen=True)
class RepoAccess:
    """What a request in a GitHub repository may read beyond what is public. In a public repository, nothing."""

    services: "Services"
    repo: "GitHubRepo"
    main: Snapshot
    person: str | None = None
    """Who asks, or who wrote the pull request. A linked repository is read if they may read it."""
    is_insider: bool = True
    """If so, a linked repository is also read if the default branch names it."""

    def fetcher(self, trust: Trust) -> Fetcher:
        settings = self.services.settings
        if not settings.fetch:
            return OFFLINE
        private_hosts = settings.private_hosts if self.repo.details.private else frozenset()
        # GitHub Enterprise Server may have a private address, and the settings name it.
        is_enterprise = self._github_host != "github.com"
        private_hosts |= {self._github_host} if is_enterprise else set()
        return _fetcher(settings, trust, private_hosts, self._login, self.repo.details.clone_url)

    def public_fetcher(self) -> Fetcher:
        """Reads only what anyone could, even in a private repository."""
        address = self.repo.details.clone_url
        return _fetcher(self.services.settings, Trust.in_everything(), frozenset(), no_logins, address)

    def _login(self, source: RemoteSource, protocol: Protocol) -> Login | None:
        is_on_github = protocol == "git" and source.host == self._github_host
        if is_on_github and source.name.lower() == self.repo.name:
            return _app_login(self.repo)
        if not self.repo.details.private:
            return None
        if is_on_github and (linked := self._linked(source)):
            return _app_login(linked)
        for each in self.services.settings.credentials:
            is_for_source = RemoteSource.of(each.host).host == source.host and matches(source.path, each.paths)
            if is_for_source and matches(self.repo.name, each.repos):
                return Login(each.model_dump_json(), partial(_user_and_password, each))
        return _own_logins(source, protocol) if self.services.is_action else None

    def _linked(self, source: RemoteSource) -> "GitHubRepo | None":
        from mergeops.github.repository import GitHubRepo

        if source.name.lower() not in self.services.settings.links.get(self.repo.name, []):
            return None
        linked = GitHubRepo(self.services.github, source.name.lower())
        if self.is_insider and CommitMentions(self.main).names(source):
            return linked
        try:
            return linked if self.person and linked.role(self.person) else None
        except MergeopsError as error:
            raise FetchError(f"GitHub did not say who may read {linked.name} ({error})") from error

    @property
    def _github_host(self) -> str:
        return RemoteSource.of(self.repo.details.clone_url).host


def _fetcher(
    settings: Settings, trust: Trust, private_hosts: frozenset[str], logins: Logins, own_address: str = ""
) -> Fetcher:
    if not settings.fetch:
        return OFFLINE
    return Fetcher(
        settings.data_dir / "remote", trust, HostPolicy(settings.chart_hosts, private_hosts), logins, own_address
    )


def _app_login(repo: "GitHubRepo") -> Login:
    def read() -> tuple[str, str]:
        try:
            return "x-access-token", repo.token("read")
        except MergeopsError as error:
            raise FetchError(f"the App got no token for {repo.name} ({error})") from error

    return Login("the App", read)


def _user_and_password(credential: HostCredential) -> tuple[str, str]:
    if not credential.password.value:
        raise FetchError(f"the server's password for {credential.host} is empty or cannot be read")
    return credential.username, credential.password.value


def _own_logins(source: RemoteSource, protocol: Protocol) -> Login:
    from mergeops.remote.own_logins import own_logins

    return own_logins(source, protocol)
