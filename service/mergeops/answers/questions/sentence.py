"""Reduces a question to the words that decide its form. Its app becomes a mark, and its environments are set aside."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mergeops.apps.catalog.mentions import TOKEN, Mention, Names, Place, squashed
from mergeops.core.environments import Environments

# A longer question is never understood in full.
MAX_CHARS = 300
MAX_READ_CHARS = 2000
MAX_PLACES = 4
# No token has these characters, so nobody can type them.
APP, PLACE = "<app>", "<place>"

# Any other sign, such as `>` or `=`, is a token that no form has.
WORD_OR_SIGN = re.compile(rf"""{TOKEN.pattern}|[^\s\w?!.,;:'"`()\u2013\u2014\u201c\u201d-]""")
CONTRACTIONS = {
    r"\b(what|who|where|how|when)'?s\b": r"\1 is",
    r"\b(what)'re\b": r"\1 are",
    r"(?<=[\w`])'s\b": "",
    r"&": " and ",
}
OPENING = re.compile(
    r"^(?:(?:hey|hi|hiya|hello|morning|all|team|folks|ok|okay|so|also|sorry|please|pls"
    r"|quick (?:question|q|one|check)|just checking"
    r"|(?:(?:can|could) (?:you|someone|anyone) (?:please )?)?(?:tell|remind) me|(?:can|could) you"
    r"|(?:do you|does anyone|anyone|i need to|i want to) know) )+",
    re.IGNORECASE,
)
FILLER = re.compile(
    r" (?:please|pls|plz|rn|thanks|thank you|currently|current|right now|at the moment|these days|actually|exactly"
    r"|(?:in|on) (?:the|our|this) (?:cluster|repo|repository)|(?:now|again)(?= $))(?= )",
    re.IGNORECASE,
)
_KIND = r"(?:clusters?|environments?|envs?)"
_ONE = rf"(?:(?:the|our) )?(?:{_KIND} )?{PLACE}(?: {_KIND})?"
_AND = r"(?:and|vs|v|versus|to|with|against|than|compared (?:to|with))"
_BEFORE = r"(?:in|on|for|at|between|across|from|(?:as|than)(?: in| on)?)"
PLACES = re.compile(rf" (?:{_BEFORE} )?{_ONE}(?: (?:{_AND} )?(?:(?:in|on) )?{_ONE})*(?= )", re.IGNORECASE)
BETWEEN = re.compile(rf" (?:between {_ONE} and|{_ONE} (?!and ){_AND}) (?:(?:in|on) )?{_ONE}", re.IGNORECASE)
_EACH = r"(?:(?:in|on|for|across) (?:each|every|all(?: the| our)?)|per|across)"
EVERYWHERE = re.compile(rf" {_EACH} {_KIND}(?= )", re.IGNORECASE)
BEFORE_PLACE = frozenset(
    {"in", "on", "at", "between", "and", "vs", "v", "versus", "than", "to", "from", "about", "as", "for", "behind"}
)
AFTER_PLACE = frozenset(
    {"", "cluster", "environment", "env", "and", "vs", "v", "versus", "on", "running", "behind", APP}
)


@dataclass(frozen=True)
class Sentence:
    text: str
    """Words parted by single spaces, in the asker's own case."""
    app: str | None
    places: tuple[str, ...]
    """As a query takes them."""
    is_everywhere: bool = False
    """It says "in each environment", or the like."""
    is_between: bool = False
    """It sets one environment against another, as in "from staging to production"."""


def sentences(question: str, names: Names, environments: Environments) -> Iterator[Sentence]:
    """One for each name that may be the app, since an app may be called `storage`, and one with no app."""
    if len(question) > MAX_CHARS:
        return
    tokens = tokens_of(question)
    for app in (*(each for each in names.apps_in(tokens) if len(each.meant) == 1), None):
        marked = [*tokens[: app.tokens.start], APP, *tokens[app.tokens.stop :]] if app else tokens
        located = places_in(marked, names, environments)
        if None in (places := located.values()):
            continue
        for span in reversed(located):
            marked = [*marked[: span.start], PLACE, *marked[span.stop :]]
        text = FILLER.sub("", f" {OPENING.sub('', ' '.join(marked))} ")
        is_between = bool(BETWEEN.search(text))
        text, everywhere = EVERYWHERE.subn("", PLACES.sub("", text))
        named = tuple(dict.fromkeys(filter(None, places)))
        yield Sentence(text.strip(), app and min(app.meant), named, everywhere > 0, is_between)


def tokens_of(question: str) -> list[str]:
    question = question[:MAX_READ_CHARS].replace("\u2019", "'")
    for contraction, spelled_out in CONTRACTIONS.items():
        question = re.sub(contraction, spelled_out, question, flags=re.IGNORECASE)
    return WORD_OR_SIGN.findall(question)


def places_in(tokens: Sequence[str], names: Names, environments: Environments) -> dict[range, str | None]:
    """By their tokens, the environments as a query takes them. In "the production cluster eu-1", both are `eu-1`."""
    mentions = [each for each in names.places_in(tokens) if _is_used_as_place(tokens, each, environments)]
    return {each.tokens: _place_name(tokens, _narrowest(each, mentions), environments) for each in mentions}


def _place_name(tokens: Sequence[str], mention: Mention[Place], environments: Environments) -> str | None:
    """None if it could be several environments."""
    said = "-".join(tokens[mention.tokens.start : mention.tokens.stop]).lower()
    if environments.named(said):
        return said
    clusters, meant = {each.cluster for each in mention.meant}, {each.environment for each in mention.meant}
    if len(clusters) == 1 and (cluster := clusters.pop()) and squashed(cluster) == squashed(said):
        return cluster
    return meant.pop() if len(meant) == 1 else None


def _is_used_as_place(tokens: Sequence[str], mention: Mention[Place], environments: Environments) -> bool:
    """An environment may be called `base`, and "the base URL" is not its URL."""
    start, stop = mention.tokens.start, mention.tokens.stop
    before, after = ["", *tokens][start].lower(), [*tokens, ""][stop].lower()
    said = " ".join(tokens[start:stop])
    return bool(environments.named(said)) or not said.isalpha() or before in BEFORE_PLACE or after in AFTER_PLACE


def _narrowest(mention: Mention[Place], mentions: Sequence[Mention[Place]]) -> Mention[Place]:
    def is_beside(other: Mention[Place]) -> bool:
        return max(mention.tokens.start - other.tokens.stop, other.tokens.start - mention.tokens.stop) <= 1

    return next((each for each in mentions if each.meant < mention.meant and is_beside(each)), mention)
