"""Publishes a plan as a branch and a pull request, once however often its job runs, and ends one."""

from collections.abc import Callable

from pydantic import BaseModel

from mergeops.flows.hidden_state import PlanState
from mergeops.flows.services import Services
from mergeops.flows.thread import Thread
from mergeops.github.commits import create_commit, delete_plan_branch, set_plan_branch
from mergeops.github.jobs import PlanCheck
from mergeops.github.repository import GitHubPull, find_pull, open_pull
from mergeops.plans.build import DraftPlan, branch_of
from mergeops.plans.plan import Plan
from mergeops.repo.commits import draft_of, has_commit
from mergeops.repo.snapshot import Snapshot
from mergeops.report.comments import render
from mergeops.report.plans import plan_description, plan_reply
from mergeops.store.plans import PlanRecord


class BuiltPlan(BaseModel):
    """A plan as it was first built. A retry publishes this one, not one built from a later state."""

    plan: Plan
    commit: str | None


class PlanPublisher:
    def __init__(self, services: Services, thread: Thread, main: Snapshot) -> None:
        self._services, self._thread, self._main = services, thread, main
        self._sources, self._repo, self._job = thread.sources, thread.repo, thread.job

    def open(
        self, make_draft: Callable[[], DraftPlan], requesters: list[str], origin: int | None, reverts: str | None
    ) -> str:
        """Opens or rewrites the plan's pull request, and says what came of it."""
        effects, key = self._services.effects, self._job.key

        def build() -> str:
            draft = make_draft()
            return BuiltPlan(plan=draft.plan, commit=draft.commit and draft.commit.commit).model_dump_json()

        proposal = self._proposal(build)
        plan, commit = proposal.plan, proposal.commit
        self._thread.audit("plan", plan=plan.id, digest=plan.digest, risk=plan.risk.model_dump())
        if not commit:
            return self._with_limits(plan_reply(plan, None), bool(plan.live_actions))
        note_proposal(self._services, self._repo.name, plan.digest, key)
        known = self._services.plans.get(self._repo.name, plan.id)
        record = PlanRecord(
            repo=self._repo.name,
            plan_id=plan.id,
            requesters=requesters,
            origin=origin,
            reverts=reverts,
            pull=known and known.pull,
        )
        self._services.plans.save(known.model_copy(update={"requesters": requesters}) if known else record)
        branch = branch_of(plan.id)
        commit = self._publish(branch, commit)
        body = self._description(plan, record, commit)
        if record.pull:
            GitHubPull(self._repo, record.pull).update(title=plan.summary, body=body)
        else:
            opened = effects.once(
                f"{key}/pull",
                key,
                lambda _: find_pull(self._repo, branch),
                lambda _: open_pull(self._repo, branch, plan.summary, body),
            )
            record.pull = int(opened)
            self._services.plans.save(record)
        # The applier's queue checks it, whether or not GitHub's own event arrives.
        self._services.submit(
            PlanCheck(**self._job.repo_fields(), number=record.pull, author=self._job.author, head=commit)
        )
        return self._with_limits(plan_reply(plan, record.pull))

    def _publish(self, branch: str, built: str) -> str:
        """Gives the commit that GitHub made in place of the one that was built here."""
        effects, key = self._services.effects, self._job.key

        def signed() -> str:
            return effects.remember(
                f"{key}/commit", key, lambda: create_commit(self._repo, draft_of(self._main.at(built)))
            )

        return effects.remember(f"{key}/push", key, lambda: set_plan_branch(self._repo, branch, signed()))

    def _proposal(self, build: Callable[[], str]) -> BuiltPlan:
        """Until GitHub has it, a commit is only in the clone of the replica that built it. Any other builds anew."""
        effects, request, key = self._services.effects, self._job.key, f"{self._job.key}/plan"
        is_published = any(effects.is_done(f"{request}/{each}") for each in ("commit", "push"))
        while True:
            proposal = BuiltPlan.model_validate_json(effects.remember(key, request, build))
            commit, key = proposal.commit, f"{key}/again"
            is_replaced = effects.owner(key) is not None
            if not is_replaced and (not commit or is_published or has_commit(self._main, commit)):
                return proposal

    def _description(self, plan: Plan, record: PlanRecord, commit: str) -> str:
        if not self._services.is_action:
            return plan_description(plan, record, self._sources.urls[""], commit)
        state = PlanState(**record.model_dump(), digest=plan.digest)
        return plan_description(plan, state, self._sources.urls[""], commit) + state.hidden()

    def _with_limits(self, reply: str, do_matter: bool = True) -> str:
        return f"{reply}\n\n{render('action_limits')}" if self._services.is_action and do_matter else reply


def note_proposal(services: Services, repo: str, digest: str, request: str) -> None:
    services.effects.remember(_proposal_key(repo, digest), request, lambda: "proposed")


def was_proposed(services: Services, repo: str, plan: Plan) -> bool:
    """Whether mergeops itself built this very plan."""
    return services.effects.owner(_proposal_key(repo, plan.digest)) is not None


def _proposal_key(repo: str, digest: str) -> str:
    return f"{repo}/proposed/{digest}"


def end_plan(services: Services, thread: Thread, record: PlanRecord) -> None:
    services.plans.save(record.model_copy(update={"state": "cancelled"}))
    delete_plan_branch(thread.repo, branch_of(record.plan_id))
