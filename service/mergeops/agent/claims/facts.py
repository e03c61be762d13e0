"""Finds what a sentence asserts that code can check."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from mergeops.agent.claims.quantities import QUANTITY, Quantity, parse_quantity
from mergeops.agent.claims.times import CLOCK, CRON, DATE

Kind = Literal["quantity", "version", "host", "time", "switch", "name", "term"]
"""A name is quoted, or spelled as only code is. A term, such as `TLS` or `read-only`, may also be plain English."""

SWITCH = (
    r"(?:en|dis)abl(?:ed|es)|(?:de)?activated|(?:in)?active|true|false"
    r"|(?<!back )(?<!cut )(?<!kick )(?<!kicks )off"
    r"|(?:(?<=turned )|(?<=switched )|(?<=turns )|(?<=switches ))on"
    r"|on(?= *(?:$|[.,;:()]|(?:in|for|by|and|but|there|here|too|only|everywhere|with)\b))"
)
PART = re.compile(
    rf"(?P<ignored>\blines? \d+(?:(?:[-\u2013]| to | and )\d+)?|\b(?:e\.g|i\.e)\.|\b24/7|\[redacted\]|^```.*)"
    r"|`(?P<code>[^`\n]+)`|(?<!\w)[\"“](?P<quoted>[^\"“”\n]+)[\"”]"
    rf"|(?P<time>{CRON.pattern}|{DATE.pattern}|{CLOCK.pattern})"
    rf"|(?P<quantity>{QUANTITY.pattern})(?![:/@]\d|-[a-z]+[-.\d]\w)"
    rf"|(?<![\w-])(?P<switch>{SWITCH})(?![\w-])"
    r"|(?P<word>(?:(?<![^\s`\"(])/(?=[a-z]))?\w(?:[\w./:@+-]*\w)?)",
    re.IGNORECASE | re.MULTILINE,
)
VERSION = re.compile(
    r"v\d+(?:\.\d+)*(?:[-+][\w.+-]+)?|\d+(?:\.\d+){2}(?:[-+][\w.+-]+)?|\d+\.\d+-[\w.+-]+", re.IGNORECASE
)
TOP_LEVEL = "com|org|net|io|dev|cloud|local|internal|svc|edu|gov|uk|ca|de|fr|eu|ai|co|digital|codes|example|invalid"
HOST = re.compile(rf"\w+://.+|\d+(?:\.\d+){{3}}(?:[:/]\d+)?|(?:[a-z0-9@-]+\.)+(?:{TOP_LEVEL})(?:[:/].*)?")
CODE_LIKE = re.compile(
    r"^/|_|^[a-z]{2,}[A-Z]|[a-z0-9]\.[a-z0-9]|[a-z]:\w|/.*/|^(?=.*\d)[0-9a-f]{7,}$|^[a-z]+-[a-z-]+-\d"
)
NAMED_IN_PROSE = re.compile(r"the (?!same|default|target|right|other|whole|release)[a-z-]+ (?:namespace|branch)\b")
TERM = re.compile(r"\w[-/]\w|[a-zA-Z]\d|.[A-Z]")
# "One" is as often a pronoun.
PRONOUN_BEFORE = re.compile(r"\b(?:the|this|that|no|each|every|any|which|another|new|old|other|than) $", re.IGNORECASE)
PRONOUN_AFTER = re.compile(r" (?:of|is|that|which|for|per|to|you|sign|place|thing|file|line)\b|-(?:off|time|shot|way)")


@dataclass(frozen=True)
class Fact:
    kind: Kind
    text: str
    start: int
    end: int
    quantity: Quantity | None = None
    in_snippet: bool = False
    """It is one of several words between backticks, as in a command."""

    @property
    def is_value(self) -> bool:
        return self.kind not in ("name", "term")


def find_facts(sentence: str) -> list[Fact]:
    return list(_facts(sentence, 0, len(sentence), is_code=False))


def _facts(sentence: str, start: int, end: int, *, is_code: bool) -> Iterator[Fact]:
    in_snippet = is_code and " " in sentence[start:end]
    for found in PART.finditer(sentence, start, end):
        if quoting := next((each for each in ("code", "quoted") if found[each]), None):
            yield from _facts(sentence, *found.span(quoting), is_code=True)
        elif kind := _kind(found, is_code=is_code):
            quantity = parse_quantity(found) if kind == "quantity" else None
            yield Fact(kind, found[0], *found.span(), quantity, in_snippet)


def _kind(found: re.Match[str], *, is_code: bool) -> Kind | None:
    before, after = found.string[max(found.start() - 20, 0) : found.start()], found.string[found.end() :][:20]
    if found["quantity"]:
        is_one = found[0].lower() in ("one", "single")
        return None if is_one and (PRONOUN_BEFORE.search(before) or PRONOUN_AFTER.match(after)) else "quantity"
    if found["time"]:
        return "time"
    # In `enabled: false`, the first word is a key.
    if found["switch"] and not (is_code and re.match(r" ?[:=]|` (?:is|to|flag)\b", after)):
        return "switch"
    if not (word := found["word"] or found["switch"]):
        return None
    if VERSION.fullmatch(word):
        return "version"
    if HOST.fullmatch(word):
        return "host"
    if is_code or CODE_LIKE.search(word) or NAMED_IN_PROSE.match(found.string, max(found.start() - 4, 0)):
        return "name"
    return (
        "term" if TERM.search(word) or (word[0].isupper() and len(word) > 1 and re.search(r"\w,? $", before)) else None
    )
