"""Fills the GitHub Action's new database with what its earlier runs left on GitHub."""

from collections.abc import Iterable

from mergeops.core.evidence import Answer
from mergeops.core.roles import at_least
from mergeops.flows.hidden_state import AT_END, PlanState, ThreadState
from mergeops.flows.plan_pulls import note_proposal
from mergeops.flows.services import Services
from mergeops.flows.thread import Thread
from mergeops.github.jobs import Job, Message, PlanCheck, PullClosed, PullUpdate, ThreadJob
from mergeops.github.repository import GitHubPull, GitHubRepo, open_pulls
from mergeops.github.webhooks import Pull
from mergeops.plans.build import branch_of
from mergeops.plans.plan import PLAN_PATH
from mergeops.store.conversations import Question, Turn
from mergeops.store.plans import PlanRecord


def jobs_due(services: Services, job: Job) -> list[Job]:
    """A re-run of one that got to its reply must not pay, push or cancel again. Its plans' checks may still be due."""
    if isinstance(job, Message) and (thread := Thread(services, job)).has_replied(job.key):
        _restore_plans(services, thread.repo, open_pulls(thread.repo), job.number)
        return [
            _check_of(services, job, each.pull) for each in services.plans.open_in(job.repo, job.number) if each.pull
        ]
    if not isinstance(job, PullClosed) or not job.is_merged:
        return [job]
    if (thread := Thread(services, job)).has_replied(f"{job.thread}/receipt/{job.number}"):
        return []
    is_plan = any(map(PLAN_PATH.fullmatch, GitHubPull(thread.repo, job.number).added_paths()))
    # The digest that passed is worked out again, and not read from a check run: any workflow can post one.
    return [_check_of(services, job, job.number), job] if is_plan else [job]


def restore_state(services: Services, job: Job) -> None:
    """As much as this job can need."""
    if not isinstance(job, Message | PullUpdate | PullClosed):
        return
    thread = Thread(services, job)
    if isinstance(job, PullClosed):
        _restore_plans(services, thread.repo, [GitHubPull(thread.repo, job.number).read()], job.number)
        return
    if isinstance(job, Message):
        _restore_plans(services, thread.repo, open_pulls(thread.repo), job.number)
    _restore_conversation(services, thread, is_pull=isinstance(job, PullUpdate) or job.is_pull)


def _check_of(services: Services, job: ThreadJob, number: int) -> PlanCheck:
    head = GitHubPull(Thread(services, job).repo, number).read().head.sha
    return PlanCheck(**job.repo_fields(), number=number, author=job.author, head=head)


def _restore_plans(services: Services, repo: GitHubRepo, pulls: Iterable[Pull], thread: int) -> None:
    for pull in pulls:
        state = PlanState.found_in(pull.body or "")
        if state and thread in (pull.number, state.origin) and _is_its_pull(services, repo, pull, state.plan_id):
            record = state.model_dump(include={"plan_id", "requesters", "origin", "reverts"})
            services.plans.save(PlanRecord(repo=repo.name, pull=pull.number, **record))
            note_proposal(services, repo.name, state.digest, "an earlier run")


def _is_its_pull(services: Services, repo: GitHubRepo, pull: Pull, plan_id: str) -> bool:
    """Anyone can open a PR whose description imitates ours."""
    if pull.is_from_fork or pull.head.ref != branch_of(plan_id) or not pull.user:
        return False
    return pull.user.login == services.github.login or at_least(repo.role(pull.user.login), "write")


def _restore_conversation(services: Services, thread: Thread, *, is_pull: bool) -> None:
    name, conversations = thread.job.thread, services.conversations
    own = thread.own_comments(with_inline=is_pull)
    said = [(each, state) for each in own if (state := ThreadState.found_in(each.body or ""))]
    if not said or conversations.thread(name):
        return
    spent = Question(key=f"{name}/earlier", thread=name, asker="mergeops", text="Earlier runs", kind="review")
    conversations.add_question(spent)
    conversations.add_turn(spent, 0, Turn(role="assistant", content=[], cost_usd=max(state.usd for _, state in said)))
    for comment, state in said:
        asked = Question(key=f"{name}/earlier/{comment.id}", thread=name, asker=state.asker, text=state.query)
        if state.cluster:
            switch = {"key": f"{asked.key}/cluster", "kind": "cluster", "text": state.cluster}
            conversations.add_question(asked.model_copy(update=switch))
        if state.query:
            conversations.add_question(asked.model_copy(update={"query": state.query}))
            answer = services.redactor.text(AT_END.sub("", comment.body or ""))
            conversations.add_answer(asked, Answer(status="answered", answer=answer, commit=""))
