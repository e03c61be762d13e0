"""Matches the shell patterns of Go's `path.Match`, which Flux uses in ignore rules and in substitution."""

import re
from functools import lru_cache
from typing import Any

CLASS_MEMBER = r"(?:\\.|[^\\\]-])"
CLASS_RANGE = re.compile(rf"({CLASS_MEMBER})(?:-({CLASS_MEMBER}))?", re.DOTALL)
TERM = re.compile(
    rf"\[(?P<negated>\^?+)(?P<ranges>(?:{CLASS_MEMBER}(?:-{CLASS_MEMBER})?)+)\]|\\.|[^\\\[]",
    re.DOTALL,
)
NO_CHARACTER = r"[^\x{0}-\x{10ffff}]"


def matches(pattern: str, text: str) -> bool:
    """`*` also matches a slash. A malformed pattern matches nothing."""
    compiled = _compiled(pattern)
    return bool(compiled and compiled.fullmatch(text))


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Any:
    # RE2 never backtracks, so a pattern of many stars is as quick as any other.
    import re2

    parts, position = [], 0
    while position < len(pattern):
        term = TERM.match(pattern, position)
        if not term:
            return None
        parts.append(_as_regex(term))
        position = term.end()
    return re2.compile("(?s)" + "".join(parts))


def _as_regex(term: re.Match[str]) -> str:
    if term[0] == "*":
        return ".*"
    if term[0] == "?":
        return "."
    if not term["ranges"]:
        return _literal(term[0][-1])
    bounds = [(low[-1], (high or low)[-1]) for low, high in CLASS_RANGE.findall(term["ranges"])]
    ranges = "".join(f"{_literal(low)}-{_literal(high)}" for low, high in bounds if low <= high)
    if not ranges:
        return "." if term["negated"] else NO_CHARACTER
    return f"[{term['negated']}{ranges}]"


def _literal(character: str) -> str:
    return rf"\x{{{ord(character):x}}}"
