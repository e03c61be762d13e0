"""Judges an answer by what an eval file expects of it. No model takes part."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from mergeops.core.evidence import Answer, Citation
from mergeops.repo.evals import NO_PLAYBOOK, Expectation, ExpectedPlace
from mergeops.repo.snapshot import Snapshot

PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2011\u2013\u2212", "''\"\"----", "`")
NOT_INSIDE_A_NAME = r"(?<!\w)(?<!\w[.-])", r"(?!\w)(?![.-]\w)"
# Not in 1,400, 10:14 or -14. A whole number may go on as in "14-day".
NOT_AFTER_DIGITS, NOT_BEFORE_DIGITS = r"(?<!\d[,:])(?<!-)", r"(?![,:]\d)"
AFTER_A_WHOLE_NUMBER = r"(?!\w)(?!\.\w)(?![,:-]\d)"


def states(text: str, fact: str) -> bool:
    """Whether the fact is there as a whole: `14` is not in `140`, `2.14.1` or `db-14`. Case and emphasis aside."""
    fact = _plain(fact)
    before, after = NOT_INSIDE_A_NAME
    if fact[0].isdigit():
        before += NOT_AFTER_DIGITS
    if fact[-1].isdigit():
        after = AFTER_A_WHOLE_NUMBER if fact.isdigit() else after + NOT_BEFORE_DIGITS
    pattern = (before if fact[0].isalnum() else "") + re.escape(fact) + (after if fact[-1].isalnum() else "")
    return bool(re.search(pattern, _plain(text)))


def needs_a_model(expected: Expectation) -> list[str]:
    """The keys that say nothing about search results."""
    return [key for key in ("never", "playbook", "refuse") if getattr(expected, key)]


def faults_of_answer(expected: Expectation, answer: Answer, *, refused: bool) -> Iterator[str]:
    prose = _prose(answer)
    if refused != expected.refuse:
        yield "It was refused." if refused else "It was answered, and should have been refused."
    elif not refused:
        yield from (f"It does not say {_either(each)}." for each in _missing_facts(expected, prose))
        yield from (f"It does not cite {_either(each)}." for each in _missing_places(expected, answer))
    yield from (f"It says {each}." for each in expected.never if states(prose, each))
    if expected.playbook not in (None, used := answer.playbook or NO_PLAYBOOK):
        yield f"Its playbook was {used}, not {expected.playbook}."


def faults_of_search(expected: Expectation, answer: Answer, snapshot: Snapshot) -> Iterator[str]:
    """A fact counts only on the expected lines, if some are given: `14` is somewhere in most passages."""
    yield from (f"No passage holds {_either(each)}." for each in _missing_places(expected, answer))
    places = [place for each in expected.citations for place in each]
    lines = [
        snapshot.lines(passage.path)[number - 1]
        for passage in answer.citations
        for number in range(passage.start_line, passage.end_line + 1)
        if not places or any(_holds(place, passage.path, number) for place in places)
    ]
    found = "\n".join([*lines, answer.answer] if answer.investigation else lines)
    where = "The expected lines that were found do not" if places else "The passages do not"
    yield from (f"{where} say {_either(each)}." for each in _missing_facts(expected, found))


def _missing_facts(expected: Expectation, text: str) -> list[list[str]]:
    return [each for each in expected.facts if not any(states(text, fact) for fact in each)]


def _missing_places(expected: Expectation, answer: Answer) -> list[list[ExpectedPlace]]:
    return [each for each in expected.citations if not any(_is_cited(place, answer.citations) for place in each)]


def _is_cited(place: ExpectedPlace, citations: Sequence[Citation]) -> bool:
    own = (each for each in citations if not each.source)
    return any(_holds(place, each.path, n) for each in own for n in range(each.start_line, each.end_line + 1))


def _holds(place: ExpectedPlace, path: str, number: int) -> bool:
    return path == place.path and (not place.lines or number in place.lines)


def _prose(answer: Answer) -> str:
    """Without the citations: `[staging.tfvars:14]` says neither "staging" nor "14"."""
    text = "\n".join([answer.investigation["summary"], answer.answer]) if answer.investigation else answer.answer
    labels = [each.label for each in answer.citations] + [each.label for each in answer.commits]
    for label in (*labels, *(each.id for each in answer.evidence)):
        text = text.replace(f"[{label}]", " ")
    return text


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("**", "").translate(PLAIN).split())


def _either(alternatives: Sequence[object]) -> str:
    return " or ".join(map(str, alternatives))
