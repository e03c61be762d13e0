"""Responds to a person who addresses the bot in an issue or a pull request."""

import time

from mergeops.core.errors import RateLimitError, TransientError
from mergeops.flows import access
from mergeops.flows.commands import (
    handle,
)
from mergeops.flows.parsing import find_request
from mergeops.flows.request import CommentRequest
from mergeops.flows.services import Services
from mergeops.flows.thread import Thread
from mergeops.github.jobs import Message
from mergeops.repo.config import ConfigError, load_config
from mergeops.report.comments import lines_url, render


def acknowledge(services: Services, message: Message) -> bool:
    """Shows at once that a request was seen, before it waits its turn. False if the message is no request."""
    if not find_request(message.body, services.github.slug):
        return False
    thread = Thread(services, message)
    thread.audit("request", author=message.author, text=message.body, delivery=message.delivery)
    if not access.judge_repository(message.repo, services.settings):
        # A courtesy must not hold up the answer, but a rate limit binds that too.
        try:
            thread.react("eyes")
        except TransientError as error:
            if isinstance(error, RateLimitError):
                raise
    return True


def respond(services: Services, message: Message, received_at: float) -> None:
    """Decides whether the author may make a request here, and then handles it."""
    thread = Thread(services, message, received_at)
    try:
        admitted = _admit(services, thread, message, waited_seconds=time.time() - received_at)
    except ConfigError as error:
        thread.audit("gate", allowed=False, rule="config", reason=str(error))
        url = lines_url(thread.sources.urls[""], "HEAD", error.path, error.line, error.line)
        error.problem = services.redactor.text(error.problem)
        thread.reply(render("config_error", error=error, url=url))
        return
    if isinstance(admitted, access.AccessRefusal):
        thread.refuse(admitted)
        return
    thread.audit("gate", allowed=True, author=message.author)
    if admitted.text:
        handle(admitted)


def _admit(
    services: Services, thread: Thread, message: Message, waited_seconds: float
) -> CommentRequest | access.AccessRefusal:
    if refusal := access.judge_repository(message.repo, services.settings):
        return refusal
    role = thread.sources.repo.role(message.author)
    if refusal := access.judge_role(role, services.settings.min_permission):
        return refusal
    main = thread.sources.default_branch()
    config = load_config(main)
    if refusal := access.judge_access(message.author, role, config.access):
        return refusal
    text = find_request(message.body, services.github.slug) or ""
    return CommentRequest(services, thread, message, text, main, config, role, waited_seconds)
