"""Alertmanager's label matchers: how they are written, what they match, and whether they name anything at all.

A silence must name what it is after. `spells_out_enough` tells a regular expression that does, such as `api-.*`, from
one that only has a shape.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated

import re2
from pydantic import AfterValidator, Field, StringConstraints

from mergeops.core.errors import InputError
from mergeops.core.query_tokens import quoted

NAMESPACE = "namespace"
EVERYWHERE = "*"
OPERATOR = r"=~|!~|!=|="
QUOTED = r'"(?:[^"\\]|\\.)*"'
WRITTEN = re.compile(rf'\s*({QUOTED}|[^\s=!~"]+)\s*({OPERATOR})\s*({QUOTED}|[^"]*?)\s*', re.DOTALL)
WORD = re.compile(r"[\w-]+")
NAMESPACE_PATTERN = re.compile(r"[a-z0-9*-]+")
# These say where an alert is, or how bad, but not what it is about.
WIDE_LABELS = frozenset({NAMESPACE, "cluster", "env", "environment", "prometheus", "region", "severity", "team"})

Labels = Mapping[str, str]

MIN_SPELLED_OUT = 3
# RE2's syntax. What has no name here stands for a class of characters, or for none.
TOKEN = re.compile(
    r"""(?P<flags>\(\?[imsU-]*\))
    | (?P<open>\((?:\?[^:>]*[:>])?) | (?P<close>\)) | (?P<bar>\|)
    | (?P<optional>[*?]|\{0+(?:,\d*)?\}) | (?P<repeated>\+|\{\d+(?:,\d*)?\})
    | \[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]
    | \\[pPx]\{[^}]*\} | \\[pP]. | \\x.. | \\[0-7]{1,3} | \\[A-Za-z] | [.^$]
    | (?P<literal>\\?.)""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Matcher:
    name: str
    operator: str
    value: str

    def __post_init__(self) -> None:
        if self.is_regex:
            _compiled(self.value)

    def __str__(self) -> str:
        return self.name + self.operator + quoted(self.value)

    @property
    def is_regex(self) -> bool:
        return self.operator.endswith("~")

    @property
    def is_positive(self) -> bool:
        return self.operator.startswith("=")

    @property
    def values(self) -> list[str] | None:
        """All that it accepts, if it simply lists them."""
        if self.operator == "=":
            return [self.value]
        words = _alternatives(self.value)
        return words if self.operator == "=~" and all(map(WORD.fullmatch, words)) else None

    @property
    def narrows(self) -> bool:
        """Whether it names what it is after. To exclude some values, or to ask for any value, does not."""
        return self.is_positive and (spells_out_enough(self.value) if self.is_regex else bool(self.value))

    def accepts(self, value: str) -> bool:
        is_hit = bool(_compiled(self.value).fullmatch(value)) if self.is_regex else value == self.value
        return is_hit == self.is_positive


def parse_matcher(text: str) -> Matcher:
    if not (parts := WRITTEN.fullmatch(text)):
        raise InputError(f'{text} is not a matcher, such as severity="critical" or pod=~"api-.*".')
    return Matcher(_unquoted(parts[1]), parts[2], _unquoted(parts[3]))


def matchers_from(written: Labels) -> list[Matcher]:
    """A value is compared as it is, unless it starts with an operator."""
    return [
        parse_matcher(name + value) if re.match(OPERATOR, value) else Matcher(name, "=", value)
        for name, value in written.items()
    ]


def with_labels(matchers: Sequence[Matcher], labels: Labels) -> list[Matcher]:
    """Narrowed to the alerts that have these labels."""
    required = (Matcher(name, "=", value) for name, value in labels.items())
    return [*matchers, *(each for each in required if each not in matchers)]


def all_match(matchers: Iterable[Matcher], labels: Labels) -> bool:
    """A missing label counts as an empty one."""
    return all(each.accepts(labels.get(each.name, "")) for each in matchers)


def is_broad(matchers: Iterable[Matcher]) -> bool:
    return not any(each.narrows and each.name not in WIDE_LABELS for each in matchers)


def spell_matchers(matchers: Iterable[Matcher]) -> str:
    return f"{{{', '.join(map(str, matchers))}}}"


def within(patterns: Sequence[str]) -> Matcher:
    """Matches the alerts of these namespaces. A name may hold `*`."""
    regex = "|".join(patterns).replace("*", ".*")
    return Matcher(NAMESPACE, "=" if WORD.fullmatch(regex) else "=~", regex)


def namespaces_of(matchers: Iterable[Matcher]) -> list[str]:
    """The reverse of `within`: names, perhaps with `*`, that hold every alert which these can match."""
    bounds = []
    for each in (each for each in matchers if each.name == NAMESPACE and each.is_positive):
        parts = _alternatives(each.value) if each.is_regex else [each.value]
        if all(re.fullmatch(r"([a-z0-9-]|\.\*)+" if each.is_regex else "[a-z0-9-]+", part) for part in parts):
            bounds.append([part.replace(".*", "*") for part in parts])
    return next((each for each in bounds if EVERYWHERE not in each), [EVERYWHERE])


def _alternatives(regex: str) -> list[str]:
    enclosed = re.fullmatch(r"\^?\((?:\?:)?([^()]*)\)\$?", regex)
    return (enclosed[1] if enclosed else regex).split("|")


def _unquoted(text: str) -> str:
    """Any other backslash stays, so that `\\d` needs no second one."""
    inner = text[1:-1] if text.startswith('"') else text
    return re.sub(r'\\([n"\\])', lambda found: found[1].replace("n", "\n"), inner)


@lru_cache(maxsize=4096)
def _compiled(regex: str) -> "re2._Regexp":
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(regex, options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        raise InputError(f"{regex} is not a regular expression that Alertmanager reads: {reason}") from None


@dataclass
class _Group:
    """For each alternative, how many characters each of its pieces spells out."""

    alternatives: list[list[int]] = field(default_factory=lambda: [[0]])

    @property
    def fewest(self) -> int:
        return min(map(sum, self.alternatives))


def spells_out_enough(regex: str) -> bool:
    """Whether each way to match it spells out three characters, or one if nothing in it repeats, as in `5..`.

    The expression must be valid.
    """
    if "\\Q" in regex:  # Quoting changes what every later token means.
        return False
    groups, needed = [_Group()], 1
    for token in TOKEN.finditer(regex):
        pieces = groups[-1].alternatives[-1]
        match token.lastgroup:
            case "open":
                groups.append(_Group())
            case "close":
                inner = groups.pop()
                groups[-1].alternatives[-1].append(inner.fewest)
            case "bar":
                groups[-1].alternatives.append([0])
            case "optional":
                pieces[-1], needed = 0, MIN_SPELLED_OUT
            case "repeated":
                needed = MIN_SPELLED_OUT
            case "literal" | None:
                pieces.append(1 if token.lastgroup else 0)
    return groups[0].fewest >= needed


def _are_matchers(written: dict[str, str]) -> dict[str, str]:
    try:
        matchers_from(written)
    except InputError as error:
        raise ValueError(str(error)) from None
    return written


# Field types for the tools and the ops.
LabelName = Annotated[str, StringConstraints(pattern=r"^[a-zA-Z_][a-zA-Z0-9_]{0,127}$")]
LabelSet = Annotated[dict[LabelName, Annotated[str, StringConstraints(max_length=256)]], Field(max_length=20)]
Matchers = Annotated[LabelSet, AfterValidator(_are_matchers)]
