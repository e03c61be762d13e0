"""Reads JSON into `syntax`, because the standard parser does not tell where a value stands."""

import json
import re
from collections.abc import Iterator

from mergeops.apps.hcl.syntax import Expression, Literal, Object, ParseError, Tuple, check_nesting

HOLE = "\0"
"""Stands for text that is unknown, inside a string or in place of a value."""

TOKEN = re.compile(rb'\s*+("(?>(?:[^"\\]++|\\.)*)"|[\w.+-]++|.|\Z)', re.DOTALL)


def parse_json(content: bytes) -> Expression:
    """Raises InputError."""
    reader = _Reader(content)
    document = reader.value(depth=0)
    reader.expect(b"")
    return document


class _Reader:
    def __init__(self, content: bytes) -> None:
        self._content = content
        self._tokens = TOKEN.finditer(content)
        self._token, self._span, self._line = b"", (0, 0), 1
        self._advance()

    def value(self, depth: int) -> Expression:
        check_nesting(depth)
        line, offset = self._line, self._span[0]
        if self._token == b"[":
            return Tuple(line, tuple(self.value(depth + 1) for _ in self._members(b"]")), offset)
        if self._token == b"{":
            return Object(line, tuple(self._item(depth + 1) for _ in self._members(b"}")), offset)
        return self._scalar()

    def expect(self, token: bytes) -> None:
        if self._token != token:
            raise ParseError(self._line)
        self._advance()

    def _members(self, closing: bytes) -> Iterator[None]:
        self._advance()
        if self._token != closing:
            yield
            while self._token == b",":
                self._advance()
                yield
        self.expect(closing)

    def _item(self, depth: int) -> tuple[Expression, Expression]:
        key = self._scalar()
        self.expect(b":")
        return key, self.value(depth)

    def _scalar(self) -> Literal:
        try:
            text = self._token.decode(errors="replace")
            literal = Literal(self._line, HOLE if text == HOLE else json.loads(text, strict=False), self._span)
        except ValueError:
            raise ParseError(self._line) from None
        self._advance()
        return literal

    def _advance(self) -> None:
        if found := next(self._tokens, None):
            self._line += self._content.count(b"\n", self._span[0], found.start(1))
            self._token, self._span = found[1], found.span(1)
