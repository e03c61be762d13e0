"""The values in a tfvars file, in HCL or JSON, and the bytes that spell each of them."""

from collections.abc import Iterator
from typing import NamedTuple

from mergeops.apps.hcl.json_parser import parse_json
from mergeops.apps.hcl.parser import parse, without_bom
from mergeops.apps.hcl.syntax import (
    Attribute,
    Expression,
    Literal,
    Object,
    Scalar,
    Template,
    Tuple,
    check_source,
)
from mergeops.core.resources import FieldPath


class Entry(NamedTuple):
    path: FieldPath
    value: Scalar
    line: int
    start: int
    end: int
    """`content[start:end]` is the value, with its quotes or heredoc markers."""


def assignments(content: bytes) -> dict[str, Attribute]:
    """Raises InputError."""
    check_source(content)
    content = without_bom(content)
    if not content.lstrip().startswith(b"{"):
        return parse(content).attributes
    document = parse_json(content)
    items = document.items if isinstance(document, Object) else ()
    return {str(key.value): Attribute(key.line, value) for key, value in items if isinstance(key, Literal)}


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
