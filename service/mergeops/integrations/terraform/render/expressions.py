"""Evaluates expressions as far as their inputs are known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from mergeops.apps.hcl import syntax
from mergeops.apps.hcl.syntax import LimitError
from mergeops.core.resources import SourceLine
from mergeops.integrations.terraform.render import functions
from mergeops.integrations.terraform.render.limits import MAX_REFERENCE_DEPTH, Budget
from mergeops.integrations.terraform.render.merging import certain_member
from mergeops.integrations.terraform.render.text import joined
from mergeops.integrations.terraform.render.values import (
    Value,
    describe,
    exported,
    keyed_members,
    known_text,
    make,
    number_of,
    text_of,
    truth_of,
    unknown,
    with_known_parts,
)

# These pick one member, so a large argument costs them nothing.
PICKING_FUNCTIONS = ("lookup", "length", "try", "coalesce")
# These may catch an error in an argument, or not look at it.
FORGIVING_FUNCTIONS = ("try", "can", "&&", "||")


class Failure(NamedTuple):
    """An operation that could not be carried out, and whose error nothing catches."""

    operation: str
    """A function's name, `index`, or `for` if a loop gives one key twice."""
    operands: Sequence[Value]
    line: SourceLine
    scope: "EvaluationScope"
    reference: syntax.Reference | None = None
    """For an index, what is indexed, if it has a name."""


class Surroundings(Protocol):
    """What an expression can reach beyond itself."""

    budget: Budget
    failures: list[Failure]

    def resolve(self, name: str, keys: list[Value]) -> tuple[Value, list[Value]]:
        """What a reference such as `var.a.b` starts with, and the keys that are left to look up in it."""

    def call_on_files(self, call: syntax.Call, arguments: list[Value], caller: "EvaluationScope") -> Value | None:
        """None unless the function reads the repository."""


@dataclass(frozen=True)
class EvaluationScope:
    surroundings: Surroundings
    path: str
    names: Mapping[str, Value] = field(default_factory=dict)
    """Loop variables, `each` and `count`."""
    is_certain: bool = True
    """False where Terraform may never get to, or would catch an error."""

    @property
    def uncertain(self) -> "EvaluationScope":
        return replace(self, is_certain=False)

    def fail(self, operation: str, operands: Sequence[Value], line: int, of: syntax.Reference | None = None) -> None:
        if self.is_certain and not any(operand.has_failed for operand in operands):
            self.surroundings.failures.append(Failure(operation, operands, self.at(line), self, of))

    def binding(self, names: Mapping[str, Value]) -> "EvaluationScope":
        return replace(self, names={**self.names, **names})

    def in_file(self, path: str | None) -> "EvaluationScope":
        return replace(self, path=path) if path else self

    def at(self, line: int) -> SourceLine:
        return SourceLine(self.path, line)

    def attribute(self, attribute: syntax.Attribute) -> Value:
        scope = self.in_file(attribute.path)
        return scope.evaluate(attribute.expression).via(scope.at(attribute.line))

    def evaluate(self, expression: syntax.Expression) -> Value:
        budget = self.surroundings.budget
        budget.spend()
        budget.depth += 1
        try:
            if budget.depth > MAX_REFERENCE_DEPTH:
                raise LimitError(f"references are chained more than {MAX_REFERENCE_DEPTH} deep")
            return self._evaluate(expression, self.at(expression.line))
        finally:
            budget.depth -= 1

    def _evaluate(self, expression: syntax.Expression, here: SourceLine) -> Value:
        match expression:
            case syntax.Literal(_, data):
                return make(data, here)
            case syntax.Reference():
                return self._reference(expression).via(here)
            case syntax.Template(_, parts):
                return joined(self._paid([self.evaluate(part) for part in parts])).via(here)
            case syntax.Index(_, collection, key):
                return self._index(self.evaluate(collection), self.evaluate(key), key.line)
            case syntax.Call():
                return self._call(expression).via(here)
            case syntax.Conditional():
                return self._conditional(expression)
            case syntax.Tuple(_, items):
                return make([self.evaluate(item) for item in items], here)
            case syntax.Object(_, pairs):
                return self._object([(self.evaluate(key), self.evaluate(item)) for key, item in pairs]).via(here)
        assert isinstance(expression, syntax.For)
        return self._for(expression).via(here)

    def _paid(self, values: list[Value]) -> list[Value]:
        """For values that are about to be walked in full."""
        self.surroundings.budget.spend(sum(value.size for value in values))
        return values

    def _unknown(self, pattern: str, *inputs: Value, has_failed: bool = False) -> Value:
        return unknown(pattern.format(*map(describe, self._paid(list(inputs)))), *inputs, has_failed=has_failed)

    def _reference(self, reference: syntax.Reference) -> Value:
        keys = [self.evaluate(step) for step in reference.steps]
        if reference.name in self.names:
            value = self.names[reference.name]
        else:
            value, keys = self.surroundings.resolve(reference.name, keys)
        for position, key in enumerate(keys, len(reference.steps) - len(keys)):
            value = self._index(value, key, reference.line, reference, position)
        return value

    def _index(
        self, collection: Value, key: Value, line: int, reference: syntax.Reference | None = None, position: int = 0
    ) -> Value:
        """`position` says which step of the reference the key is."""
        if collection.layers and not collection.has_failed and (certain := certain_member(collection, key.data)):
            return certain.via(key)
        if collection.is_opaque or key.is_opaque:
            has_failed = key.has_failed or (collection.is_opaque and collection.has_failed)
            if type(key.data) is str and key.data.isidentifier():
                return self._unknown(f"{{}}.{key.data}", collection, has_failed=has_failed).via(key)
            return self._unknown("{}[{}]", collection, key, has_failed=has_failed)
        try:
            name = text_of(key.data) if isinstance(collection.data, dict) else int(number_of(key.data))
            member: Value = collection.data[name]
            return member.via(collection.trace, key)
        except functions.BAD_ARGUMENTS:
            indexed = reference and replace(reference, steps=reference.steps[:position])
            self.fail("index", (collection, key), line, indexed)
            return self._unknown("missing({})", key, has_failed=True).via(collection.trace)

    def _call(self, call: syntax.Call) -> Value:
        scope = self.uncertain if call.name in FORGIVING_FUNCTIONS else self
        arguments = [scope.evaluate(argument) for argument in call.arguments]
        if call.expands_last:
            last = arguments.pop()
            if not isinstance(last.data, list):
                return self._unknown(f"{call.name}({{}}, {{}}...)", make(arguments), last)
            arguments += [member.via(last.trace) for member in last.data]
        read = self.surroundings.call_on_files(call, arguments, self)
        result = read or functions.call(call.name, arguments)
        if result.has_failed and not read:
            self.fail(call.name, arguments, call.line)
        if call.name not in PICKING_FUNCTIONS or result.is_opaque:
            self._paid([*arguments, result])
        return result

    def _conditional(self, conditional: syntax.Conditional) -> Value:
        condition = self.evaluate(conditional.condition)
        truth = truth_of(condition.data)
        if truth is not None:
            return self.evaluate(conditional.then if truth else conditional.otherwise).via(condition)
        then, otherwise = map(self.uncertain.evaluate, (conditional.then, conditional.otherwise))
        either = self._unknown("({} ? {} : {})", condition, then, otherwise, has_failed=condition.has_failed)
        return either._replace(branches=(then, otherwise))

    def _object(self, pairs: list[tuple[Value, Value]], groups: bool = False) -> Value:
        if not all(isinstance(key.data, str | int | float) for key, _ in pairs):
            entries = sorted(self._paid([make(list(pair)) for pair in pairs]), key=describe)
            whole = self._unknown("group({})" if groups else "object({})", make(entries))
            return (
                whole if groups else with_known_parts(whole, {known_text(key): exported(item) for key, item in pairs})
            )
        grouped: dict[str, list[Value]] = {}
        for key, member in pairs:
            grouped.setdefault(describe(key) if key.is_sensitive else text_of(key.data), []).append(member.via(key))
        return make({key: make(members) if groups else members[-1] for key, members in grouped.items()})

    def _for(self, loop: syntax.For) -> Value:
        collection = self.evaluate(loop.collection)
        if not isinstance(collection.data, list | dict):
            # Named by depth, so that renaming a loop variable changes nothing.
            key, item = unknown(f"key{len(self.names) or ''}"), unknown(f"item{len(self.names) or ''}")
            body = self.uncertain._iteration(loop, key, item)
            if not body:
                return make({} if loop.key else [])
            pattern = "[for {} in {}: " + ("{} => " if loop.key else "") + "{}" + (" if {}]" if loop.condition else "]")
            has_failed = collection.has_failed or not collection.is_opaque
            return self._unknown(pattern, item, collection, *body, has_failed=has_failed)
        rows = [row for key, item in keyed_members(collection) if (row := self._iteration(loop, key, item))]
        if loop.condition:
            if any(truth_of(row[-1].data) is None for row in rows):
                return self._unknown("filter({})", make([make(row) for row in rows]))
            rows = [[*row[:-2], row[-2].via(row[-1])] for row in rows]
        if loop.key:
            if not loop.groups and (repeated := _repeated_keys([key for key, _ in rows])):
                self.fail("for", (*repeated, collection), loop.line)
            return self._object([(key, member) for key, member in rows], loop.groups).via(collection.trace)
        return make([member for (member,) in rows], collection.trace)

    def _iteration(self, loop: syntax.For, key: Value, item: Value) -> list[Value]:
        """The key, the value and the condition, as far as the loop has them. Nothing if the condition is false."""
        scope = self.binding(dict(zip(reversed(loop.names), (item, key), strict=False)))
        conditions = [scope.evaluate(loop.condition)] if loop.condition else []
        if conditions and truth_of(conditions[0].data) is False:
            return []
        if conditions and truth_of(conditions[0].data) is None:
            scope = scope.uncertain
        return [*([scope.evaluate(loop.key)] if loop.key else []), scope.evaluate(loop.value), *conditions]


def _repeated_keys(keys: list[Value]) -> list[Value]:
    """The first two that are the same."""
    seen: dict[str, Value] = {}
    for key in (each for each in keys if isinstance(each.data, str)):
        if key.data in seen:
            return [key, seen[key.data]]
        seen[key.data] = key
    return []
