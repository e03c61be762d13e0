"""The lines that go into a field of an evaluated block."""

from mergeops.core.resources import FieldPath, SourceLine, dig
from mergeops.integrations.terraform.render.values import Trace, Value


def origins(body: Value, field: FieldPath) -> list[SourceLine]:
    """From the inside out: the field's own lines, then those of what holds it."""
    value, enclosing = body, list[Trace]()
    for step in field:
        enclosing.insert(0, value.trace)
        if value.document:
            value = value.document
            enclosing.insert(0, value.trace)
        member = dig(value.data, step)
        if member is None:
            return _lines(tuple(enclosing))
        value = member
    return _lines((value, *enclosing) if field else body.trace)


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
