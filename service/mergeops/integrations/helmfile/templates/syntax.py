"""Splits a Go template into its actions, and those into tokens with their places, by the rules of Go's own lexer."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mergeops.core.errors import InputError

OPENING = re.compile(r"\{\{(?:-[ \t\r\n])?")
TOKEN = re.compile(
    r"""[ \t\r\n]*+(?:(?P<end>(?:(?<=[ \t\r\n])-)?\}\})"""
    r"""|(?P<token>"(?:[^"\\\n]|\\.)*+"|`[^`]*+`|'(?:[^'\\\n]|\\.)*+'|[.$]?\w++|:=|[^"`']))"""
)
BLOCK_STARTS = ("if", "with", "range", "define", "block")


class Token(NamedTuple):
    text: str
    start: int
    end: int


class Action(NamedTuple):
    tokens: tuple[Token, ...]
    start: int
    end: int

    @property
    def words(self) -> list[str]:
        return [each.text for each in self.tokens]

    @property
    def keyword(self) -> str:
        return self.tokens[0].text if self.tokens else ""


class Block(NamedTuple):
    """From an `if`, a `with` or a `range` to its `end`."""

    conditions: list[Action]
    """Its first action, and each `else`."""
    text: str


@lru_cache(maxsize=512)
def actions_in(template: str) -> tuple[Action, ...]:
    """Comments are left out. Raises InputError for an action, a comment or a string that never ends."""
    actions, position = [], 0
    while opening := OPENING.search(template, position):
        position, tokens = opening.end(), []
        if template.startswith("/*", position):
            comment_end = template.find("*/", position + 2)
            position = comment_end + 2 if comment_end >= 0 else len(template)
        while (found := TOKEN.match(template, position)) and not found["end"]:
            tokens.append(Token(found["token"], *found.span("token")))
            position = found.end()
        if not found:
            line = template.count("\n", 0, opening.start()) + 1
            raise InputError(f"line {line}: an action, or a comment or a string in it, is not closed")
        position = found.end()
        if tokens:
            actions.append(Action(tuple(tokens), opening.start(), position))
    return tuple(actions)


def blocks_in(template: str) -> Iterator[Block]:
    open_blocks: list[list[Action]] = []
    for action in actions_in(template):
        if action.keyword in BLOCK_STARTS:
            open_blocks.append([action])
        elif action.keyword == "else" and open_blocks:
            open_blocks[-1].append(action)
        elif action.keyword == "end" and open_blocks:
            conditions = open_blocks.pop()
            yield Block(conditions, template[conditions[0].start : action.end])


def calls_in(action: Action, functions: "frozenset[str] | tuple[str, ...]") -> Iterator[tuple[str, str | None]]:
    """Each call of one of these functions, with its first argument if that is a literal string."""
    words = action.words
    for at, word in enumerate(words):
        if word in functions:
            is_piped = at >= 2 and words[at - 1] == "|" and words[at + 1 : at + 2] in ([], ["|"], [")"])
            argument = words[at - 2] if is_piped else "".join(words[at + 1 : at + 2])
            yield word, argument[1:-1] if argument.startswith(('"', "`")) else None
