"""Responds to a person who addresses the bot in an issue or a pull request."""

import time
from dataclasses import replace
from typing import NamedTuple

import anyio

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.workspace import Planning, Workspace
from mergeops.core.change_commands import USAGE, ChangeCommand, resembles_change
from mergeops.core.errors import ChoiceNeededError, RateLimitError, TransientError
from mergeops.core.evidence import Answer
from mergeops.core.roles import Role, at_least
from mergeops.flows import gate, review_pull
from mergeops.flows.answer import answer_question
from mergeops.flows.commands import (
    Ask,
    Cancel,
    Command,
    Help,
    Investigate,
    ListApps,
    Replan,
    ReviewPull,
    SwitchCluster,
    parse_command,
)
from mergeops.flows.list_apps import list_apps
from mergeops.flows.planning import catalog_at
from mergeops.flows.propose import Proposer
from mergeops.flows.services import Services
from mergeops.flows.sources import Sources
from mergeops.flows.switch_cluster import chosen_cluster, switch_cluster
from mergeops.flows.thread import Thread
from mergeops.github.jobs import Message
from mergeops.repo.config import ConfigError, RepoConfig, load_config
from mergeops.repo.playbooks import load_playbooks
from mergeops.repo.snapshot import Snapshot
from mergeops.report.apps import apps_comment
from mergeops.report.comments import answer_comment, lines_url, render
from mergeops.store.conversations import Question

NOTICEABLE_WAIT_SECONDS = 20


class Admitted(NamedTuple):
    main: Snapshot
    config: RepoConfig
    role: Role | None


def acknowledge(services: Services, message: Message) -> bool:
    """Shows at once that a request was seen, before it waits its turn. False if the message is no request."""
    if not parse_command(message.body, services.github.slug):
        return False
    thread = Thread(services, message)
    thread.audit("request", author=message.author, text=message.body, delivery=message.delivery)
    if not gate.judge_repository(message.repo, services.settings):
        # A courtesy must not hold up the answer, but a rate limit binds that too.
        try:
            thread.react("eyes")
        except TransientError as error:
            if isinstance(error, RateLimitError):
                raise
    return True


def respond(services: Services, message: Message, received_at: float) -> None:
    waited = time.time() - received_at
    thread = Thread(services, message, received_at)
    sources = Sources(services, thread.repo)
    try:
        admitted = _admit(services, message, sources)
    except ConfigError as error:
        thread.audit("gate", allowed=False, rule="config", reason=str(error))
        url = lines_url(sources.urls[""], "HEAD", error.path, error.line, error.line)
        error.problem = services.redactor.text(error.problem)
        thread.reply(render("config_error", error=error, url=url))
        return
    if isinstance(admitted, gate.Refusal):
        _refuse(thread, message, admitted)
        return
    thread.audit("gate", allowed=True, author=message.author)

    command = parse_command(message.body, services.github.slug)
    if isinstance(command, SwitchCluster):
        if not switch_cluster(services, thread, message, command):
            return
        command = command.then
    _obey(services, thread, sources, message, command, admitted, waited)


def _obey(
    services: Services,
    thread: Thread,
    sources: Sources,
    message: Message,
    command: Command | None,
    admitted: Admitted,
    waited: float,
) -> None:
    main, config, role = admitted
    cluster, has_model = chosen_cluster(services, message), bool(services.settings.anthropic_api_key)
    # Whoever may only ask questions must not be able to push a branch through us.
    if isinstance(command, ChangeCommand | Replan | Cancel) and (refusal := gate.judge_role(role, "write")):
        _refuse(thread, message, refusal)
        return
    proposer = Proposer(services, thread, sources, main, config, cluster)
    match command:
        case Help():
            about = {"login": services.github.login, "has_model": has_model, "playbooks": load_playbooks(main)}
            thread.reply(render("help", slug=services.github.slug, is_action=services.is_action, **about))
        case ReviewPull():
            _review(services, thread, sources, message, admitted)
        case Investigate():
            # It brings in the analysers, which most requests do not need.
            from mergeops.flows.investigate import on_command

            on_command(services, thread, sources, main, config, command, cluster)
        case ListApps():
            thread.reply(_apps(catalog_at(services.settings, main, config), command))
        case ChangeCommand():
            proposer.on_command(command)
        case Replan():
            proposer.replan()
        case Cancel():
            proposer.cancel()
        case Ask(text) if not has_model and resembles_change(text):
            thread.reply(
                render("choices", question="With no model, I understand only these forms of a change:", choices=USAGE)
            )
        case Ask(text):
            planning = Planning(text, proposer.scope) if at_least(role, "write") else None
            workspace = replace(sources.workspace(main, config, message, cluster), planning=planning)
            answer = _answer(services, thread, message, text, workspace)
            answer.notes += [*services.redactor.json(sources.notes), *_waiting_note(services, waited)]
            if answer.proposed:
                proposer.on_answer(text, answer)
            else:
                thread.reply(answer_comment(answer, sources.urls))


def _review(services: Services, thread: Thread, sources: Sources, message: Message, admitted: Admitted) -> None:
    if message.is_pull:
        review_pull.review_on_request(services, thread, sources, admitted.main, admitted.config)
    else:
        thread.reply(render("notice", text="There is nothing to review here. Ask in a pull request."))


def _apps(catalog: Catalog, command: ListApps) -> str:
    try:
        return apps_comment(list_apps(catalog, command.name, command.place))
    except ChoiceNeededError as unclear:
        return render(
            "choices", question=catalog.tree.snapshot.redactor.text(unclear.question), choices=unclear.choices
        )


def _answer(services: Services, thread: Thread, message: Message, text: str, workspace: Workspace) -> Answer:
    question = Question(key=message.key, thread=message.thread, asker=message.author, text=text)
    posts = thread.posts(message) if services.settings.anthropic_api_key else []
    return anyio.run(answer_question, services, question, workspace, workspace.config, posts)


def _admit(services: Services, message: Message, sources: Sources) -> Admitted | gate.Refusal:
    if refusal := gate.judge_repository(message.repo, services.settings):
        return refusal
    role = sources.repo.role(message.author)
    if refusal := gate.judge_role(role, services.settings.min_permission):
        return refusal
    main = sources.default_branch()
    config = load_config(main)
    return gate.judge_access(message.author, role, config.access) or Admitted(main, config, role)


def _refuse(thread: Thread, message: Message, refusal: gate.Refusal) -> None:
    thread.audit("gate", allowed=False, author=message.author, rule=refusal.rule, reason=refusal.reason)
    explanation = render("refused", login=message.author, refusal=refusal)
    if not thread.reply_once(explanation, f"refusal/{message.author.lower()}/{refusal.rule}"):
        thread.react("confused")


def _waiting_note(services: Services, waited: float) -> list[str]:
    at_once = services.settings.max_concurrent_questions
    note = f"This waited {waited:.0f} s to start. The server answers {at_once} at a time, and one per thread."
    return [note] if waited >= NOTICEABLE_WAIT_SECONDS else []
