"""The commands that a comment can give after `/mergeops`.

Each is one entry in `COMMANDS`, which holds its line of help, its grammar and its handler. The first entry whose
grammar fits a request handles it, and a request that fits none is a question.
"""

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial

import anyio

from mergeops.answers.queries import Compare, Get, History, Query, Uses
from mergeops.core.errors import InputError
from mergeops.core.roles import at_least
from mergeops.flows.access import judge_role
from mergeops.flows.answer import answer_question
from mergeops.flows.drift import drift_on_request
from mergeops.flows.list_apps import list_apps
from mergeops.flows.parsing import NAME, PLACE
from mergeops.flows.request import CommentRequest
from mergeops.flows.review_pull import review_on_request
from mergeops.github.jobs import PullMerged
from mergeops.kube.live import Live
from mergeops.plans.commands import (
    CHANGE_COMMANDS,
    USAGE,
    ChangeRequest,
    Words,
    names_nothing,
    resembles_change,
    words_of,
)
from mergeops.repo.playbooks import load_playbooks
from mergeops.report.answers import answer_comment
from mergeops.report.apps import apps_comment
from mergeops.report.comments import render
from mergeops.store.conversations import Question

NOTICEABLE_WAIT_SECONDS = 20
# Up to four words, or a path.
FIELD = r"(?: +`?(?P<field>(?!(?:in|on) )[^\s`?]+(?: +(?!(?:in|on) )[^\s`?]+){0,3}?)`?)?"
FIRST, SECOND = (NAME.replace("name", each) for each in ("first", "second"))
# While a question waits, so does all else in its thread.
LONGEST_WAIT_FOR_MODEL_SECONDS = 1800
SWITCH = re.compile(
    r"(?:please +)?(?:switch(?: over)? to|use) +(?:the +)?"
    r"(?:cluster +`?(?P<after>\w[\w./:@-]*?)`?|`?(?P<before>\w[\w./:@-]*)`? +cluster)"
    r"(?:,? +please)?(?:[.!]?\s*$|(?:[.!,;:]\s+| *\n\s*| +(?=and |then ))(?:and +)?(?:then +)?(?P<rest>\S.*))",
    re.IGNORECASE | re.DOTALL,
)

Grammar = Callable[[str], Words | None]
"""Gives the words of a request that is this command, and None for any other."""


@dataclass(frozen=True)
class CommentCommand:
    """One thing that a person can ask for in fixed words, with no model."""

    usage: str
    result: str
    """What the person gets, for the help."""
    grammar: Grammar
    handler: Callable[[CommentRequest, Words], None]
    """Does the work, and replies in the thread."""
    needs_write: bool = False
    """Whoever may only ask questions must not be able to push a branch through mergeops."""


def _keyword(pattern: str) -> Grammar:
    """The grammar of a command with no arguments, which may have any punctuation around it."""
    return lambda text: words_of(re.fullmatch(pattern, text.partition("\n")[0].strip(" .!?"), re.IGNORECASE))


def _sentence(pattern: str) -> Grammar:
    """The grammar of a command with arguments. With a question mark, the same words are a question."""
    polite = re.compile(rf"(?:please +)?{pattern}(?:,? +please)?", re.IGNORECASE)
    return lambda text: words_of(polite.fullmatch(text.partition("\n")[0].strip().rstrip(".!")))


def _help(request: CommentRequest, _words: Words) -> None:
    services = request.services
    body = render(
        "help",
        commands=COMMANDS.values(),
        playbooks=load_playbooks(request.main),
        slug=services.github.slug,
        login=services.github.login,
        has_model=services.settings.has_model,
        is_action=services.is_action,
    )
    request.thread.reply(body)


def _review(request: CommentRequest, _words: Words) -> None:
    if request.message.is_pull:
        review_on_request(request.services, request.thread, request.main, request.config, request.role)
    else:
        request.thread.reply(render("notice", text="There is nothing to review here. Ask in a pull request."))


def _verify(request: CommentRequest, _words: Words) -> None:
    services, message = request.services, request.message
    if services.is_action or not services.settings.receipt_hours:
        request.thread.reply(render("notice", text="No merge is watched here. Run `mergeops verify` in a checkout."))
    elif not message.is_pull:
        request.thread.reply(render("notice", text="There is nothing to verify here. Ask in a merged pull request."))
    else:
        about = message.repo_fields() | {"number": message.number, "author": message.author}
        services.submit(PullMerged(**about, asked_in=message.delivery))


def _apps(request: CommentRequest, words: Words) -> None:
    try:
        body = apps_comment(list_apps(request.catalog, words.get("name"), words.get("place")))
    except InputError as error:
        body = request.thread.explanation(error)
    request.thread.reply(body)


def _exact(request: CommentRequest, query: Query) -> None:
    from mergeops.answers.run import run_query
    from mergeops.report.exact import exact_comment

    sources = request.thread.sources
    result = run_query(query, request.catalog, sources.live(request.cluster))
    names = {each.partition(" ")[0].lower() for each in result.choices}
    is_near_miss = any(difflib.get_close_matches(str(each).lower(), names, cutoff=0.75) for each in astuple(query))
    if result.status == "ambiguous" and names and not is_near_miss:
        _answer(request)  # "get me the DNS zone" fits the grammar too.
    else:
        request.thread.reply(exact_comment(result, sources.urls[""]))


def _drift(request: CommentRequest, words: Words) -> None:
    drift_on_request(request, words.get("name"), words.get("place"))


def _investigate(request: CommentRequest, words: Words, *, only_timeline: bool = False) -> None:
    # It brings in the analysers, which most requests do not need.
    from mergeops.flows.investigate import investigate_on_request

    usage = [COMMANDS[each].usage for each in ("investigate", "timeline")]
    investigate_on_request(request, words.get("name"), words.get("place"), usage, only_timeline=only_timeline)


def _change(verb: str, request: CommentRequest, words: Words) -> None:
    change = ChangeRequest(verb, words)
    if request.services.settings.has_model and names_nothing(change, request.catalog):
        _answer(request)
    else:
        request.proposer.on_command(request.text, change)


def _switch_cluster(request: CommentRequest, words: Words) -> None:
    """Records the choice among the thread's questions, and goes on with the rest of the comment."""
    thread, message, conversations = request.thread, request.message, request.services.conversations
    try:
        name = Live(request.services.settings.bound_clusters(message.repo)).name(words.get("after") or words["before"])
    except InputError as error:
        thread.reply(thread.explanation(error))
        return
    key = f"{message.key}/cluster"
    if all(each.key != key for each in conversations.questions(message.thread)):
        switch = Question(key=key, thread=message.thread, asker=message.author, text=name, kind="cluster")
        conversations.add_question(switch)
    if "rest" in words:
        handle(replace(request, text=words["rest"]), without=["switch"])
    else:
        thread.reply(render("notice", text=f"This thread now uses the cluster {name}, unless a request names another."))


COMMANDS = {
    "review": CommentCommand(
        "review",
        "in a pull request: a fresh review of what it would really change",
        _keyword(r"(please )?review( (this|again|it))?( (pr|pull request))?(,? please)?"),
        _review,
    ),
    "verify": CommentCommand(
        "verify",
        "in a merged pull request: a fresh look at whether its change is live",
        _keyword(r"(please )?verify( (this|again|it))?(,? please)?"),
        _verify,
    ),
    "apps": CommentCommand(
        "apps [NAME] [in ENV]",
        "each target, why it is that app in that environment, and which files feed it",
        _sentence(rf"(?:list +)?apps(?: +(?!(?:in|on) ){NAME})?{PLACE}"),
        _apps,
    ),
    "get": CommentCommand(
        "get NAME [FIELD] [in ENV]",
        "the effective value in each environment, and the line that sets it",
        _sentence(rf"get +{NAME}{FIELD}{PLACE}"),
        lambda request, words: _exact(request, Get(words["name"], words.get("field"), words.get("place"))),
    ),
    "compare": CommentCommand(
        "compare [NAME] ENV ENV",
        "how an app differs between two environments, or which apps are behind",
        _sentence(rf"compare(?: +{NAME}(?: +(?:in|between))?)?? +{FIRST}(?: +(?:and|with|to|vs\.?))? +{SECOND}"),
        lambda request, words: _exact(request, Compare(words.get("name"), words["first"], words["second"])),
    ),
    "history": CommentCommand(
        "history NAME [FIELD] [in ENV]",
        "the commits that changed it: who, when, and from what to what",
        _sentence(rf"history(?: +(?:of|for))? +{NAME}{FIELD}{PLACE}"),
        lambda request, words: _exact(request, History(words["name"], words.get("field"), words.get("place"))),
    ),
    "uses": CommentCommand(
        "uses THING [in ENV]",
        "what refers to a Secret, ConfigMap, Service, image, host, module or variable",
        _sentence(rf"uses(?: +of)?(?= ){FIELD}{PLACE}"),
        lambda request, words: _exact(request, Uses(words.get("field", ""), words.get("place"))),
    ),
    "drift": CommentCommand(
        "drift [NAME] [in ENV]",
        "the live fields that differ from git, who changed them, and the commands that mend them",
        _sentence(rf"drift(?: +(?!(?:in|on) ){NAME})?{PLACE}"),
        _drift,
    ),
    "investigate": CommentCommand(
        "investigate NAME [in ENV]",
        "what is wrong with an app, a workload or a namespace, the change behind it, and a fix",
        _sentence(rf"investigate(?: +{NAME}{PLACE})?"),
        _investigate,
    ),
    "timeline": CommentCommand(
        "timeline NAME [in ENV]",
        "its commits, syncs, rollouts, events and alerts, in order",
        _sentence(rf"timeline(?: +(?:of|for))?(?: +{NAME}{PLACE})?"),
        partial(_investigate, only_timeline=True),
    ),
    **{
        verb: CommentCommand(each.usage, "a plan PR", each.match, partial(_change, verb), needs_write=True)
        for verb, each in CHANGE_COMMANDS.items()
    },
    "replan": CommentCommand(
        "replan",
        "a fresh plan in place of a stale one",
        _keyword("replan"),
        lambda request, _: request.proposer.replan(),
        needs_write=True,
    ),
    "cancel": CommentCommand(
        "cancel",
        "an end to the open plan",
        _keyword("cancel"),
        lambda request, _: request.proposer.cancel(),
        needs_write=True,
    ),
    "switch": CommentCommand(
        "switch to cluster NAME",
        "that cluster for the rest of this thread",
        lambda text: words_of(SWITCH.fullmatch(text)),
        _switch_cluster,
    ),
    "help": CommentCommand("help", "this list", _keyword("help|--help|-h"), _help),
}


def parse_command(text: str, without: Sequence[str] = ()) -> tuple[str, Words] | None:
    """Return the command's key in `COMMANDS` and its words, or None for a question."""
    for name, command in COMMANDS.items():
        if name not in without and (words := command.grammar(text)) is not None:
            return name, words
    return None


def handle(request: CommentRequest, without: Sequence[str] = ()) -> None:
    if not (parsed := parse_command(request.text, without)):
        _answer(request)
        return
    name, words = parsed
    if COMMANDS[name].needs_write and (refusal := judge_role(request.role, "write")):
        request.thread.refuse(refusal)
    else:
        COMMANDS[name].handler(request, words)


def _answer(request: CommentRequest) -> None:
    services, thread, message, text = request.services, request.thread, request.message, request.text
    has_model = services.settings.has_model
    if not has_model and resembles_change(text):
        lead = "With no model, I understand only these forms of a change:"
        thread.reply(render("choices", question=lead, choices=USAGE))
        return
    may_write = at_least(request.role, "write")
    workspace = thread.sources.workspace(
        request.main, request.config, message, request.cluster, text if may_write else ""
    )
    if may_write:
        workspace = replace(workspace, planning=request.proposer.planning(text))
    question = Question(key=message.key, thread=message.thread, asker=message.author, text=text)
    posts = thread.posts(message) if has_model else []
    may_wait = not services.is_action and request.waited_seconds < LONGEST_WAIT_FOR_MODEL_SECONDS
    answer = anyio.run(answer_question, services, question, workspace, workspace.config, posts, may_wait)
    answer.notes += services.redactor.json(thread.sources.notes)
    if request.waited_seconds >= NOTICEABLE_WAIT_SECONDS:
        answer.notes.append(
            f"This waited {request.waited_seconds:.0f} s to start. "
            f"The server answers {services.settings.max_concurrent_questions} at a time, and one per thread."
        )
    if answer.proposed:
        request.proposer.on_answer(text, answer)
    else:
        thread.reply(answer_comment(answer, thread.sources.urls))
