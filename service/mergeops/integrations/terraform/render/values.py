"""Values that remember the lines they came from, and may be unknown in part.

An unknown is spelled as the way in which it would be computed, with all that is known folded in. That text ignores
layout, comments, the order of keys and the names of locals, so it changes only with the computation.
"""

import hashlib
import json
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Union

from mergeops.apps import documents
from mergeops.apps.hcl.syntax import check_nesting, number
from mergeops.core.errors import InputError
from mergeops.core.resources import UNKNOWN_PART, FieldPath, Sensitive, SourceLine, Unknown, dig
from mergeops.integrations.terraform.render.limits import MAX_SIZE, MEMBER_SIZE, check_size
from mergeops.secrets.in_value import secret_sign
from mergeops.secrets.places import Place

MAX_SHOWN = 240
MAX_KNOWN_PARTS = 50_000
MAX_PIECES = 50_000
# Without a key, a short secret could be guessed from its digest.
SECRET_DIGEST_KEY = secrets.token_bytes(16)


class Set(list["Value"]):
    """The members of a set, sorted. Each is its own key."""


class Arguments(dict[str, "Value"]):
    """The body of a block, where null means that an argument is not set."""


Trace = tuple[Union[SourceLine, "Value", "Trace"], ...]
"""Nested, so that adding to one costs nothing. A value in a trace stands for its lines and its members'."""


class Value(NamedTuple):
    """Build one with `make`."""

    data: Any
    """A scalar, an Unknown, or a list or dict of values."""
    trace: Trace
    size: int
    depth: int
    is_known: bool
    """Nothing in it is unknown."""
    is_sensitive: bool
    has_failed: bool
    """Terraform would report an error, which only `try` and `can` catch. The failed part is unknown."""
    document: "Value | None" = None
    """For JSON or YAML text, the structure that it spells."""
    pieces: "tuple[Value, ...]" = ()
    """For a template or a file, the values that were joined to make it."""
    layers: "tuple[Value, ...]" = ()
    """For a `merge` with some unknown maps, all of its maps."""
    branches: "tuple[Value, ...]" = ()
    """For a conditional with an unknown condition, the two values that it may be."""

    @property
    def is_opaque(self) -> bool:
        """Not even its shape is known."""
        return isinstance(self.data, Unknown)

    @property
    def members(self) -> Iterable["Value"]:
        return _members(self.data)

    def via(self, *trace: "SourceLine | Value | Trace") -> "Value":
        return Value(self.data, (self.trace, trace), *self[2:])


def make(data: Any, *trace: SourceLine | Value | Trace, has_failed: bool = False) -> Value:
    is_known, is_sensitive, depth = not isinstance(data, Unknown), isinstance(data, Sensitive), 0
    size = MEMBER_SIZE + (len(data) if isinstance(data, str) else 0 if is_known else len(data.expression))
    if isinstance(data, dict):
        size += sum(map(len, data))
    for member in _members(data):
        size += member.size
        depth = max(depth, member.depth + 1)
        is_known &= member.is_known
        is_sensitive |= member.is_sensitive
        has_failed |= member.has_failed
    check_size(size)
    check_nesting(depth)
    return Value(data, trace, size, depth, is_known, is_sensitive, has_failed)


def lift(data: Any, *trace: SourceLine | Value | Trace) -> Value:
    """The value of plain Python data."""
    if isinstance(data, dict):
        return make({text_of(key): lift(member) for key, member in data.items()}, *trace)
    if isinstance(data, list):
        return make([lift(member) for member in data], *trace)
    return make(data if isinstance(data, str | int | float | None) else str(data), *trace)


def plain(value: Value) -> Any:
    if isinstance(value.data, dict):
        return {key: plain(member) for key, member in value.data.items()}
    return [plain(member) for member in value.data] if isinstance(value.data, list) else value.data


def exported(value: Value) -> Any:
    """As a resource's body shows it: documents in place of their text, and no unset arguments."""
    data = (value.document or value).data
    if isinstance(data, dict):
        keeps_nulls = not isinstance(data, Arguments)
        return {key: exported(member) for key, member in data.items() if keeps_nulls or member.data is not None}
    return [exported(member) for member in data] if isinstance(data, list) else data


def as_sensitive(value: Value) -> Value:
    data = value.data
    if isinstance(data, dict):
        data = {key: as_sensitive(member) for key, member in data.items()}
    elif isinstance(data, list):
        data = type(data)(map(as_sensitive, data))
    elif not isinstance(data, Unknown | bool | None):
        data = Sensitive(text_of(data))
    document, layers = value.document and as_sensitive(value.document), tuple(map(as_sensitive, value.layers))
    return value._replace(data=data, is_sensitive=True, document=document, pieces=(), layers=layers)


def keyed_members(collection: Value) -> Iterator[tuple[Value, Value]]:
    """Keys and members in the order in which Terraform visits them."""
    if isinstance(collection.data, dict):
        return ((make(key, member.trace), member) for key, member in sorted(collection.data.items()))
    if isinstance(collection.data, Set):
        return ((member, member) for member in collection.data)
    return ((make(index), member) for index, member in enumerate(collection.data))


def text_of(data: Any) -> str:
    if isinstance(data, str):
        return data
    if isinstance(data, int | float):
        return str(data).lower()
    raise TypeError("not a string")


def number_of(data: Any) -> int | float:
    if isinstance(data, bool) or not isinstance(data, str | int | float):
        raise TypeError("not a number")
    return number(str(data))


def truth_of(data: Any) -> bool | None:
    """None for what is neither true nor false."""
    return data if isinstance(data, bool) else data == "true" if data in ("true", "false") else None


def _members(data: Any) -> Iterable[Value]:
    return data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()


def origins(body: Value, field: FieldPath) -> list[SourceLine]:
    """From the inside out: the field's own lines, then those of what holds it."""
    value, enclosing = body, list[Trace]()
    for position, step in enumerate(field):
        enclosing.insert(0, value.trace)
        if value.document:
            value = value.document
            enclosing.insert(0, value.trace)
        elif value.pieces:
            return _lines((*_pieces_of_yaml_field(value, field[position:]), *enclosing))
        member = dig(value.data, step)
        if member is None:
            return _lines(tuple(enclosing))
        value = member
    return _lines((value, *enclosing) if field else body.trace)


def _pieces_of_yaml_field(text: Value, field: FieldPath) -> list[Value]:
    """The pieces that write the line on which a field stands. For a missing field, that of the nearest one above."""
    pieces = list(innermost_pieces(text))
    if sum(len(known_text(piece)) for piece in pieces) > MAX_SIZE:
        return []
    try:
        node, *_ = documents.parse("".join(map(known_text, pieces)))
    except (InputError, ValueError):
        return []
    for step in field:
        node = dig(node.members, step) or node
    wanted, line, found = (node.key or node).line, 1, []
    for piece in pieces:
        written = known_text(piece)
        if line <= wanted <= line + written.removesuffix("\n").count("\n"):
            found.append(piece)
        line += written.count("\n")
    return found


def innermost_pieces(text: Value) -> Iterator[Value]:
    pending, opened = list(reversed(text.pieces or (text,))), 0
    while pending:
        piece = pending.pop()
        if piece.pieces and opened < MAX_PIECES:
            opened += len(piece.pieces)
            pending.extend(reversed(piece.pieces))
        else:
            yield piece


def known_text(piece: Value) -> str:
    """A piece of a template as text, with a mark in place of what is unknown or secret."""
    if isinstance(piece.data, Unknown) and isinstance(piece.data.known_parts, str):
        return piece.data.known_parts
    return text_of(piece.data) if isinstance(piece.data, str | int | float) and not piece.is_sensitive else UNKNOWN_PART


def unknown_text(expression: str, pieces: list[Value], *inputs: Value, has_failed: bool = False) -> Value:
    """An unknown that keeps what is known of its pieces, unless that is too much to carry along."""
    value, texts = unknown(expression, *inputs, has_failed=has_failed), list(map(known_text, pieces))
    return with_known_parts(value, "".join(texts)) if sum(map(len, texts)) <= MAX_KNOWN_PARTS else value


def with_known_parts(value: Value, parts: str | dict[str, Any]) -> Value:
    return value._replace(data=replace(value.data, known_parts=parts))


def lines_of(*values: Value) -> list[SourceLine]:
    """Every line that goes into some values."""
    return _lines(values)


def _lines(trace: Trace) -> list[SourceLine]:
    lines: dict[SourceLine, None] = {}
    pending: list[SourceLine | Value | Trace] = [trace]
    visited: set[int] = set()
    while pending:
        item = pending.pop()
        if isinstance(item, SourceLine):
            lines[item] = None
        elif id(item) not in visited:
            visited.add(id(item))
            if isinstance(item, Value):
                item = (item.document or (), item.trace, *item.members)
            pending.extend(reversed(item))
    return list(lines)


def unknown(expression: str, *inputs: Value, has_failed: bool = False) -> Value:
    if len(expression) > MAX_SHOWN:
        # Cut between words: redaction would not recognise half a token.
        expression = f"{expression[: MAX_SHOWN // 2].rpartition(' ')[0]} … #{_digest(expression)}".lstrip()
    return make(Unknown(expression), inputs, has_failed=has_failed)


def describe(value: Value) -> str:
    data = value.data
    if isinstance(data, Unknown):
        return data.expression
    if value.document:
        return f"encode({describe(value.document)})"
    if isinstance(data, dict):
        return "{" + ", ".join(f"{key} = {_describe_entry(key, data[key])}" for key in sorted(data)) + "}"
    if isinstance(data, list):
        return "[" + ", ".join(map(describe, data)) + "]"
    return _masked(data) if isinstance(data, Sensitive) else json.dumps(data, ensure_ascii=False)


def describe_text(pieces: list[Value]) -> str:
    return '"' + "".join(map(_describe_piece, pieces)) + '"'


def _describe_piece(piece: Value) -> str:
    is_shown = not piece.is_sensitive and not piece.document and isinstance(piece.data, str | int | float)
    return describe(piece).removeprefix('"').removesuffix('"') if is_shown else "${" + describe(piece) + "}"


def _describe_entry(key: str, value: Value) -> str:
    return (
        _masked(value.data)
        if isinstance(value.data, str) and secret_sign(Place((key,)), value.data)
        else describe(value)
    )


def _masked(secret: str) -> str:
    return f"sensitive(#{_digest(secret, SECRET_DIGEST_KEY)})"


def _digest(text: str, key: bytes = b"") -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8, key=key).hexdigest()
