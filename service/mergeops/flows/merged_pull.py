"""What GitHub and git say of a merged pull request: its plan, the commits around it, and the people behind it."""

from mergeops.apply import merged_plan
from mergeops.apply.approval import Merge, Person
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError, TransientError
from mergeops.flows.plan_authors import is_brought_by_another
from mergeops.flows.plan_pulls import was_proposed
from mergeops.flows.planning import catalog_at
from mergeops.flows.services import Services
from mergeops.flows.thread import Thread
from mergeops.github.jobs import PullClosed
from mergeops.github.repository import GitHubPull
from mergeops.github.webhooks import Pull, User
from mergeops.plans.plan import PLAN_PATH, Plan
from mergeops.repo.config import load_config
from mergeops.repo.history import changed_paths, merge_base
from mergeops.repo.snapshot import Snapshot
from mergeops.store.plans import PlanRecord


class MergedPull:
    """Nothing is read until it is asked for."""

    def __init__(self, services: Services, job: PullClosed, thread: Thread, pull: Pull) -> None:
        self._services, self._job, self._pull = services, job, pull
        self._repo, self._sources = thread.repo, thread.sources
        self._github = GitHubPull(self._repo, job.number)

    @cached_property
    def plan_path(self) -> str:
        """Empty for a PR that is no plan."""
        return next(filter(PLAN_PATH.fullmatch, self._github.added_paths()), "")

    @cached_property
    def main(self) -> Snapshot:
        main = self._sources.default_branch()
        self._sources.pull_sides(main, self._pull)
        return main

    @cached_property
    def tip(self) -> Catalog:
        # With the access that the plan's check had, which its own edits could not widen.
        fetcher = self._sources.fetcher(self.main.at(self._pull.base.sha))
        return catalog_at(self._services.settings, self.main, load_config(self.main), fetcher)

    @cached_property
    def landed(self) -> Catalog:
        if self._pull.merge_commit_sha == self.main.commit:
            return self.tip
        try:
            return self.tip.at(self.tip.tree.at(self.main.at(self._pull.merge_commit_sha or "")))
        except InputError as error:
            raise TransientError("The merge has not reached GitHub's git remote yet.") from error

    @cached_property
    def comparison(self) -> Comparison:
        """What the merge changed."""
        pull, tip, head = self._pull, self.tip, self.main.at(self._pull.head.sha)
        proposed = changed_paths(merge_base(head.at(pull.base.sha), head), head)
        before = merged_plan.just_before(self.landed.tree.snapshot, pull.commits, proposed)
        return Comparison(tip.at(tip.tree.at(before)), self.landed)

    def people_behind(self, plan: Plan) -> Merge:
        services, job = self._services, self._job
        merger, approvers = self._github.merger(self._pull), self._github.approvers(self._pull)
        records = services.plans.of(job.repo)
        here = [each for each in records if each.pull == job.number]
        # Whoever asked for this plan in another pull request has asked for its copy too.
        asked = (*here, *(each for each in records if each.plan_id == plan.id), self.record(plan.id))
        if here or job.author == services.github.login:
            is_rewritten = not (
                any(each.plan_id == plan.id for each in here) and was_proposed(services, job.repo, plan)
            )
        else:
            is_rewritten = is_brought_by_another(services.effects, job.thread, self._pull, plan.digest)
        return Merge(
            self._person(merger),
            list(map(self._person, approvers)),
            {login for each in asked for login in each.requesters},
            is_rewritten=is_rewritten,
        )

    def record(self, plan_id: str) -> PlanRecord:
        """For a plan that a person pushed themselves, the PR's author asked for it."""
        known = self._services.plans.get(self._job.repo, plan_id)
        is_this_one = known and known.pull == self._job.number
        own = PlanRecord(repo=self._job.repo, plan_id=plan_id, requesters=[self._job.author], pull=self._job.number)
        return known if known and is_this_one else own

    def _person(self, user: User | None) -> Person:
        if not user or user.is_bot:
            return Person(user.login if user else "nobody known", None, is_bot=True)
        return Person(user.login, self._repo.role(user.login))
