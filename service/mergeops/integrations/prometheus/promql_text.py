"""Writes parsed PromQL out again.

The parser's own printer escapes no strings or label names, and drops a subquery's colon. What it prints can therefore
parse as another query, with selectors that were never confined.
"""

import re
from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

import promql_parser as ast

from mergeops.core.errors import InputError
from mergeops.core.query_tokens import quoted

PLAIN_LABEL = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
UNITS = {"d": 86_400_000, "h": 3_600_000, "m": 60_000, "s": 1000, "ms": 1}
MATCH_OPS = ((ast.MatchOp.Equal, "="), (ast.MatchOp.NotEqual, "!="), (ast.MatchOp.Re, "=~"), (ast.MatchOp.NotRe, "!~"))


class Confinement(NamedTuple):
    """A matcher that every selector gets, beside its own."""

    label: str
    pattern: str


def children(node: ast.Expr) -> list[ast.Expr]:
    match node:
        case ast.AggregateExpr():
            return [node.expr] if node.param is None else [node.param, node.expr]
        case ast.BinaryExpr():
            return [node.lhs, node.rhs]
        case ast.Call():
            return node.args
        case ast.MatrixSelector():
            return [node.vector_selector]
        case ast.ParenExpr() | ast.UnaryExpr() | ast.SubqueryExpr():
            return [node.expr]
    return []


def matchers_of(selector: ast.VectorSelector) -> list[ast.Matcher]:
    if selector.matchers.or_matchers:
        raise InputError("Prometheus takes no `or` between a selector's braces. Put it between two selectors.")
    return selector.matchers.matchers


def spell(node: ast.Expr, within: Confinement | None = None) -> str:
    match node:
        case ast.VectorSelector():
            return spell_selector(node, within) + _shift(node)
        case ast.MatrixSelector():
            inner = node.vector_selector
            return f"{spell_selector(inner, within)}[{spell_duration(node.range)}]{_shift(inner)}"
        case ast.NumberLiteral():
            return repr(node.val).removesuffix(".0")
        case ast.StringLiteral():
            return quoted(node.val)
    parts = [spell(each, within) for each in children(node)]
    match node:
        case ast.ParenExpr():
            return f"({parts[0]})"
        case ast.UnaryExpr():
            return f"-{parts[0]}"
        case ast.Call():
            return f"{node.func.name}({', '.join(parts)})"
        case ast.AggregateExpr():
            return f"{node.op}{_grouping(node.modifier)}({', '.join(parts)})"
        case ast.BinaryExpr():
            return " ".join([parts[0], str(node.op), *_matching(node.modifier), parts[1]])
        case ast.SubqueryExpr():
            span, step = (spell_duration(each) if each else "" for each in (node.range, node.step))
            return f"{parts[0]}[{span}:{step}]{_shift(node)}"
    raise InputError(f"PromQL's {type(node).__name__} is not supported.")


def spell_duration(span: timedelta) -> str:
    milliseconds = span // timedelta(milliseconds=1)
    return next(f"{milliseconds // size}{unit}" for unit, size in UNITS.items() if milliseconds % size == 0)


def spell_series(labels: dict[str, str]) -> str:
    pairs = (f"{spell_label(name)}={quoted(value)}" for name, value in sorted(labels.items()) if name != "__name__")
    return f"{labels.get('__name__', '')}{{{', '.join(pairs)}}}"


def spell_selector(selector: ast.VectorSelector, within: Confinement | None = None) -> str:
    matchers = [
        spell_label(each.name) + next(sign for op, sign in MATCH_OPS if op == each.op) + quoted(each.value)
        for each in matchers_of(selector)
    ]
    if within:
        matchers.append(f"{within.label}=~{quoted(within.pattern)}")
    return (selector.name or "") + (f"{{{', '.join(matchers)}}}" if matchers else "")


def _shift(node: ast.VectorSelector | ast.SubqueryExpr) -> str:
    offset = f" offset {spell_duration(node.offset)}" if node.offset else ""
    if node.at is None:
        return offset
    edge = "start()" if node.at.type == ast.AtModifierType.Start else "end()"
    return f"{offset} @ {node.at.at.timestamp() if node.at.at else edge}"


def _grouping(modifier: ast.AggModifier | None) -> str:
    if modifier is None:
        return ""
    return f" {'by' if modifier.type == ast.AggModifierType.By else 'without'} {_labels(modifier.labels)} "


def _matching(modifier: ast.BinModifier | None) -> Iterable[str]:
    if modifier is None:
        return
    if modifier.return_bool:
        yield "bool"
    if matching := modifier.matching:
        yield f"{'on' if matching.type == ast.LabelModifierType.Include else 'ignoring'} {_labels(matching.labels)}"
    if modifier.card == ast.VectorMatchCardinality.ManyToOne:
        yield f"group_left {_labels(modifier.group_labels or [])}"
    if modifier.card == ast.VectorMatchCardinality.OneToMany:
        yield f"group_right {_labels(modifier.group_labels or [])}"
    for side, value in (("left", modifier.fill_values.lhs), ("right", modifier.fill_values.rhs)):
        if value is not None:
            yield f"fill_{side} ({value})"


def _labels(names: Iterable[str]) -> str:
    return f"({', '.join(map(spell_label, names))})"


def spell_label(name: str) -> str:
    return name if PLAIN_LABEL.fullmatch(name) else quoted(name)
