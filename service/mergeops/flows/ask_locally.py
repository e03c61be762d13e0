"""Answers a question about a checkout, for the command line."""

import secrets
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import anyio

from mergeops.contracts.workspace import Planning, Workspace
from mergeops.core.evidence import Answer
from mergeops.flows.answer import answer_question
from mergeops.flows.kubeconfig import callers_cluster
from mergeops.flows.services import Services
from mergeops.kube.live import Live
from mergeops.repo.config import load_config
from mergeops.repo.playbooks import load_playbooks
from mergeops.repo.snapshot import Snapshot
from mergeops.store.conversations import Question

if TYPE_CHECKING:
    from mergeops.contracts.scope import Scope


def local_workspace(services: Services, directory: Path | None, context: str | None = None) -> Workspace:
    """There is no gate: whoever can run this can read the checkout, and the cluster of their own kubeconfig."""
    main = Snapshot.local(directory, services.redactor)
    config = load_config(main)
    return Workspace(
        main,
        config.environment_names(),
        load_playbooks(main),
        config=config,
        chart_hosts=services.settings.chart_hosts,
        live=Live(callers_cluster(context)),
        extensions=services.extensions,
    )


def ask_locally(
    services: Services,
    directory: Path | None,
    text: str,
    thread_name: str | None,
    *,
    context: str | None = None,
    scope: "Scope | None" = None,
) -> Answer:
    """With a scope to plan in, the model may propose."""
    workspace = replace(
        local_workspace(services, directory, context), planning=Planning(text, scope) if scope else None
    )
    return answer_locally(services, workspace, text, f"local/{thread_name or secrets.token_hex(4)}".lower())


def answer_locally(services: Services, workspace: Workspace, text: str, thread: str) -> Answer:
    main, config = workspace.main, workspace.config
    question = Question(key=f"{thread}/{secrets.token_hex(8)}", thread=thread, asker="local", text=text)
    services.audit.append(thread, question.key, "request", author="local", text=text, repo=str(main.directory))
    answer = anyio.run(answer_question, services, question, workspace, config)
    cited = [each.label for each in answer.citations] + [each.label for each in answer.commits]
    cited += [each.id for each in answer.evidence]
    services.audit.append(thread, question.key, "reply", body=answer.answer, citations=cited)
    return answer
