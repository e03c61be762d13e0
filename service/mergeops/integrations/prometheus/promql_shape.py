"""Whether two queries are one and the same, though Prometheus prints a rule in its own way."""

import promql_parser as ast

from mergeops.integrations.prometheus.promql import NAMESPACE, nodes
from mergeops.integrations.prometheus.promql_counters import metric_of
from mergeops.integrations.prometheus.promql_text import matchers_of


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
