"""Parses and evaluates the `${...}` expressions that Flux substitutes. They look like bash's, but are Flux's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mergeops.core.errors import InputError
from mergeops.integrations.flux.render.globs import matches

INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
# Kubernetes stores no object that is larger.
MAX_VALUE_CHARS = 3_000_000
# Trimming tries its pattern at every length.
MAX_TRIMMED_CHARS = 10_000

MAX_NESTING = 30
NAME = re.compile(r"\w+")
OPERATOR = re.compile(r":[-=?+]|=|:|[,^]{1,2}|/[/#%]?|##?|%%?")
DEFAULT_OPERATORS = frozenset({"=", ":=", ":-", ":?", ":+"})
"""Unlike in bash, all of these give the variable's value, or their argument if that value is empty."""

PLAIN_TEXT = re.compile(r"(?:\$\$|\$(?!\{)|[^$]+)+")
ARGUMENT = re.compile(r"(?:\$(?!\{)|[^$}])+")
OFFSET = re.compile(r"(?:\$(?!\{)|[^$}:])+")
SEARCHED = re.compile(r"(?:\$\$|\\[/\\]|\$(?!\{)|[^$/])+")
REPLACEMENT = re.compile(r"(?:\$\$|\\[/\\]|\$(?!\{)|[^$}])+")
ESCAPE = re.compile(r"\$(\$)|\\([/\\])")
COLONS = re.compile(":+")
SLASHES = re.compile("/+")
CLOSING_BRACE = re.compile(r"\}")


class SubstitutionError(InputError):
    """Flux would refuse the text."""


@dataclass(frozen=True)
class Expression:
    name: str
    operator: str
    """Empty for a plain `${name}`, and `length` for `${#name}`."""
    arguments: "tuple[str | Expression, ...]"
    written: str


def parse(text: str) -> list[str | Expression]:
    """Splits text into its expressions and what stands between them, where `$$` has become `$`."""
    return _Parser(text).parts()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._position = text, 0

    def parts(self) -> list[str | Expression]:
        parts: list[str | Expression] = []
        while self._position < len(self._text):
            plain = self._take(PLAIN_TEXT)
            parts.append(plain.replace("$$", "$") if plain else self._expression(0))
        return parts

    def _expression(self, depth: int) -> Expression:
        if depth > MAX_NESTING:
            raise SubstitutionError(f"its variables are nested more than {MAX_NESTING} deep")
        start = self._position
        self._position += len("${")
        if self._is_at("#"):
            self._position += 1
            name, operator = self._require(NAME), "length"
        else:
            name, operator = self._require(NAME), self._take(OPERATOR)
        arguments = self._arguments(operator, depth + 1)
        self._require(CLOSING_BRACE)
        return Expression(name, operator, tuple(arguments), self._text[start : self._position])

    def _arguments(self, operator: str, depth: int) -> list[str | Expression]:
        arguments = []
        if operator in DEFAULT_OPERATORS:
            while not self._is_at("}"):
                arguments.append(self._argument(ARGUMENT, depth))
        elif operator == ":":
            arguments.append(self._argument(OFFSET, depth))
            if self._take(COLONS):
                arguments.append(self._argument(ARGUMENT, depth))
        elif operator.startswith("/"):
            arguments.append(self._argument(SEARCHED, depth))
            self._require(SLASHES)
            if not self._is_at("}"):
                arguments.append(self._argument(REPLACEMENT, depth))
        elif operator.startswith(("#", "%")):
            arguments.append(self._argument(ARGUMENT, depth))
        return arguments

    def _argument(self, pattern: re.Pattern[str], depth: int) -> str | Expression:
        if self._is_at("${"):
            return self._expression(depth)
        text = self._require(pattern)
        has_escapes = pattern in (SEARCHED, REPLACEMENT)
        return ESCAPE.sub(lambda escape: escape[0][-1], text) if has_escapes else text

    def _is_at(self, text: str) -> bool:
        return self._text.startswith(text, self._position)

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._position)
        if not found:
            return ""
        self._position = found.end()
        return found[0]

    def _require(self, pattern: re.Pattern[str]) -> str:
        if taken := self._take(pattern):
            return taken
        # The text may be a Secret's, so none of it is quoted.
        raise SubstitutionError("it has a `${` that starts no expression that Flux knows. Write `$${` to keep it")


def apply_operator(operator: str, value: str, arguments: Sequence[str]) -> str:
    if operator in DEFAULT_OPERATORS:
        return value or "".join(arguments)
    match operator:
        case "length":
            return str(len(value.encode()))
        case "^" | "^^" | "," | ",,":
            count = 1 if len(operator) == 1 else len(value)
            return "".join(_in_case(each, is_upper="^" in operator) for each in value[:count]) + value[count:]
        case ":":
            return _substring(value, arguments)
        case "#" | "##":
            return _without_prefix(value, arguments[0], is_longest=operator == "##")
        case "%" | "%%":
            # Flux reverses the pattern too, so a character class does not work here.
            return _without_prefix(value[::-1], arguments[0][::-1], is_longest=operator == "%%")[::-1]
        case "/" | "//" | "/#" | "/%":
            return _replaced(operator, value, *arguments)
    return value


def _in_case(character: str, *, is_upper: bool) -> str:
    """Go changes one character into one, so `ß` stays as it is."""
    changed = character.upper() if is_upper else character.lower()
    return changed if len(changed) == 1 else character


def _substring(value: str, arguments: Sequence[str]) -> str:
    """The offset and the length count bytes."""
    if not all(INTEGER.fullmatch(each) for each in arguments):
        return value
    content, start = value.encode(), int(arguments[0])
    if start < 0:
        start = max(0, len(content) + start)
    end = start + int(arguments[1]) if len(arguments) > 1 else len(content)
    if end < min(start, len(content)):
        raise SubstitutionError("it takes a substring of negative length")
    return content[start:end].decode(errors="replace")


def _without_prefix(value: str, pattern: str, *, is_longest: bool) -> str:
    if len(value) > MAX_TRIMMED_CHARS:
        raise SubstitutionError(f"it trims a value of more than {MAX_TRIMMED_CHARS:,} characters")
    lengths = range(len(value), 0, -1) if is_longest else range(1, len(value) + 1)
    return next((value[length:] for length in lengths if matches(pattern, value[:length])), value)


def _replaced(operator: str, value: str, old: str, new: str | None = None) -> str:
    """What is searched for is plain text, not a pattern."""
    if operator in ("/", "//"):
        count = 1 if operator == "/" else value.count(old)
        if count * len(new or "") > MAX_VALUE_CHARS:
            raise SubstitutionError(f"it makes a value of more than {MAX_VALUE_CHARS:,} characters")
        return value.replace(old, new or "", count)
    if new is None:
        return value
    if operator == "/#":
        return new + value.removeprefix(old) if value.startswith(old) else value
    return value.removesuffix(old) + new if value.endswith(old) else value
