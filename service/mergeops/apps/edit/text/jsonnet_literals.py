"""The strings, numbers and booleans in a Jsonnet file, as data that can be edited in place.

Each literal is found under the names of the fields, locals and calls around it, such as `_config.web.replicas`. One
that is only a part of an expression, or that shares its path with another, has a number after its name: `replicas#2`.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.apps.edit.text.data import Verbatim
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath

JSONNET_SUFFIXES = (".jsonnet", ".libsonnet")
COMMENT = r"(?:\#|//)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
STRING = (
    r"""@'(?:[^']|'')*+'|@"(?:[^"]|"")*+"|'(?:[^'\\]|\\(?s:.))*+'|"(?:[^"\\]|\\(?s:.))*+"|"""
    r"\|\|\|-?[ \t\r]*\n(?s:.*?)(?:\n[ \t]*\|\|\||\Z)"
)
TOKEN = re.compile(rf"{COMMENT}|(?P<token>{STRING}|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|\w+|\+?:{{1,3}}|[=!<>]=|\S)")
NAMING = re.compile(r"\+?:{1,3}|=")
SEPARATORS = (",", ";")
OPENING, CLOSING = ("{", "[", "("), ("}", "]", ")")
MAX_DEPTH = 100


def string_value(written: str) -> str:
    """Of a string in quotes."""
    if written[0] == "@":
        return written[2:-1].replace(written[1] * 2, written[1])
    as_json = re.sub(r"""\\.|\"""", lambda each: {"\\'": "'", '"': '\\"'}.get(each[0], each[0]), written[1:-1])
    try:
        return str(json.loads(f'"{as_json}"', strict=False))
    except ValueError:
        return written[1:-1]


@dataclass
class _Bracket:
    path: tuple[str, ...]
    holds_items: bool = False
    """It is a list or a call, whose members go by their positions."""
    position: int = 0
    name: str | None = None

    @property
    def current(self) -> tuple[str, ...]:
        step = self.name or (str(self.position) if self.holds_items else None)
        return (*self.path, step) if step else self.path


class JsonnetLiterals:
    def __init__(self, content: bytes) -> None:
        self._text = content.decode()
        found = list(_literals([each for each in TOKEN.finditer(self._text) if each["token"]]))
        uses = Counter(path for path, _, _ in found)
        holders = {path[:depth] for path in uses for depth in range(len(path))}
        self._tokens: dict[FieldPath, re.Match[str]] = {}
        for number, (path, token, is_whole) in enumerate(found, 1):
            is_plain = is_whole and uses[path] == 1 and path not in holders
            self._tokens[path if is_plain else (*path[:-1], f"{path[-1]}#{number}")] = token

    def value(self) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for (*steps, last), token in self._tokens.items():
            holder = data
            for step in steps:
                holder = holder.setdefault(str(step), {})
            holder[str(last)] = string_value(token[0]) if token[0][0] in "@'\"" else json.loads(token[0])
        return data

    def with_value(self, path: FieldPath, value: Any) -> bytes:
        if not (token := self._tokens.get(path)) or not isinstance(value, str | int | float | Verbatim):
            raise InputError("In Jsonnet, only a literal that is there can be set.")
        written = value.text if isinstance(value, Verbatim) else json.dumps(value, ensure_ascii=False)
        if token[0].startswith("'") and isinstance(value, str) and set(value).isdisjoint("'\""):
            written = f"'{written[1:-1]}'"
        return (self._text[: token.start()] + written + self._text[token.end() :]).encode()


def _literals(tokens: list[re.Match[str]]) -> Iterator[tuple[tuple[str, ...], re.Match[str], bool]]:
    """Each with its path, and whether it is a whole value."""
    texts = ["(", *(each[0] for each in tokens), ")"]
    brackets = [_Bracket(())]
    for token, before, text, after in zip(tokens, texts, texts[1:], texts[2:], strict=False):
        inner = brackets[-1]
        if text in OPENING:
            if len(brackets) > MAX_DEPTH:
                raise InputError(f"it is nested more than {MAX_DEPTH} deep")
            is_call = text == "(" and before.isidentifier()
            brackets.append(_Bracket((*inner.current, before) if is_call else inner.current, is_call or text == "["))
        elif text in CLOSING:
            brackets = brackets[:-1] or brackets
        elif text in SEPARATORS:
            inner.name, inner.position = None, inner.position + 1
        elif NAMING.fullmatch(after):
            inner.name = string_value(text) if _is_string(text) else text
        elif _is_literal(text) and inner.current and not before.startswith("import"):
            starts = before in (*OPENING, ",") or bool(NAMING.fullmatch(before))
            yield inner.current, token, starts and after in (*SEPARATORS, *CLOSING)


def _is_string(text: str) -> bool:
    return len(text) > 1 and text[0] in "@'\""


def _is_literal(text: str) -> bool:
    return (
        _is_string(text)
        or text in ("true", "false")
        or bool(re.fullmatch(r"(0|[1-9]\d{0,17})(\.\d+)?", text, re.ASCII))
    )
