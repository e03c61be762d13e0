"""Joins the pieces of a template or a file. Text that is JSON keeps its structure, even with unknown holes in it."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from mergeops.apps.hcl.json_parser import HOLE, parse_json
from mergeops.apps.hcl.syntax import Expression, Literal, Object, ParseError, Tuple
from mergeops.core.resources import Sensitive
from mergeops.integrations.terraform.render.limits import check_size
from mergeops.integrations.terraform.render.values import (
    Value,
    as_sensitive,
    describe,
    describe_text,
    make,
    text_of,
    unknown_text,
)


def joined(pieces: list[Value]) -> Value:
    check_size(sum(piece.size for piece in pieces))
    texts = [text_of(piece.data) if _is_text(piece) else HOLE for piece in pieces]
    text = "".join(texts)
    document = _Document(pieces, texts).read() if text.lstrip().startswith(("{", "[")) else None
    if all(map(_is_text, pieces)):
        value = make(Sensitive(text) if any(piece.is_sensitive for piece in pieces) else text, tuple(pieces))
    else:
        has_failed = any(piece.has_failed or not (piece.is_opaque or _is_text(piece)) for piece in pieces)
        expression = f"jsonencode({describe(document)})" if document else describe_text(pieces)
        value = unknown_text(expression, pieces, *pieces, has_failed=has_failed)
    return with_document(value, document) if document else value._replace(pieces=tuple(pieces))


def with_document(text: Value, document: Value) -> Value:
    # The members know their own lines, so the lines of the whole text would only blur them.
    return text._replace(trace=(), document=document, size=max(text.size, document.size), depth=document.depth)


def _is_text(piece: Value) -> bool:
    return isinstance(piece.data, str | int | float)


class _Document:
    def __init__(self, pieces: list[Value], texts: list[str]) -> None:
        self._pieces = pieces
        self._encoded = [text.encode(errors="replace") for text in texts]
        self._starts = [0, *accumulate(map(len, self._encoded))]

    def read(self) -> Value | None:
        try:
            return self._value(parse_json(b"".join(self._encoded)))
        except ParseError:
            return None

    def _value(self, node: Expression) -> Value:
        match node:
            case Object(_, pairs, start):
                members = {}
                for key_node, member in pairs:
                    key = self._value(key_node)
                    name = key.data if type(key.data) is str else describe(key)
                    members[name] = self._value(member).via(key)
                return make(members, *self._pieces_in(start, start + 1))
            case Tuple(_, items, start):
                return make([self._value(item) for item in items], *self._pieces_in(start, start + 1))
        assert isinstance(node, Literal)
        return self._scalar(node)

    def _scalar(self, literal: Literal) -> Value:
        pieces = self._pieces_in(*literal.span)
        is_sensitive = any(piece.is_sensitive for piece in pieces)
        holes = [piece for piece in pieces if not _is_text(piece)]
        if not holes:
            # Interpolations lie between the pieces that hold the quotes, and they are what sets the value.
            value = make(literal.value, *pieces[1:-1], *pieces)
            return as_sensitive(value) if is_sensitive else value
        if literal.value == HOLE:
            return holes[0].via(*pieces)
        first, *rest = (make(Sensitive(text) if is_sensitive else text) for text in str(literal.value).split(HOLE))
        parts = [first, *(part for pair in zip(holes, rest, strict=False) for part in pair)]
        return unknown_text(describe_text(parts), parts, *holes, *pieces)

    def _pieces_in(self, start: int, end: int) -> list[Value]:
        return self._pieces[bisect_right(self._starts, start) - 1 : bisect_left(self._starts, end)]
