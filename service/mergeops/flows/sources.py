"""Keeps the clones fresh, and opens the repositories that a request may read."""

from dataclasses import dataclass, field, replace

from mergeops.contracts.workspace import PULL, Workspace
from mergeops.core.errors import MergeopsError, TransientError
from mergeops.flows.fetching import RepoAccess
from mergeops.flows.services import Services
from mergeops.github.jobs import Message
from mergeops.github.repository import GitHubRepo
from mergeops.github.webhooks import Pull
from mergeops.kube.live import Live
from mergeops.remote.fetcher import Fetcher
from mergeops.remote.trust import Trust
from mergeops.repo.clones import Clone, Remote
from mergeops.repo.commands import GitError
from mergeops.repo.commits import has_commit
from mergeops.repo.config import RepoConfig
from mergeops.repo.history import merge_base
from mergeops.repo.playbooks import load_playbooks
from mergeops.repo.snapshot import Snapshot


def refresh(services: Services, repo: GitHubRepo) -> str:
    """Fetches the default branch, and gives its commit."""
    clone = Clone(services.settings.data_dir, repo.name)
    return clone.fetch_default_branch(_remote(repo), repo.details.default_branch, repo.as_of)


@dataclass
class RepoSources:
    """Opens what one request may read: its repository's clone, the linked repositories, and the live systems."""

    services: Services
    repo: GitHubRepo
    urls: dict[str, str] = field(default_factory=dict)
    """The web address of each source that was opened."""
    notes: list[str] = field(default_factory=list)
    """What could not be opened, and why."""

    def default_branch(self) -> Snapshot:
        return self._open(self.repo, source="")

    def workspace(
        self, main: Snapshot, config: RepoConfig, message: Message, cluster: str | None = None, request: str = ""
    ) -> Workspace:
        """The sources that `request` names may be read. Give it only if its author has write permission."""
        names = self.services.settings.links.get(self.repo.name, [])
        linked = [snapshot for name in names if (snapshot := self._linked(name, message.author))]
        pull = self._pull(main, message.number) if message.is_pull else None
        access = RepoAccess(self.services, self.repo, main, message.author, is_insider=False)
        fetcher = access.fetcher(Trust.for_model(main, request))
        return replace(self.alone(main, config, cluster), linked=linked, pull=pull, fetcher=fetcher)

    def fetcher(self, main: Snapshot, trust: Trust | None = None) -> Fetcher:
        """For the default branch's own files, and for plans, which all must render alike whoever asks."""
        return RepoAccess(self.services, self.repo, main).fetcher(trust or Trust.in_everything())

    def alone(self, main: Snapshot, config: RepoConfig, cluster: str | None) -> Workspace:
        """With no linked repository, since those are opened in the name of whoever asks."""
        settings, repo = self.services.settings, self.repo.name
        return Workspace(
            main,
            config.environment_names(),
            load_playbooks(main),
            config=config,
            fetcher=RepoAccess(self.services, self.repo, main, is_insider=False).fetcher(Trust.for_model(main)),
            schema_catalog=settings.schema_catalog,
            live=self.live(cluster),
            extensions=self.services.extensions.for_repository(repo, shows_live_data=self._shows_live_data),
        )

    def live(self, preferred: str | None = None) -> Live:
        """Nothing, where what was read could not be posted."""
        settings, repo = self.services.settings, self.repo.name
        if not self._shows_live_data:
            return Live()
        return Live(settings.bound_clusters(repo), settings.bindings.get(repo), preferred)

    @property
    def _shows_live_data(self) -> bool:
        return self.services.settings.shows_live_data(self.repo.name, is_private=self.repo.details.private)

    def pull_sides(self, main: Snapshot, pull: Pull) -> tuple[Snapshot, Snapshot]:
        """Its base and its head, which may come from a fork."""
        if self._clone.fetch_pull(_remote(self.repo), pull.number) != pull.head.sha:
            raise TransientError("GitHub's git remote and its API disagree about the pull request's head.")
        is_default = pull.base.ref == self.repo.details.default_branch
        base = main if is_default else self.branch(main, pull.base.ref)
        # Once it is merged, its base holds its changes, and there would be none to see.
        return base if pull.state == "open" else main.at(pull.base.sha), main.at(pull.head.sha)

    def branch(self, main: Snapshot, name: str) -> Snapshot:
        return main.at(self._clone.fetch_branch(_remote(self.repo), name))

    def ensure_commit(self, main: Snapshot, commit: str) -> None:
        """Another replica may have pushed it so recently that its PR does not show it yet."""
        if not has_commit(main, commit):
            self._clone.fetch_commit(_remote(self.repo), commit)

    @property
    def _clone(self) -> Clone:
        return Clone(self.services.settings.data_dir, self.repo.name)

    def _open(self, repo: GitHubRepo, source: str) -> Snapshot:
        # Fetching now costs one round trip, and means that a question never races the push before it.
        clone = Clone(self.services.settings.data_dir, repo.name)
        try:
            commit = refresh(self.services, repo)
        except GitError as error:
            if not (last := clone.last_fetched()):
                raise
            commit = last
            self.notes.append(f"I read the last copy of {repo.name}, which may be out of date. {error}")
        self.urls[source] = repo.details.html_url
        return Snapshot(clone.directory, commit, self.services.redactor, source)

    def _linked(self, name: str, asker: str) -> Snapshot | None:
        linked = GitHubRepo(self.services.github, name)
        try:
            if linked.details.private and not self.repo.details.private:
                self.notes.append("I left out a linked repository, because it is private and this one is public.")
            elif linked.details.private and not linked.role(asker):
                self.notes.append(f"I left out a linked repository, because {asker} cannot read it.")
            else:
                return self._open(linked, source=name)
        except TransientError:
            raise
        except MergeopsError as error:
            # Its very name may be private.
            reason = str(error) if self.repo.details.private else "Is the App installed on it?"
            self.notes.append(f"I could not read a linked repository. {reason}")
        return None

    def _pull(self, main: Snapshot, number: int) -> Snapshot | None:
        try:
            pull = Snapshot(
                self._clone.directory, self._clone.fetch_pull(_remote(self.repo), number), main.redactor, PULL
            )
            merge_base(main, pull)
        except GitError as error:
            self.notes.append(f"I could not read this pull request's changes. {error}")
            return None
        self.urls[PULL] = self.repo.details.html_url
        return pull


def _remote(repo: GitHubRepo) -> Remote:
    return Remote(repo.details.clone_url, repo.token("read"))
