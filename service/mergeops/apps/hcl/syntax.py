"""HCL as a small tree. Operators are calls, and splats and template directives are loops and conditionals."""

from dataclasses import dataclass

from mergeops.apps.hcl.limits import MAX_NESTING, MAX_SOURCE_BYTES
from mergeops.core.errors import InputError

Scalar = str | int | float | bool | None
Span = tuple[int, int]
"""The first byte, and the one after the last."""


class ParseError(InputError):
    def __init__(self, line: int) -> None:
        super().__init__(f"Syntax error on line {line}.")


@dataclass(frozen=True, slots=True)
class Expression:
    line: int


@dataclass(frozen=True, slots=True)
class Literal(Expression):
    value: Scalar
    span: Span = (0, 0)


@dataclass(frozen=True, slots=True)
class Name(Literal):
    """A key that follows a dot."""


@dataclass(frozen=True, slots=True)
class Template(Expression):
    parts: tuple[Expression, ...]
    """Its text is one literal for each line."""
    span: Span = (0, 0)


@dataclass(frozen=True, slots=True)
class Reference(Expression):
    name: str
    steps: tuple[Expression, ...] = ()
    """The keys that follow the name, after dots or in brackets."""


@dataclass(frozen=True, slots=True)
class Index(Expression):
    collection: Expression
    key: Expression


@dataclass(frozen=True, slots=True)
class Call(Expression):
    name: str
    arguments: tuple[Expression, ...]
    expands_last: bool = False


@dataclass(frozen=True, slots=True)
class Conditional(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@dataclass(frozen=True, slots=True)
class Tuple(Expression):
    items: tuple[Expression, ...]
    offset: int = 0
    """In JSON, the byte that opens it."""


@dataclass(frozen=True, slots=True)
class Object(Expression):
    items: tuple[tuple[Expression, Expression], ...]
    offset: int = 0
    """In JSON, the byte that opens it."""


@dataclass(frozen=True, slots=True)
class For(Expression):
    names: tuple[str, ...]
    """The name of the member, after that of its key if it has one."""
    collection: Expression
    value: Expression
    key: Expression | None = None
    condition: Expression | None = None
    groups: bool = False


@dataclass(frozen=True, slots=True)
class Attribute:
    line: int
    expression: Expression
    path: str | None = None
    """The override file that sets it, if one does."""


@dataclass(frozen=True, slots=True)
class Block:
    """A file is a block with no type."""

    line: int
    type: str
    labels: tuple[str, ...]
    attributes: dict[str, Attribute]
    blocks: tuple["Block", ...]
    path: str | None = None
    """The override file that sets it, if one does."""

    def expression(self, name: str) -> Expression | None:
        return self.attributes[name].expression if name in self.attributes else None

    def literal(self, name: str) -> Scalar:
        expression = self.expression(name)
        return expression.value if isinstance(expression, Literal) else None

    def nested(self, type: str) -> list["Block"]:
        return [block for block in self.blocks if block.type == type]


def number(text: str | bytes) -> int | float:
    value = float(text)
    return int(text) if text.isdigit() and value < 1e30 else int(value) if value.is_integer() else value


class LimitError(InputError):
    """One block is too much to evaluate."""


def check_source(content: bytes) -> None:
    if len(content) > MAX_SOURCE_BYTES:
        raise LimitError(f"the file is larger than {MAX_SOURCE_BYTES // 1_000_000} MB")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise LimitError(f"nesting is deeper than {MAX_NESTING} levels")
