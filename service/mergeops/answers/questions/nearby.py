"""Guesses queries that bear on a question which was not understood in full. Their results are only leads."""

import re
from collections.abc import Iterator, Sequence, Set

from mergeops.answers.queries import Compare, Get, Query, Uses
from mergeops.answers.questions.field_names import everyday_name
from mergeops.answers.questions.sentence import MAX_PLACES, places_in, tokens_of
from mergeops.apps.catalog.mentions import Mention, Names
from mergeops.core.environments import Environments
from mergeops.repo.search.intent import ASKS_HISTORY, ASKS_USES, ASKS_WHERE_DEPLOYED, asking_part
from mergeops.repo.search.query import IDENTIFIER
from mergeops.repo.search.vocabulary import STOP_WORDS, WEAK_WORDS

MAX_FIELD_WORDS = 3
# The field that a word hints at, where the question names none.
HINTS = {
    "replicas": re.compile(r"\bhow many (\S+ ){0,3}(pods|instances|copies)\b|\bscaled?\b"),
    "chart version": re.compile(r"\b(which|what) (\S+ ){0,2}chart\b"),
    "memory": re.compile(r"\boom"),
    "cpu": re.compile(r"\bthrottl|\bcores?\b"),
    "storage": re.compile(r"\bhow (big|large|much)\b.*\b(volume|disk|pvc|storage)|\b(disk|pvc)\b"),
    "hosts": re.compile(r"\b(reachable|served|exposed|hosted) (at|on)\b"),
}
# These hint at the version only if the question has no other subject.
OF_VERSIONS = re.compile(
    r"versions?|images?|tags?|builds?|releas\w+|behind|ahead|lag\w*|newer|older|promot\w+|bump\w*|upgrad\w+|updat\w+"
    r"|deploy(s|ed)?|ship\w*|roll\w+|running|live|made|caught|sync|v?\d+(\.\d+)+\S*|v\d+"
)
FRAMING_WORDS = """
    app apps applications services last latest compare between difference differences differs changed change
    config configuration cluster environment env days since
"""
NO_SUBJECT = STOP_WORDS | {*WEAK_WORDS.split(), *FRAMING_WORDS.split()}
AGAINST_LIVE = re.compile(r"\b(as|than|vs|behind|of|from|to) (what.?s |what is )?live\b")
# A "rate limit" is not among an app's limits.
TOO_GENERAL = frozenset({"limit", "request", "requests"})
KINDS = ("secret", "configmap", "image", "module", "service", "variable", "chart", "issuer", "bucket", "role", "volume")


def nearby_queries(question: str, names: Names, environments: Environments) -> Iterator[Sequence[Query]]:
    """The likeliest first. Each guess has a query for each environment that is named."""
    tokens, lowered = tokens_of(question), question.lower()
    located = places_in(tokens, names, environments)
    places = list(dict.fromkeys(filter(None, located.values())))[:MAX_PLACES]
    if len(places) == 1 and AGAINST_LIVE.search(lowered):
        places.append("production")
    unplaced = [" " if any(at in span for span in located) else each for at, each in enumerate(tokens)]
    asked = set(tokens_of(asking_part(question)))
    apps = [each for each in names.apps_in(unplaced) or names.apps_hinted_in(unplaced) if len(each.meant) == 1]

    if ASKS_WHERE_DEPLOYED.search(lowered):
        yield from ([Get(min(each.meant), "namespace")] for each in apps)
        return
    if ASKS_USES.search(lowered):
        for thing in _things(unplaced, apps):
            yield [Uses(thing, places[0] if len(places) == 1 else None)]
        return
    for app in apps:
        name, rest = min(app.meant), [each for at, each in enumerate(unplaced) if at not in app.tokens]
        topic = _topic(rest, asked)
        for field in _fields(rest, topic, lowered, is_compared=len(places) > 1):
            yield [Get(name, field, place) for place in places] or [Get(name, field)]
        if len(places) == 2 and not topic and not ASKS_HISTORY.search(lowered):
            yield [Compare(name, *places)]
    topic = _topic(unplaced, asked)
    if len(places) == 2 and not names.apps_in(unplaced) and _is_about_versions(topic, lowered, spare_words=1):
        yield [Compare(None, *places)]


def _topic(tokens: Sequence[str], asked: Set[str]) -> list[str]:
    """The words that say what is asked about, in lower case."""
    return [each.lower() for each in tokens if each in asked and each[0].isalnum() and each.lower() not in NO_SUBJECT]


def _things(tokens: Sequence[str], apps: Sequence[Mention[str]]) -> list[str]:
    """What may be the thing that is used: a name, or else a word beside its kind, or else an app."""
    of_apps = [min(each.meant) for each in apps]
    names = [each for each in tokens if IDENTIFIER.match(each) and each not in of_apps]
    beside_kinds = [
        tokens[near]
        for at, each in enumerate(tokens)
        for near in (at - 1, at + 1)
        if each.lower() in KINDS and 0 < near < len(tokens) and tokens[near].lower() not in {" ", *NO_SUBJECT}
    ]
    # In "the web cache", the thing is not the app.
    alone = [min(each.meant) for each in apps if [*tokens, " "][each.tokens.stop].lower() in {" ", *NO_SUBJECT}]
    return list(dict.fromkeys([*sorted(names, key=len, reverse=True), *beside_kinds, *alone]))


def _fields(words: Sequence[str], topic: Sequence[str], question: str, *, is_compared: bool) -> list[str]:
    """A variable's name or a path, the longest everyday name, a hinted field, and last the words as they are."""
    lengths = range(MAX_FIELD_WORDS, 0, -1)
    phrases = (" ".join(words[at : at + length]) for length in lengths for at in range(len(words) - length + 1))
    found = [
        *(each for each in words if IDENTIFIER.fullmatch(each) and "-" not in each and not OF_VERSIONS.fullmatch(each)),
        *(everyday_name(each) for each in phrases if each.lower() not in TOO_GENERAL),
        *(field for field, hint in HINTS.items() if hint.search(question)),
        "version" if _is_about_versions(topic, question) else None,
        " ".join(topic) if is_compared else None,
    ]
    return list(dict.fromkeys(filter(None, found)))


def _is_about_versions(topic: Sequence[str], question: str, spare_words: int = 0) -> bool:
    is_hinted = any(map(OF_VERSIONS.fullmatch, re.findall(r"[\w.]*\w", question))) or re.search(r"\bwe on\b", question)
    return bool(is_hinted) and sum(not OF_VERSIONS.fullmatch(each) for each in topic) <= spare_words
