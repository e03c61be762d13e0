"""Decides how close to a cluster a pull request may get, and which remote sources are read for it.

What a review says about a cluster tells the PR's author what exists there. So it is the author who counts, and not
whoever asks for the review.
"""

from dataclasses import dataclass

from mergeops.contracts.scope import Scope
from mergeops.core.caching import cached_property
from mergeops.core.roles import Role, at_least
from mergeops.flows import access
from mergeops.flows.fetching import RepoAccess
from mergeops.flows.review import reading_scope
from mergeops.flows.services import Services
from mergeops.github.api import GitHubError
from mergeops.github.jobs import PullUpdate
from mergeops.github.repository import GitHubRepo
from mergeops.github.webhooks import Pull
from mergeops.remote.fetcher import OFFLINE, Fetcher
from mergeops.remote.trust import Trust
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot


def note_push(services: Services, update: PullUpdate) -> None:
    pushes = _pushes_key(update.repo, update.number)
    for key in (pushes, f"{pushes}/{update.head}"):
        services.effects.remember(key, update.key, lambda: "pushed")


def _pushes_key(repo: str, number: int) -> str:
    return f"{repo}/pushed/{number}"


@dataclass
class PullTrust:
    services: Services
    repo: GitHubRepo
    pull: Pull
    config: RepoConfig | None
    """The default branch's. None if it has a mistake, so that its deny-list is not known."""

    @cached_property
    def scope(self) -> Scope | None:
        """The clusters that its review may read."""
        scope = reading_scope(self.services.settings, self.repo.name, is_private=self.repo.details.private)
        if not scope or self.pull.is_from_fork:
            return None
        # Our own PRs are plans, which were asked for by someone who may ask.
        return scope if self._author == self.services.github.login or self._may_ask() else None

    @property
    def gets_dry_run(self) -> bool:
        """A dry run uses the applier's identity, which the GitHub Action never has."""
        binding = self.services.settings.bindings.get(self.repo.name)
        if not binding or not binding.dry_run_pull_requests or self.services.is_action:
            return False
        return self.scope is not None and at_least(self._role, "write")

    def fetcher(self, main: Snapshot) -> Fetcher:
        """A source that only the pull request names is read if someone with write permission stands behind it."""
        if not self.services.settings.fetch:
            return OFFLINE
        is_vouched_for = self._is_by_writer() or self.services.effects.owner(self._vouched_key) is not None
        is_insider = is_vouched_for or not self.pull.is_from_fork
        access = RepoAccess(self.services, self.repo, main, self._author, is_insider)
        return access.fetcher(Trust.in_everything() if is_vouched_for else Trust(main))

    def vouch_for_sources(self, request: str) -> None:
        """It holds for this head, and not for a later push, not even one that lands before the comment is handled.

        The jobs of one pull request run in order, so a head that was pushed before the comment has been noted.
        """
        effects, pushes = self.services.effects, _pushes_key(self.repo.name, self.pull.number)
        if effects.owner(f"{pushes}/{self.pull.head.sha}") or not effects.owner(pushes):
            effects.remember(self._vouched_key, request, lambda: "vouched")

    @property
    def _vouched_key(self) -> str:
        return f"{self.repo.name}/vouched/{self.pull.number}/{self.pull.head.sha}"

    def _is_by_writer(self) -> bool:
        """Our own pull requests are plans, whose sources were judged when they were built."""
        try:
            return self._author == self.services.github.login or at_least(self._role, "write")
        except GitHubError:  # The token of a fork's workflow may not be allowed to ask.
            return False

    def _may_ask(self) -> bool:
        if self.config is None or access.judge_role(self._role, self.services.settings.min_permission):
            return False
        return not access.judge_access(self._author, self._role, self.config.access)

    @property
    def _author(self) -> str:
        return self.pull.user.login if self.pull.user else "ghost"

    @cached_property
    def _role(self) -> Role | None:
        return self.repo.role(self._author)
