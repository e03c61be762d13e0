"""Adds a model's reading of the security playbook to a review."""

import hashlib

import anyio

from mergeops.agent.budget import Limits
from mergeops.agent.transcript import Transcript
from mergeops.apps.comparison import Comparison
from mergeops.contracts.workspace import Workspace
from mergeops.flows.answer import join_thread
from mergeops.flows.services import Services
from mergeops.repo.playbooks import load_playbooks
from mergeops.repo.snapshot import Snapshot
from mergeops.review.result import Review
from mergeops.store.conversations import Question


def add_model_findings(services: Services, review: Review, comparison: Comparison, main: Snapshot, thread: str) -> None:
    """`main` is the default branch, whose playbook counts. The rules' findings stay as they are."""
    if not services.settings.has_model or not review.changes:
        return
    from mergeops.agent.playbook_review import PLAYBOOK, judge_by_playbook

    config = comparison.base.config
    workspace = Workspace(main, config.environment_names(), load_playbooks(main))
    playbook = workspace.playbooks.by_name[PLAYBOOK]
    # The same change under the same playbook is paid for once.
    key = f"{thread}/review/{review.base}/{review.head}/{hashlib.sha256(playbook.body.encode()).hexdigest()[:12]}"
    question = Question(key=key, thread=thread, asker="mergeops", text=f"Review {review.head}", kind="review")
    exchange, earlier = join_thread(services, question, workspace)
    transcript = Transcript(exchange, earlier, services.conversations, services.audit, services.redactor)
    limits = Limits.tightest(services.settings, config.budgets)
    judgement = anyio.run(judge_by_playbook, services.settings, transcript, limits, playbook, review, comparison)
    review.findings += judgement.findings
    review.notes += services.redactor.json(judgement.notes)
    review.model, review.cost_usd = services.settings.routine_model, transcript.cost_usd
