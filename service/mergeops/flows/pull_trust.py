"""Decides how close to a cluster a pull request may get.

What a review says about a cluster tells the PR's author what exists there. So it is the author who counts, and not
whoever asks for the review.
"""

from dataclasses import dataclass

from mergeops.contracts.scope import Scope
from mergeops.core.caching import cached_property
from mergeops.core.roles import Role, at_least
from mergeops.flows import access
from mergeops.flows.review import reading_scope
from mergeops.flows.services import Services
from mergeops.github.repository import GitHubRepo
from mergeops.github.webhooks import Pull
from mergeops.repo.config import RepoConfig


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
