"""What follows the closing of a plan PR: approve, execute, verify, and say so. Each stage's outcome is stored."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from pydantic import BaseModel

from mergeops.apply import approval, merged_plan
from mergeops.apply.baseline import Baseline
from mergeops.apply.plugins import Plugins
from mergeops.contracts.action import DeliveryAction, LiveAction
from mergeops.contracts.run import Run
from mergeops.core import results
from mergeops.core.errors import InputError, MergeopsError, TransientError
from mergeops.flows.applying import baseline_of, execute_plan, run_at, verify_plan, with_investigation
from mergeops.flows.merged_pull import MergedPull
from mergeops.flows.plan_pulls import end_plan
from mergeops.flows.planning import reverting_actions, server_scope
from mergeops.flows.propose import Proposer
from mergeops.flows.services import Services
from mergeops.flows.sources import refresh
from mergeops.flows.thread import Thread
from mergeops.github.jobs import PullClosed, PullMerged
from mergeops.github.repository import GitHubPull
from mergeops.plans.plan import PLAN_PATH, Plan
from mergeops.plans.receipt import APPROVAL, Receipt
from mergeops.plans.way_back import revert_id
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
        self._pull = GitHubPull(self._repo, job.number).read()
        self._merged = MergedPull(services, job, self._thread, self._pull)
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
        if not self._merged.plan_path:
            self._ask_for_receipt()
            return False
        with results.afresh():
            self._executed()
        return True

    def finish(self) -> None:
        """The part that waits."""
        receipt, plan = (progress := self._stage("verified", self._verify)).receipt, progress.plan
        record = self._merged.record(receipt.plan_id)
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
            where = self._merged.comparison, self._scope, self._clusters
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
        return Progress(receipt=with_investigation(receipt, plan, self._baseline(), live, self._merged.tip, redactor))

    def _approve(self) -> Progress:
        named = PLAN_PATH.fullmatch(self._merged.plan_path)
        assert named
        receipt = Receipt(plan_id=named[1], status="ok", commit=self._pull.merge_commit_sha)
        try:
            return self._judge(receipt)
        except InputError as error:
            return Progress(receipt=receipt.ended("refused", APPROVAL, self._services.redactor.text(str(error))))

    def _judge(self, receipt: Receipt) -> Progress:
        pull, now, tip = self._pull, datetime.now(UTC), self._merged.tip
        if pull.base.ref != self._repo.details.default_branch:
            raise InputError(f"It was merged into {pull.base.ref}, which is not the default branch.")
        landed = merged_plan.rederive(self._merged.comparison, self._merged.plan_path, self._scope, now.date())
        merged_plan.require_sources(landed)
        plan, minimum = landed.derived, self._services.settings.min_permission
        merge = self._merged.people_behind(plan)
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

    def _propose_revert(self, receipt: Receipt, plan: Plan, record: PlanRecord) -> str:
        actions = reverting_actions(plan, receipt.commit or "")
        if not actions or record.reverts:
            return render("notice", text=f"There is no revert to propose. {plan.rollback}")
        request = f"Revert {plan.id}, which failed"
        proposer = Proposer(self._services, self._thread, self._merged.main, self._merged.tip.config)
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

    def _run(self, plan: Plan) -> Run:
        run = run_at(plan, self._merged.landed, lambda _: refresh(self._services, self._repo))
        return replace(run, plugins=Plugins(self._services.settings, self._services.redactor))


def _left_to_others(receipt: Receipt, plan: Plan) -> Receipt:
    """The Action cannot prove who asked for a plan, or that a step has not run before. So it runs none."""
    left = "; ".join(_steps_left(plan))
    return receipt.ended("pending", "Steps", f"{NOT_APPLIED} Left to do: {left}.") if left else receipt


def _steps_left(plan: Plan) -> list[str]:
    """The steps that nobody has run, without the deliveries that a controller may have made unasked."""

    def may_be_done(step: LiveAction) -> bool:
        return isinstance(step, DeliveryAction) and step.follows_merge and step.may_happen_unasked

    return [each.describe() for each in plan.steps if not may_be_done(each)]
