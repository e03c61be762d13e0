"""Expands blocks: the instances of `count` and `for_each`, and bodies with their `dynamic` blocks."""

import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mergeops.apps.hcl import syntax
from mergeops.apps.hcl.syntax import LimitError
from mergeops.integrations.terraform.render.expressions import EvaluationScope
from mergeops.integrations.terraform.render.limits import MAX_INSTANCES
from mergeops.integrations.terraform.render.text import joined, with_document
from mergeops.integrations.terraform.render.values import (
    Arguments,
    Trace,
    Value,
    describe,
    keyed_members,
    make,
    text_of,
    unknown,
)

REPETITION = ("count", "for_each")
# These name things rather than compute values.
ADDRESS_ARGUMENTS = ("depends_on", "provider", "providers", "ignore_changes", "replace_triggered_by")


class Instance(NamedTuple):
    key: str | int | None
    suffix: str
    scope: EvaluationScope
    trace: Trace = ()
    """The lines that make it exist."""
    undecided: tuple[tuple[str, Value], ...] = ()
    """Its `count` or `for_each`, if that is unknown. It then stands for all instances that there may be."""


def instances(block: syntax.Block, scope: EvaluationScope) -> list[Instance]:
    if "count" in block.attributes:
        return _counted(scope.attribute(block.attributes["count"]), scope)
    if "for_each" in block.attributes:
        return _keyed(scope.attribute(block.attributes["for_each"]), scope)
    return [Instance(None, "", scope)]


def body(block: syntax.Block, scope: EvaluationScope, skipping: Collection[str] = ()) -> Arguments:
    arguments = Arguments()
    for name, attribute in block.attributes.items():
        if name in ADDRESS_ARGUMENTS:
            arguments[name] = _addresses(attribute.expression, scope.in_file(attribute.path))
        elif name not in skipping:
            arguments[name] = _with_structure(scope.attribute(attribute))
    nested: dict[str, list[Value]] = {}
    for child in block.blocks:
        scope.surroundings.budget.spend()
        inner = scope.in_file(child.path)
        if child.type == "dynamic" and child.labels and "for_each" in child.attributes:
            nested.setdefault(child.labels[0], []).extend(_dynamic(child, inner))
        else:
            labels = {"labels": make([make(label) for label in child.labels])} if child.labels else {}
            content = make(Arguments(body(child, inner) | labels), inner.at(child.line))
            nested.setdefault(child.type, []).append(content)
    arguments.update((name, make(blocks)) for name, blocks in nested.items() if blocks)
    return arguments


def address(expression: syntax.Expression | None) -> str | None:
    """The text of a plain reference, such as `module.db["a"].aws_db_instance.main`."""
    if not isinstance(expression, syntax.Reference):
        return None
    text = expression.name
    for step in expression.steps:
        if not isinstance(step, syntax.Literal):
            return None
        text += f".{step.value}" if isinstance(step, syntax.Name) else _suffix(step.value)
    return text


def _suffix(key: syntax.Scalar) -> str:
    return f"[{json.dumps(key, ensure_ascii=False)}]"


def _counted(count: Value, scope: EvaluationScope) -> list[Instance]:
    def instance(index: int, value: Value) -> Instance:
        return Instance(index, _suffix(index), scope.binding({"count": make({"index": value})}), (count,))

    if not isinstance(count.data, int | str) or not str(count.data).isdecimal():
        first = instance(0, unknown("count.index"))
        return [first._replace(scope=first.scope.uncertain, undecided=(("count", count),))]
    _check_instances(float(count.data))
    return [instance(index, make(index)) for index in range(int(float(count.data)))]


def _keyed(collection: Value, scope: EvaluationScope) -> list[Instance]:
    if isinstance(collection.data, list) and all(isinstance(item.data, str | int) for item in collection.data):
        pairs = [(member, member) for member in collection.data]
    elif isinstance(collection.data, dict):
        pairs = list(keyed_members(collection))
    else:
        each = scope.uncertain.binding({"each": unknown("each", collection)})
        return [Instance(None, "[*]", each, (collection,), (("for_each", collection),))]
    _check_instances(len(pairs))
    found = {}
    for key, member in pairs:
        name = describe(key) if key.is_sensitive else text_of(key.data)
        each = scope.binding({"each": make({"key": key, "value": member}, collection.trace)})
        found[name] = Instance(name, _suffix(name), each, (member.trace, collection.trace))
    return list(found.values())


def _dynamic(block: syntax.Block, scope: EvaluationScope) -> Iterator[Value]:
    collection = scope.attribute(block.attributes["for_each"])
    iterator, header = address(block.expression("iterator")) or block.labels[0], scope.at(block.line)
    for content in block.nested("content"):
        if not isinstance(collection.data, list | dict):
            arguments = body(content, scope.uncertain.binding({iterator: unknown("each", collection)}))
            yield make(Arguments(arguments | {"for_each": collection}), header, collection)
            continue
        _check_instances(len(collection.data))
        for key, member in keyed_members(collection):
            scope.surroundings.budget.spend()
            each = make({"key": key, "value": member}, collection.trace)
            yield make(body(content, scope.binding({iterator: each})), header, member.trace, collection.trace)


def _check_instances(count: float) -> None:
    if count > MAX_INSTANCES:
        raise LimitError(f"it has more than {MAX_INSTANCES:,} instances")


def _addresses(expression: syntax.Expression, scope: EvaluationScope) -> Value:
    here = scope.at(expression.line)
    if isinstance(expression, syntax.Tuple):
        return make(sorted((_addresses(item, scope) for item in expression.items), key=describe), here)
    if isinstance(expression, syntax.Object):
        pairs = ((_addresses(key, scope).data, _addresses(item, scope)) for key, item in expression.items)
        return make({key: item for key, item in pairs if isinstance(key, str)}, here)
    text = address(expression)
    return make(text, here) if text else scope.evaluate(expression)


def _with_structure(value: Value) -> Value:
    """JSON in an ordinary string reads the same as in a heredoc."""
    document = joined([value]).document if isinstance(value.data, str) and not value.document else None
    return with_document(value, document) if document else value
