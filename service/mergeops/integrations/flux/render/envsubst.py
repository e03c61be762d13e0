"""Parses the `${...}` expressions that Flux substitutes. They look like bash's, but the grammar is Flux's own."""

import re
from dataclasses import dataclass

from mergeops.core.errors import InputError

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
