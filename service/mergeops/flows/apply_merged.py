"""What follows the closing of a plan PR: approve, execute, verify, and say so. Each stage's outcome is stored."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from pydantic import BaseModel

from mergeops.apply import approval, merged_plan
from mergeops.apply.approval import Merge, Person
from mergeops.apply.baseline import Baseline
from mergeops.apply.plugins import Plugins
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.contracts.action import DeliveryAction, LiveAction
from mergeops.contracts.run import Run
from mergeops.core import results
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError, MergeopsError, TransientError
from mergeops.flows.applying import baseline_of, execute_plan, run_at, verify_plan, with_investigation
from mergeops.flows.plan_authors import is_brought_by_another
from mergeops.flows.planning import catalog_at, reverting_actions, server_scope
from mergeops.flows.propose import Proposer, end_plan, was_proposed
from mergeops.flows.services import Services
from mergeops.flows.sources import refresh
from mergeops.flows.thread import Thread
from mergeops.github.jobs import PullClosed, PullMerged
from mergeops.github.repository import GitHubPull
from mergeops.github.webhooks import User
from mergeops.plans.plan import PLAN_PATH, Plan
from mergeops.plans.receipt import APPROVAL, Receipt
from mergeops.plans.way_back import revert_id
from mergeops.repo.config import load_config
from mergeops.repo.history import changed_paths, merge_base
from mergeops.repo.snapshot import Snapshot
from mergeops.report.comments import render
from mergeops.report.plans import receipt_comment
from mergeops.store.plans import PlanRecord

NOT_APPLIED = "Nothing was applied, because the GitHub Action runs no steps."


class Progress(BaseModel):
    receipt: Receipt
    plan: Plan | None = None
    baseline: Baseline | None = None
    """Only in the stage of the approval."""


class ClosedPull:
    """A pull request that was closed. If it was merged with a plan, this applies the plan and posts the receipt."""

    def __init__(self, services: Services, job: PullClosed) -> None:
        self._services, self._job, self._thread = services, job, Thread(services, job)
        self._repo, self._sources = self._thread.repo, self._thread.sources
        self._github = GitHubPull(self._repo, job.number)
        self._pull = self._github.read()
        self._scope, self._clusters = server_scope(services.settings, job.repo, is_private=self._repo.details.private)

    def execute(self) -> bool:
        """The part that must run in order with the repository's other plans. True if there is more to do."""
        if self._pull.state == "open":
            return False
        if not self._pull.merged:
            self._end_unmerged()
        # Only the merge's own job applies it, not an earlier closing that finds it reopened and merged.
        if not self._pull.merged or not self._job.is_merged:
            return False
        if not self._plan_path:
            self._ask_for_receipt()
            return False
        with results.afresh():
            self._executed()
        return True

    def finish(self) -> None:
        """The part that waits."""
        receipt, plan = (progress := self._stage("verified", self._verify)).receipt, progress.plan
        record = self._record(receipt.plan_id)
        self._services.plans.save(record.model_copy(update={"state": "merged"}))
        self._thread.audit("apply", **receipt.model_dump(mode="json"))
        revert = None
        if plan and receipt.status == "failed":
            receipt = self._stage("investigated", lambda: self._investigate(progress.receipt, plan)).receipt
            revert = self._propose_revert(receipt, plan, record)
        is_shown = self._services.settings.shows_live_data(self._job.repo, is_private=self._repo.details.private)
        # The Action's audit log ends with its run, so it hides a reason only if that may hold what was read.
        if self._services.is_action and (not self._scope.clusters or (plan and _steps_left(plan))):
            is_shown = True
        body = receipt_comment(
            receipt, plan, self._job.number, revert, self._repo.details.html_url, shows_live_data=is_shown
        )
        if self._services.is_action:
            body += f"\n\n{render('action_limits')}"
        for number in dict.fromkeys(filter(None, (self._job.number, record.origin))):
            self._thread.other(number).reply(body, f"{self._job.thread}/receipt/{number}")

    def _ask_for_receipt(self) -> None:
        """A merge that is no plan is only watched, by a worker that reads."""
        services, job = self._services, self._job
        if self._scope.clusters and services.settings.receipt_hours and not services.is_action:
            services.submit(PullMerged(**job.repo_fields(), number=job.number, author=job.author))

    def _stage(self, name: str, work: Callable[[], Progress]) -> Progress:
        key = f"{self._job.thread}/{name}"
        return Progress.model_validate_json(self._services.effects.remember(key, key, lambda: work().model_dump_json()))

    def _executed(self) -> Progress:
        def work() -> Progress:
            receipt, plan = (approved := self._stage("approved", self._approve)).receipt, approved.plan
            if not plan or receipt.status != "ok":
                return approved
            if self._services.is_action:
                return Progress(receipt=_left_to_others(receipt, plan), plan=plan)
            where = self._comparison, self._scope, self._clusters
            return Progress(
                receipt=execute_plan(receipt, plan, *where, self._run(plan), self._services.effects), plan=plan
            )

        return self._stage("executed", work)

    def _verify(self) -> Progress:
        receipt, plan = (executed := self._executed()).receipt, executed.plan
        if not plan or receipt.status != "ok":
            return executed
        times = self._services.settings.verify_seconds, self._services.settings.settle_seconds
        receipt = verify_plan(receipt, plan, self._clusters, self._run(plan), *times, self._baseline())
        return Progress(receipt=receipt, plan=plan)

    def _baseline(self) -> Baseline | None:
        return self._stage("approved", self._approve).baseline

    def _investigate(self, receipt: Receipt, plan: Plan) -> Progress:
        live, redactor = self._sources.live(), self._services.redactor
        return Progress(receipt=with_investigation(receipt, plan, self._baseline(), live, self._tip, redactor))

    def _approve(self) -> Progress:
        named = PLAN_PATH.fullmatch(self._plan_path)
        assert named
        receipt = Receipt(plan_id=named[1], status="ok", commit=self._pull.merge_commit_sha)
        try:
            return self._judge(receipt)
        except InputError as error:
            return Progress(receipt=receipt.ended("refused", APPROVAL, self._services.redactor.text(str(error))))

    def _judge(self, receipt: Receipt) -> Progress:
        pull, now, tip = self._pull, datetime.now(UTC), self._tip
        if pull.base.ref != self._repo.details.default_branch:
            raise InputError(f"It was merged into {pull.base.ref}, which is not the default branch.")
        landed = merged_plan.rederive(self._comparison, self._plan_path, self._scope, now.date())
        merged_plan.require_sources(landed)
        plan, minimum = landed.derived, self._services.settings.min_permission
        merge = self._merge_of(plan)
        refusal = (
            approval.judge_people(plan, merge, tip.config, minimum)
            or approval.judge_content(landed, self._scope, now)
            or approval.judge_check(plan, self._services.plans.checked_digest(self._job.repo, pull.head.sha))
        )
        if refusal:
            raise InputError(refusal)
        permitted = (
            each for each in (merge.merger, *merge.approvers) if approval.is_permitted(each, tip.config, minimum)
        )
        receipt.approved_by = list(dict.fromkeys(each.login for each in permitted))
        if reason := merged_plan.overtaken(landed, tip):
            return Progress(receipt=receipt.ended("superseded", APPROVAL, reason), plan=plan)
        receipt = receipt.ended("ok", APPROVAL, f"What landed has the checked digest, {plan.digest[:19]}.")
        baseline = baseline_of(landed, self._scope, self._clusters, self._run(plan))
        return Progress(receipt=receipt, plan=plan, baseline=baseline)

    def _merge_of(self, plan: Plan) -> Merge:
        services, job = self._services, self._job
        merger, approvers = self._github.merger(self._pull), self._github.approvers(self._pull)
        records = services.plans.of(job.repo)
        here = [each for each in records if each.pull == job.number]
        # Whoever asked for this plan in another pull request has asked for its copy too.
        asked = (*here, *(each for each in records if each.plan_id == plan.id), self._record(plan.id))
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

    def _propose_revert(self, receipt: Receipt, plan: Plan, record: PlanRecord) -> str:
        actions = reverting_actions(plan, receipt.commit or "")
        if not actions or record.reverts:
            return render("notice", text=f"There is no revert to propose. {plan.rollback}")
        request = f"Revert {plan.id}, which failed"
        proposer = Proposer(self._services, self._thread, self._main, self._tip.config)
        try:
            # Nobody asked for it, so whoever may merge is a second person.
            return proposer.open(lambda: (revert_id(plan.id), request, actions), [], record.origin, reverts=plan.id)
        except TransientError:
            raise
        except MergeopsError as error:
            return render("notice", text=f"I could not propose a revert. {self._services.redactor.text(str(error))}")

    def _end_unmerged(self) -> None:
        for record in self._services.plans.open_in(self._job.repo, self._job.number):
            if record.pull == self._job.number:
                if record.origin:
                    self._thread.other(record.origin).reply(
                        render("cancelled", number=record.pull), f"{self._job.thread}/cancelled"
                    )
                end_plan(self._services, self._thread, record)

    @cached_property
    def _plan_path(self) -> str:
        """Empty for a PR that is no plan."""
        return next(filter(PLAN_PATH.fullmatch, self._github.added_paths()), "")

    @cached_property
    def _main(self) -> Snapshot:
        main = self._sources.default_branch()
        self._sources.pull_sides(main, self._pull)
        return main

    @cached_property
    def _tip(self) -> Catalog:
        # With the access that the plan's check had, which its own edits could not widen.
        fetcher = self._sources.fetcher(self._main.at(self._pull.base.sha))
        return catalog_at(self._services.settings, self._main, load_config(self._main), fetcher)

    @cached_property
    def _landed(self) -> Catalog:
        if self._pull.merge_commit_sha == self._main.commit:
            return self._tip
        try:
            return self._tip.at(self._tip.tree.at(self._main.at(self._pull.merge_commit_sha or "")))
        except InputError as error:
            raise TransientError("The merge has not reached GitHub's git remote yet.") from error

    @cached_property
    def _comparison(self) -> Comparison:
        """What the merge changed."""
        pull, tip, head = self._pull, self._tip, self._main.at(self._pull.head.sha)
        proposed = changed_paths(merge_base(head.at(pull.base.sha), head), head)
        before = merged_plan.just_before(self._landed.tree.snapshot, pull.commits, proposed)
        return Comparison(tip.at(tip.tree.at(before)), self._landed)

    def _run(self, plan: Plan) -> Run:
        run = run_at(plan, self._landed, lambda _: refresh(self._services, self._repo))
        return replace(run, plugins=Plugins(self._services.settings, self._services.redactor))

    def _record(self, plan_id: str) -> PlanRecord:
        """For a plan that a person pushed themselves, the PR's author asked for it."""
        known = self._services.plans.get(self._job.repo, plan_id)
        is_this_one = known and known.pull == self._job.number
        own = PlanRecord(repo=self._job.repo, plan_id=plan_id, requesters=[self._job.author], pull=self._job.number)
        return known if known and is_this_one else own

    def _person(self, user: User | None) -> Person:
        if not user or user.is_bot:
            return Person(user.login if user else "nobody known", None, is_bot=True)
        return Person(user.login, self._repo.role(user.login))


def _left_to_others(receipt: Receipt, plan: Plan) -> Receipt:
    """The Action cannot prove who asked for a plan, or that a step has not run before. So it runs none."""
    left = "; ".join(_steps_left(plan))
    return receipt.ended("pending", "Steps", f"{NOT_APPLIED} Left to do: {left}.") if left else receipt


def _steps_left(plan: Plan) -> list[str]:
    """The steps that nobody has run, without the deliveries that a controller may have made unasked."""

    def may_be_done(step: LiveAction) -> bool:
        return isinstance(step, DeliveryAction) and step.follows_merge and step.may_happen_unasked

    return [each.describe() for each in plan.steps if not may_be_done(each)]
