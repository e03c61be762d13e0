"""Lists the values in a tfvars file with the bytes that spell each, to check the parser and the editor against."""

from collections.abc import Iterator
from typing import NamedTuple

from mergeops.apps.hcl.syntax import (
    Expression,
    Literal,
    Object,
    Scalar,
    Template,
    Tuple,
)
from mergeops.apps.hcl.tfvars import assignments
from mergeops.core.resources import FieldPath


class Entry(NamedTuple):
    path: FieldPath
    value: Scalar
    line: int
    start: int
    end: int
    """`content[start:end]` is the value, with its quotes or heredoc markers."""


def entries(content: bytes) -> list[Entry]:
    """Every scalar, in the file's order. Raises InputError."""
    return [entry for name, found in assignments(content).items() for entry in _scalars(found.expression, (name,))]


def _scalars(expression: Expression, path: FieldPath) -> Iterator[Entry]:
    match expression:
        case Literal(line, value, span):
            yield Entry(path, value, line, *span)
        case Template(line, parts, span):
            texts = [str(part.value) for part in parts if isinstance(part, Literal)]
            if len(texts) == len(parts):
                yield Entry(path, "".join(texts), line, *span)
        case Tuple(_, items):
            for index, item in enumerate(items):
                yield from _scalars(item, (*path, index))
        case Object(_, pairs):
            for key, item in pairs:
                if isinstance(key, Literal):
                    yield from _scalars(item, (*path, str(key.value)))
