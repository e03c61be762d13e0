"""Parses the actions of a Go template. The text between them is dropped, since only the flow of values matters here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

TOKEN = re.compile(
    r"""\s*(?:(?P<end>-?\}\})|(?P<comment>/\*.*?\*/)|(?P<text>"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\]|\\.)*')"""
    r"|(?P<mark>:=|[=|,(])|(?P<close>\)[.\w]*)|(?P<word>[-+]?[$.\w]+))",
    re.DOTALL,
)
OPENING = re.compile(r"\{\{(?:-\s)?")
BLOCKS = ("if", "with", "range", "define", "block")


class TemplateSyntaxError(ValueError):
    pass


class Token(NamedTuple):
    kind: str
    text: str


class Word(NamedTuple):
    """A function, a number, or a value with its fields. `start` is `.` in `.Values.a`, and `$b` in `$b.c`."""

    start: str
    fields: tuple[str, ...]


class Group(NamedTuple):
    """A pipeline in parentheses, and the fields that follow it."""

    pipeline: "Pipeline"
    fields: tuple[str, ...]


Operand = str | Word | Group
"""A `str` is quoted text."""


class Pipeline(NamedTuple):
    commands: list[list[Operand]]
    variables: tuple[str, ...] = ()
    declares: bool = False
    """The variables are given by `:=`, and not by `=`."""


@dataclass
class Action:
    keyword: str
    """Empty for one that prints or assigns."""
    pipeline: Pipeline
    body: "list[Action]" = field(default_factory=list)
    otherwise: "list[Action]" = field(default_factory=list)


def parse_template(text: str) -> list[Action]:
    actions, closing = _until_closing(_actions(text))
    if closing:
        raise TemplateSyntaxError(f"`{closing[0].text}` closes nothing")
    return actions


def _actions(text: str) -> Iterator[list[Token]]:
    position = 0
    while opening := OPENING.search(text, position):
        tokens, position = [], opening.end()
        while (found := TOKEN.match(text, position)) and found.lastgroup != "end":
            position, kind = found.end(), found.lastgroup or ""
            if kind != "comment":
                tokens.append(Token(kind, found[kind]))
        if not found:
            raise TemplateSyntaxError("an action is not closed")
        position = found.end()
        if tokens:
            yield tokens


def _until_closing(actions: Iterator[list[Token]]) -> tuple[list[Action], list[Token]]:
    """The actions up to an `else` or an `end`, and that one's tokens."""
    body: list[Action] = []
    for tokens in actions:
        if tokens[0].text in ("else", "end"):
            return body, tokens
        body.append(_action(tokens, actions))
    return body, []


def _action(tokens: list[Token], following: Iterator[list[Token]]) -> Action:
    keyword = tokens[0].text
    if keyword not in BLOCKS:
        return Action("", _pipeline(tokens[::-1]))
    body, closing = _until_closing(following)
    action = Action(keyword, _pipeline(tokens[:0:-1]), body)
    if len(closing) > 1:
        action.otherwise = [_action(closing[1:], following)]
    elif closing and closing[0].text == "else":
        action.otherwise, _ = _until_closing(following)
    return action


def _pipeline(stack: list[Token]) -> Pipeline:
    """Takes tokens from the end of the stack, up to a closing parenthesis."""
    commands: list[list[Operand]] = [[]]
    variables: tuple[str, ...] = ()
    declares = False
    while stack and stack[-1].kind != "close":
        kind, text = stack.pop()
        if text in (":=", "="):
            variables = tuple(each.start for each in commands[-1] if isinstance(each, Word))
            commands, declares = [[]], text == ":="
        elif text == "|":
            commands.append([])
        elif text == "(":
            inner = _pipeline(stack)
            if not stack:
                raise TemplateSyntaxError("a parenthesis is not closed")
            commands[-1].append(Group(inner, tuple(stack.pop().text.split(".")[1:])))
        elif kind == "text":
            commands[-1].append(text[1:-1] if text[0] == "`" else text[1:-1].replace('\\"', '"'))
        elif kind == "word":
            start, *fields = text.split(".")
            commands[-1].append(Word(start or ".", tuple(filter(None, fields))))
    return Pipeline([each for each in commands if each], variables, declares)
