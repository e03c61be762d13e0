"""Parses PromQL, bounds how far back it looks, confines it to namespaces, and compares two queries."""

import re
from collections.abc import Iterator, Mapping
from datetime import timedelta

import promql_parser as ast

from mergeops.core.errors import InputError
from mergeops.core.query_tokens import Namespaces as Namespaces
from mergeops.core.query_tokens import one_of, quoted
from mergeops.integrations.prometheus.promql_counters import metric_of
from mergeops.integrations.prometheus.promql_text import Confinement, children, matchers_of, spell, spell_label

MAX_CHARS = 4000
MAX_DEPTH = 100
MAX_LOOKBACK = timedelta(days=31)
MAX_SUBQUERY_POINTS = 11_000
# What Prometheus uses for a subquery with no step, unless it is configured otherwise.
USUAL_STEP = timedelta(minutes=1)
NAMESPACE = "namespace"
TOKENS = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|#.*|`([^`]*)`""")
# A newer Prometheus has more functions, Go reads more regular expressions, and `offset 0s` is allowed there.
BEYOND_THE_PARSER = re.compile(r"unknown function|illegal regex for .*\\Q|must be greater than 0")


class UnsupportedError(InputError):
    """It may be valid, but is beyond what is parsed here."""


def parse(text: str) -> ast.Expr:
    if len(text) > MAX_CHARS:
        raise UnsupportedError(f"A PromQL expression may have at most {MAX_CHARS:,} characters.")
    try:
        expression = ast.parse(TOKENS.sub(_without_backticks, text))
        is_too_deep = _depth(expression) > MAX_DEPTH
    except RecursionError:
        is_too_deep = True
    except (ValueError, OverflowError) as error:
        failure = UnsupportedError if BEYOND_THE_PARSER.search(str(error)) else InputError
        raise failure(f"This cannot be read as PromQL: {error}.") from None
    if is_too_deep:
        raise UnsupportedError(f"A PromQL expression may nest at most {MAX_DEPTH} deep.")
    return expression


def duration(text: str) -> timedelta:
    try:
        return ast.parse_duration(text)
    except (ValueError, OverflowError):
        raise InputError(f"{text!r} is not a duration such as 30s, 15m, 2h or 7d.") from None


def nodes(expression: ast.Expr) -> Iterator[ast.Expr]:
    yield expression
    for child in children(expression):
        yield from nodes(child)


def selectors(expression: ast.Expr) -> list[ast.VectorSelector]:
    return [each for each in nodes(expression) if isinstance(each, ast.VectorSelector)]


def confine(expression: ast.Expr, namespaces: Namespaces) -> str:
    """The text to send. Every selector in it matches only series whose `namespace` label is one of these."""
    if namespaces is None:
        return spell(expression)
    if not namespaces:
        raise InputError("No namespace is in this repository's scope, so no series is.")
    for node in nodes(expression):
        if isinstance(node, ast.Call) and node.func.name == "info":
            raise InputError("info() reads series that it does not name, so it cannot be kept to this scope.")
        if outside := [each for each in namespaces_named(node) if each not in namespaces]:
            raise InputError(f"The namespace {outside[0] or '(none)'} is outside this repository's scope.")
    return spell(expression, Confinement(NAMESPACE, one_of(namespaces)))


def with_labels(text: str, labels: Mapping[str, str]) -> str:
    """The same query, in which every selector also asks for these labels."""
    for name, value in labels.items():
        text = spell(ast.parse(text), Confinement(spell_label(name), one_of([value])))
    return text


def namespaces_named(node: ast.Expr) -> list[str]:
    matchers = matchers_of(node) if isinstance(node, ast.VectorSelector) else []
    return [each.value for each in matchers if each.name == NAMESPACE and each.op == ast.MatchOp.Equal]


def require_bounded(expression: ast.Expr, window: timedelta = timedelta(), ago: timedelta = timedelta()) -> None:
    """It is evaluated over a `window` that ended `ago`. Ranges, subqueries and offsets add to both."""
    if isinstance(expression, ast.VectorSelector | ast.SubqueryExpr):
        offset = expression.offset or timedelta()
        if offset < timedelta() or (expression.at and expression.at.type == ast.AtModifierType.At):
            raise InputError("A query may use neither a negative offset nor `@` with a time. Use a positive offset.")
        ago += offset
    if isinstance(expression, ast.MatrixSelector | ast.SubqueryExpr):
        window += expression.range or timedelta()
    if window + ago > MAX_LOOKBACK:
        raise InputError(f"With its ranges and offsets, a query may look back at most {MAX_LOOKBACK.days} days.")
    if isinstance(expression, ast.SubqueryExpr) and window / (expression.step or USUAL_STEP) > MAX_SUBQUERY_POINTS:
        raise InputError(f"A subquery may take at most {MAX_SUBQUERY_POINTS:,} steps. Give it a longer step.")
    for child in children(expression):
        require_bounded(child, window, ago)


def require_numbers(expression: ast.Expr) -> None:
    """It must give one number for each series."""
    while isinstance(expression, ast.ParenExpr):
        expression = expression.expr
    if isinstance(expression, ast.MatrixSelector | ast.SubqueryExpr | ast.StringLiteral):
        raise InputError("The query must give one number per series. Put a range in a function such as avg_over_time.")


def _without_backticks(token: re.Match[str]) -> str:
    """The parser reads escapes between backticks, where Prometheus reads none."""
    return token[0] if token[1] is None else quoted(token[1])


def _depth(expression: ast.Expr) -> int:
    return 1 + max(map(_depth, children(expression)), default=0)


def is_same_query(one: ast.Expr, other: ast.Expr, namespace: str) -> bool:
    """The operator may have added a matcher for the rule's own namespace."""
    first, second = ([_shape(node, namespace) for node in nodes(each)] for each in (one, other))
    return first == second


def _shape(node: ast.Expr, namespace: str) -> object:
    match node:
        case ast.VectorSelector():
            matchers = {(each.name, str(each.op), each.value) for each in matchers_of(node)}
            equal = str(ast.MatchOp.Equal)
            implied = {(NAMESPACE, equal, namespace), ("__name__", equal, metric_of(node))}
            return metric_of(node), matchers - implied, node.offset
        case ast.MatrixSelector():
            return node.range
        case ast.SubqueryExpr():
            return node.range, node.step, node.offset
        case ast.NumberLiteral() | ast.StringLiteral():
            return repr(node.val)
        case ast.Call():
            return node.func.name, len(node.args)
        case ast.AggregateExpr():
            labels = set(node.modifier.labels) if node.modifier else set()
            return str(node.op), labels, bool(node.modifier and node.modifier.type == ast.AggModifierType.Without)
        case ast.BinaryExpr():
            matching = node.modifier and node.modifier.matching
            return (
                str(node.op),
                set(matching.labels if matching else ()),
                bool(node.modifier and node.modifier.return_bool),
            )
    return type(node)
