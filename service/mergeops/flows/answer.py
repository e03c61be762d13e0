"""Answers one question from the repositories, for the command line and for GitHub alike."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import anyio
from anyio import to_thread

from mergeops.agent import citations
from mergeops.agent.budget import Limits, route
from mergeops.agent.prompt import Post, opening_turn
from mergeops.agent.transcript import Transcript
from mergeops.answers.questions.attempt import attempt
from mergeops.answers.questions.replies import computed_answer, leading_lines, with_leads
from mergeops.contracts.workspace import Planning, Workspace
from mergeops.core.errors import InputError, TransientError
from mergeops.core.evidence import Answer
from mergeops.flows.fetching import local_fetcher
from mergeops.flows.kubeconfig import callers_cluster
from mergeops.flows.parsing import asks_why_failing
from mergeops.flows.services import Services
from mergeops.kube.live import Live
from mergeops.remote.trust import Trust
from mergeops.repo.commits import has_commit
from mergeops.repo.config import RepoConfig, load_config
from mergeops.repo.playbooks import load_playbooks
from mergeops.repo.search.findings import Findings
from mergeops.repo.search.passages import Passage
from mergeops.repo.search.query import MAX_QUESTION_CHARS, standalone
from mergeops.repo.snapshot import MAX_SCANNED_BYTES, Snapshot
from mergeops.store.conversations import Exchange, Question

MAX_QUERY_CHARS = 2000


async def answer_question(
    services: Services,
    question: Question,
    workspace: Workspace,
    config: RepoConfig,
    posts: Sequence[Post] = (),
    may_wait: bool = False,
) -> Answer:
    """Safe to run again: it goes on from what is stored under the question's key.

    With `may_wait`, it raises TransientError while the model is overloaded. Without, it gives what it has found.
    """
    if not question.text.strip() or len(question.text) > MAX_QUESTION_CHARS:
        raise InputError(f"A question needs between 1 and {MAX_QUESTION_CHARS:,} characters.")
    exchange, earlier = join_thread(services, question, workspace)
    if exchange.answer:
        return exchange.answer
    question, workspace = exchange.question, _at_commits(workspace, exchange.question.commits)

    transcript = Transcript(exchange, earlier, services.conversations, services.audit, services.redactor)

    # Each question has an event loop of its own, so this holds up nothing else.
    thread = [*(each.question.text for each in _questions(earlier)), question.text]
    tried = attempt(thread, question.query, workspace)
    answer = computed = computed_answer(tried, workspace.main)
    for command in () if transcript.turns else computed.searched:
        transcript.audit("tool_call", tool=command.split()[0], arguments={"query": command})
    if not computed.exact:
        findings = workspace.search(question.query, leads=leading_lines(tried, workspace.main))
        answer = await _from_search(
            services, transcript, workspace, config, findings, computed, _questions(earlier), posts, may_wait=may_wait
        )
    answer.answer, answer.notes = services.redactor.json([answer.answer, answer.notes])
    services.conversations.add_answer(question, answer)
    return answer


async def _from_search(
    services: Services,
    transcript: Transcript,
    workspace: Workspace,
    config: RepoConfig,
    findings: Findings,
    computed: Answer,
    earlier: Sequence[Exchange],
    posts: Sequence[Post],
    *,
    may_wait: bool,
) -> Answer:
    question = transcript.question
    found, notes = None, list[str]()
    if workspace.live.clusters and (about := asks_why_failing(question.text)):
        # Other questions do not pay for importing the analysers.
        from mergeops.flows import why_failing

        found, notes = await to_thread.run_sync(why_failing.first_look, services, question.key, *about, workspace)
    if not transcript.turns:
        transcript.audit("tool_call", tool="search", arguments={"query": question.query})
        transcript.add(opening_turn(question, workspace, earlier, posts, findings, computed, found))
    elif any(question.commits.get(source, each.commit) != each.commit for source, each in workspace.sources.items()):
        # A force-push has taken away what the earlier turns were about.
        transcript.start_over(opening_turn(question, workspace, earlier, posts, findings, computed, found))
    if services.settings.has_model:
        answer = await _ask_model(services, transcript, workspace, config, findings.passages, may_wait=may_wait)
        answer = await why_failing.rechecked(answer, found, transcript, workspace) if found else answer
    elif found:
        answer = why_failing.briefing_alone(found, workspace)
    else:
        answer = with_leads(citations.search_results(findings, workspace), computed)

    answer.searched = list(dict.fromkeys(lookup for turn in transcript.turns for lookup in turn.lookups))
    answer.flagged = list(dict.fromkeys(origin for turn in transcript.turns for origin in turn.flagged))
    answer.notes += [*notes, *_gaps(workspace, answer)]
    return answer


def join_thread(services: Services, question: Question, workspace: Workspace) -> tuple[Exchange, list[Exchange]]:
    """This question's stored exchange, and the ones before it."""
    thread = services.conversations.thread(question.thread)
    for position, exchange in enumerate(thread):
        if exchange.question.key == question.key:
            return exchange, thread[:position]
    text = services.redactor.text(question.text)
    asked = _questions(thread)
    query = standalone(text, asked[-1].question.query if asked else None, workspace.environments)
    commits = {source: snapshot.commit for source, snapshot in workspace.sources.items()}
    question = question.model_copy(update={"text": text, "query": query[:MAX_QUERY_CHARS], "commits": commits})
    services.conversations.add_question(question)
    return Exchange(question, [], None), thread


def _questions(exchanges: Sequence[Exchange]) -> list[Exchange]:
    """A review shares its thread's budget, but is no part of the conversation."""
    return [each for each in exchanges if each.question.kind == "question"]


def _at_commits(workspace: Workspace, commits: dict[str, str]) -> Workspace:
    """A retry reads what the first attempt read, even if a branch has moved since, unless that commit is gone."""

    def as_first_read(snapshot: Snapshot) -> Snapshot:
        commit = commits.get(snapshot.source, snapshot.commit)
        return snapshot.at(commit) if commit != snapshot.commit and has_commit(snapshot, commit) else snapshot

    pinned = {source: as_first_read(snapshot) for source, snapshot in workspace.sources.items()}
    linked = [pinned[each.source] for each in workspace.linked]
    return replace(workspace, main=pinned[""], linked=linked, pull=workspace.pull and pinned[workspace.pull.source])


async def _ask_model(
    services: Services,
    transcript: Transcript,
    workspace: Workspace,
    config: RepoConfig,
    hits: Sequence[Passage],
    *,
    may_wait: bool,
) -> Answer:
    # The SDK takes seconds to import, which a question with no model must not pay.
    from mergeops.agent.loop import Stopped
    from mergeops.agent.supervisor import Supervisor

    settings = services.settings
    chosen = route(transcript.question.query, settings)
    supervisor = Supervisor(settings, chosen, workspace, transcript, Limits.tightest(settings, config.budgets))
    result = await supervisor.run()
    if isinstance(result, Stopped):
        if result.is_busy and may_wait:
            raise TransientError(services.redactor.text(result.reason))
        answer = citations.stopped_answer(result.reason, transcript.turns, hits, workspace)
        answer.reached_spend_cap = result.reached_spend_cap
    else:
        answer = citations.checked_answer(result, workspace, saw_preview=transcript.saw_preview)
        answer.proposed = transcript.proposed
        if transcript.is_in_doubt:
            citations.withhold_proposal(answer)
    answer.model, answer.cost_usd = chosen.model, transcript.cost_usd
    answer.playbook = next((turn.playbook for turn in transcript.turns if turn.playbook), None)
    answer.operators = list(dict.fromkeys(each.to for each in transcript.handoffs))
    down = (system for turn in transcript.turns for system in turn.unavailable)
    answer.notes += dict.fromkeys([*supervisor.unavailable, *down])
    if answer.status == "no_signal" and not answer.proposed:
        answer.notes += dict.fromkeys(reason for turn in transcript.turns for reason in turn.refused)
    if supervisor.meter.is_guessing:
        answer.notes.append(f"The cost is an upper guess: add {chosen.model} to MERGEOPS_MODEL_PRICES.")
    return answer


def _gaps(workspace: Workspace, answer: Answer) -> list[str]:
    gaps = [f"Skipped a broken playbook. {problem}" for problem in workspace.playbooks.problems[:10]]
    oversized = [file.path for file in workspace.main.files.values() if file.size > MAX_SCANNED_BYTES]
    if oversized and answer.status != "answered":
        gaps.append(f"Too large to search: {', '.join(oversized[:10])}")
    return gaps


def local_workspace(
    services: Services, directory: Path | None, context: str | None = None, request: str = ""
) -> Workspace:
    """There is no gate: whoever can run this can read the checkout, and the cluster of their own kubeconfig."""
    main = Snapshot.local(directory, services.redactor)
    config = load_config(main)
    return Workspace(
        main,
        config.environment_names(),
        load_playbooks(main),
        config=config,
        fetcher=local_fetcher(services.settings, Trust.for_model(main, request)),
        live=Live(callers_cluster(context, services.settings.clusters)),
        extensions=services.extensions,
    )


def ask_locally(
    services: Services,
    directory: Path | None,
    text: str,
    thread_name: str | None,
    *,
    context: str | None = None,
    planning: Planning | None = None,
) -> Answer:
    """With `planning`, the model may propose."""
    workspace = replace(local_workspace(services, directory, context, text), planning=planning)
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
