"""Walks the parts of an expression, and keeps track of the names that its loops bind."""

from collections.abc import Collection, Iterator

from mergeops.apps.hcl import syntax
from mergeops.apps.hcl.syntax import Expression, Reference


def parts_of(expression: Expression, bound: Collection[str] = ()) -> Iterator[tuple[Expression, Collection[str]]]:
    """The expression and everything in it, each with the names that are bound there."""
    pending = [(expression, bound)]
    while pending:
        part, names = pending.pop()
        yield part, names
        if isinstance(part, syntax.For):
            inside = {*names, *part.names}
            pending += [(each, inside) for each in (part.condition, part.value, part.key) if each]
        pending += [(each, names) for each in reversed(_operands(part))]


def free_references(expression: Expression, bound: Collection[str] = ()) -> Iterator[Reference]:
    """The references to anything but a bound name."""
    parts = parts_of(expression, bound)
    return (part for part, names in parts if isinstance(part, Reference) and part.name not in names)


def _operands(expression: Expression) -> tuple[Expression, ...]:
    match expression:
        case syntax.Template(_, parts) | syntax.Reference(_, _, parts) | syntax.Call(_, _, parts):
            return parts
        case syntax.Tuple(_, items):
            return items
        case syntax.Object(_, pairs):
            return tuple(each for pair in pairs for each in pair)
        case syntax.Index(_, collection, key):
            return collection, key
        case syntax.Conditional(_, condition, then, otherwise):
            return condition, then, otherwise
        case syntax.For(_, _, collection):
            return (collection,)
    return ()
