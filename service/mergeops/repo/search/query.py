"""A question as terms to look for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from mergeops.core.environments import Environments
from mergeops.repo.search.focus import NO_FOCUS, Focus, Subject
from mergeops.repo.search.intent import (
    ASKS_DEFAULT,
    ASKS_HISTORY,
    ASKS_HOW,
    ASKS_USES,
    HISTORY_WORDS,
    REFERS_BACK,
    asking_part,
)
from mergeops.repo.search.vocabulary import EQUIVALENTS, RELATED, STOP_WORDS, SUGGESTIONS, WEAK_WORDS
from mergeops.repo.search.words import stem, stems, words

MAX_QUESTION_CHARS = 70_000
MAX_TERMS = 32
MAX_NAMES = 6
WHOLE_NAME_SHARE = 0.4
WEAK_SHARE = 0.4
RELATED_STRENGTH = 0.6
SUGGESTED_STRENGTH = 0.85

EQUIVALENT_STEMS = {each: group for group in map(stems, EQUIVALENTS.splitlines()) for each in group}
WEAK_STEMS = frozenset(stems(WEAK_WORDS))
RELATED_STEMS = {stem(word): stems(others) for word, others in RELATED.items()}
# Such as `LOG_LEVEL`, `db-backup`, `example.com` or `maxReplicas`.
IDENTIFIER = re.compile(r"\b(?:[A-Za-z0-9]+(?:[-_./][A-Za-z0-9]+)+|[a-z]+(?:[A-Z][a-z0-9]+)+)\b")
VALUE = re.compile(r"(?<![\w.-])v?\d{1,5}(?:\.\d{1,5}){0,3}[A-Za-z]{0,2}(?![\w-]|\.\w)")
ELLIPTICAL = re.compile(r"\W*((and|but|ok|okay|so|now)\W+)*((what|how) about|same|and)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Term:
    word: str
    forms: dict[str, float]
    """The stems that count as this term, and how fully."""
    share: float = 1
    """Scales its weight. The words of one name share a weight, or a long name would drown the rest."""
    spelling: re.Pattern[str] | None = None
    """For a whole name, which is found only where all of its stems stand together like this."""
    files: Mapping[str, float] = field(default_factory=dict)
    """For an app or an environment: the files that belong to it, whatever they are called."""
    is_subject: bool = False
    """It says which app or environment is meant, and not what is asked about it."""


@dataclass(frozen=True)
class SearchQuery:
    terms: list[Term]
    environments: frozenset[str]
    asks_how: bool
    asks_default: bool
    asks_history: bool
    asks_uses: bool
    values: list[str]
    """The versions and amounts that it spells out."""
    focus: Focus = NO_FOCUS


def parse_query(question: str, environments: Environments, focus: Focus = NO_FOCUS) -> SearchQuery:
    lowered, asked = question.lower(), environments_in(question, environments)
    terms = [Term(name, dict.fromkeys(_spellings(name, environments), 1), is_subject=True) for name in sorted(asked)]
    asks_history = bool(ASKS_HISTORY.search(lowered))
    topic = HISTORY_WORDS.sub(" ", question) if asks_history else question
    central = _word_forms(asking_part(question), environments).keys() - WEAK_STEMS
    terms += [
        Term(word, forms, 1 if word in central else WEAK_SHARE)
        for word, forms in _word_forms(topic, environments).items()
    ]
    subjects = [*focus.apps, *focus.places]
    for subject in subjects:
        terms = [_as_part_of(subject, term) for term in terms]
    names = [replace(_whole(each.name), files=each.files, is_subject=True) for each in focus.apps]
    identifiers = dict.fromkeys(IDENTIFIER.findall(question[: MAX_TERMS * 50]))
    names += [_whole(each) for each in identifiers if all(each not in subject.words for subject in subjects)]
    how, default, uses = (bool(each.search(lowered)) for each in (ASKS_HOW, ASKS_DEFAULT, ASKS_USES))
    return SearchQuery(
        [*terms[:MAX_TERMS], *names[:MAX_NAMES]],
        asked,
        how,
        default,
        asks_history,
        uses,
        VALUE.findall(question[: MAX_TERMS * 50]),
        focus,
    )


def _word_forms(question: str, environments: Environments) -> dict[str, dict[str, float]]:
    forms: dict[str, dict[str, float]] = {}
    spoken = words(question)
    for word in spoken:
        if word not in STOP_WORDS and not environments.named(word) and stem(word) != "default":
            forms.setdefault(stem(word), _forms(stem(word)))
    # "GitHub" and "DynamoDB" are one word in most files; `logRetention` is two.
    for first, second in pairwise(spoken):
        for part in {stem(first), stem(second)} & forms.keys():
            forms[part][stem(first + second)] = 1
    for phrase, suggested in SUGGESTIONS.items():
        if re.search(phrase, question.lower()) and (new := [each for each in stems(suggested) if each not in forms]):
            forms[new[0]] = dict.fromkeys(new, SUGGESTED_STRENGTH)
    return forms


def _as_part_of(subject: Subject, term: Term) -> Term:
    parts = stems(subject.words)
    if term.files or not any(term.forms.get(part) == 1 for part in parts):
        return term
    return replace(term, share=1 / len(parts), files=subject.files, is_subject=True)


def _whole(name: str) -> Term:
    spelling = r"[\W_]?".join(map(re.escape, words(name)))
    return Term(
        name, dict.fromkeys(stems(name), 1), WHOLE_NAME_SHARE, re.compile(rf"(?i)(?<![\w-]){spelling}(?![\w-])")
    )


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
