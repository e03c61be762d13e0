"""A question as terms to look for."""

import re
from dataclasses import dataclass
from itertools import pairwise

from mergeops.core.environments import Environments
from mergeops.repo.search.vocabulary import EQUIVALENTS, RELATED, STOP_WORDS, SUGGESTIONS
from mergeops.repo.search.words import stem, stems, words

MAX_QUESTION_CHARS = 70_000
MAX_TERMS = 32
RELATED_STRENGTH = 0.6
SUGGESTED_STRENGTH = 0.7

EQUIVALENT_STEMS = {each: group for group in map(stems, EQUIVALENTS.splitlines()) for each in group}
RELATED_STEMS = {stem(word): stems(others) for word, others in RELATED.items()}
ASKS_HOW = re.compile(r"\bhow (do|can|to|should|would)\b|\bwhat (do|should) (i|we)\b|\bwhy\b|\b(steps|runbook)\b")
ASKS_DEFAULT = re.compile(r"\bdefaults?\b|out of the box|\bunless\b|\bif (i|we) don")
ELLIPTICAL = re.compile(r"\W*((and|but|ok|okay|so|now)\W+)*((what|how) about|same|and)\b", re.IGNORECASE)
REFERS_BACK = re.compile(r"\b(it|that|this|there|those|them)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Term:
    word: str
    forms: dict[str, float]
    """The stems that count as this term, and how fully."""


@dataclass(frozen=True)
class SearchQuery:
    terms: list[Term]
    environments: frozenset[str]
    asks_how: bool
    asks_default: bool


def parse_query(question: str, environments: Environments) -> SearchQuery:
    lowered = question.lower()
    asked = environments_in(question, environments)
    forms: dict[str, dict[str, float]] = {}
    # "GitHub" and "DynamoDB" are one word in most files; `logRetention` is two.
    spoken = words(question)
    for word in spoken:
        if word not in STOP_WORDS and not environments.named(word) and stem(word) != "default":
            forms.setdefault(stem(word), _forms(stem(word)))
    for first, second in pairwise(spoken):
        for part in {stem(first), stem(second)} & forms.keys():
            forms[part][stem(first + second)] = 1
    for phrase, suggested in SUGGESTIONS.items():
        if re.search(phrase, lowered) and (new := [each for each in stems(suggested) if each not in forms]):
            forms[new[0]] = dict.fromkeys(new, SUGGESTED_STRENGTH)
    terms = [Term(name, dict.fromkeys(_spellings(name, environments), 1)) for name in sorted(asked)]
    terms += [Term(word, each) for word, each in forms.items()]
    return SearchQuery(terms[:MAX_TERMS], asked, bool(ASKS_HOW.search(lowered)), bool(ASKS_DEFAULT.search(lowered)))


def environments_in(text: str, environments: Environments) -> frozenset[str]:
    return frozenset(filter(None, map(environments.named, _names(text))))


def standalone(question: str, previous: str | None, environments: Environments) -> str:
    """Completes a follow-up such as "what about staging?" from the question before it."""
    subject = [word for word in words(question) if word not in STOP_WORDS and not environments.named(word)]
    leans_back = ELLIPTICAL.match(question) or not subject or (REFERS_BACK.search(question) and len(subject) < 3)
    if not previous or not leans_back:
        return question
    if environments_in(question, environments):
        previous = re.sub(r"[\w-]+", lambda word: "" if environments.named(word[0]) else word[0], previous)
    return f"{question} {previous}"


def _names(text: str) -> list[str]:
    """Single words, and hyphenated pairs for environments such as `eu-live`."""
    single = words(text)
    return [*single, *map("-".join, pairwise(single))]


def _forms(word: str) -> dict[str, float]:
    related = dict.fromkeys(RELATED_STEMS.get(word, ()), RELATED_STRENGTH)
    return related | dict.fromkeys(EQUIVALENT_STEMS.get(word, [word]), 1)


def _spellings(environment: str, environments: Environments) -> list[str]:
    return [stem(spelling.replace("-", "")) for spelling in environments.spellings(environment)]
