"""The tokens of the query languages: how to write a string, and how to read LogQL and TraceQL as Go's scanner does.

Confinement is only sound if the server sees strings and brackets where we do. So comments are never sent on, and a
character that the two might read differently is refused.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mergeops.core.errors import InputError

MAX_CHARS = 4000
CLOSING = {"(": ")", "{": "}", "[": "]"}
TOKEN = re.compile(
    r"""(?P<gap>(?:[ \t\r\n]|(?://|\#)[^\n]*|/\*.*?\*/)+)
    |(?P<string>"(?:[^"\\\n]|\\[^\n])*"|`[^`]*`)
    |(?P<word>[A-Za-z0-9_.:µ]+)
    |(?P<sign>\|\||=~|[-+*%^=!~<>&|,(){}\[\]]|/(?!\*))""",
    re.VERBOSE | re.DOTALL,
)

Namespaces = Sequence[str] | None
"""None stands for everything, with or without a namespace."""


class QueryToken(NamedTuple):
    kind: str
    text: str
    gap: str
    """One space, if anything stood between it and the token before."""

    def __str__(self) -> str:
        return self.gap + self.text


def tokens(query: str, language: str) -> list[QueryToken]:
    """Their brackets are known to be balanced."""
    if len(query) > MAX_CHARS:
        raise InputError(f"A {language} query may have at most {MAX_CHARS:,} characters.")
    found, awaited = list(_scan(query, language)), list[str]()
    for each in found:
        if each.text in CLOSING:
            awaited.append(CLOSING[each.text])
        elif each.text in CLOSING.values() and (not awaited or awaited.pop() != each.text):
            raise InputError(f"This is not valid {language}: a {each.text} closes nothing.")
    if awaited or not found:
        raise InputError(f"This is not valid {language}: {f'a {awaited[-1]} is missing' if found else 'it is empty'}.")
    return found


def quoted(text: str) -> str:
    """A string literal, as PromQL, LogQL, TraceQL and Alertmanager's matchers read one."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def one_of(names: Sequence[str]) -> str:
    """A regular expression. Hyphens are left alone, so that an index can look plain names up."""
    return "|".join(re.escape(each).replace(r"\-", "-") for each in names)


def require_in_scope(found: Sequence[QueryToken], name: str, namespaces: Sequence[str]) -> None:
    """Confinement would make such a query find nothing, which reads as if all were well."""
    if not namespaces:
        raise InputError("No namespace is in this repository's scope.")
    for left, sign, right in zip(found, found[1:], found[2:], strict=False):
        if (left.text, sign.text, right.kind) == (name, "=", "string") and right.text[1:-1] not in namespaces:
            raise InputError(f"The namespace {right.text[1:-1] or '(none)'} is outside this repository's scope.")


def _scan(query: str, language: str) -> Iterator[QueryToken]:
    at, gap = 0, ""
    while at < len(query):
        if not (found := TOKEN.match(query, at)):
            problem = "is never closed" if query[at] in '"`/' else "may stand only in a string in double quotes"
            raise InputError(f"This is not valid {language}: the {query[at]!r} at character {at + 1} {problem}.")
        at, kind = found.end(), found.lastgroup or ""
        if kind != "gap":
            # Without a space, TraceQL would take a backtick for more of an attribute's name.
            yield QueryToken(kind, found[0], " " if found[0].startswith("`") else gap)
        gap = " " if kind == "gap" else ""
