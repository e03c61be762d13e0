"""Finds counters whose raw value a query uses. That value only says how long ago a process started."""

from collections.abc import Iterator, Mapping

import promql_parser as ast

from mergeops.integrations.prometheus.promql_text import children, matchers_of, spell_selector

OF_A_COUNTER = frozenset({"rate", "irate", "increase", "resets", "changes"})
BLIND_TO_VALUES = frozenset(
    {"absent", "absent_over_time", "present_over_time", "count_over_time", "timestamp", "count", "group"}
)
KEEP_VALUES = frozenset({"label_replace", "label_join"})
# The series that count up, by the ending that each adds to its metric's name. A native histogram adds none.
COUNTING_SERIES = {
    "counter": ("", "_total"),
    "histogram": ("", "_bucket", "_sum", "_count"),
    "summary": ("_sum", "_count"),
}
ENDINGS = ("_total", "_bucket", "_sum", "_count")


def raw_selectors(node: ast.Expr, is_rated: bool = False) -> Iterator[ast.VectorSelector]:
    """Those whose values reach the result as they are. A sum hides resets, so a rate around one does not count."""
    if isinstance(node, ast.VectorSelector) and not is_rated:
        yield node
    inner = children(node)
    match node:
        case ast.Call(func=ast.Function(name=name)):
            inner = [] if name in BLIND_TO_VALUES else inner
            is_rated = name in OF_A_COUNTER or (is_rated and name in KEEP_VALUES)
        case ast.AggregateExpr():
            inner, is_rated = [] if str(node.op) in BLIND_TO_VALUES else inner, False
        case ast.BinaryExpr():
            inner, is_rated = inner[:1] if str(node.op) in ("and", "unless") else inner, False
    for child in inner:
        yield from raw_selectors(child, is_rated)


def metric_of(selector: ast.VectorSelector) -> str | None:
    """None if it may match several."""
    named = (each.value for each in matchers_of(selector) if each.name == "__name__" and each.op == ast.MatchOp.Equal)
    return selector.name or next(named, None)


def family_of(series: str, types: Mapping[str, object]) -> str:
    """The name under which Prometheus keeps the metadata of a series."""
    names = (series, *(series.removesuffix(each) for each in ENDINGS))
    return next((each for each in names if each in types), series)


def is_counter(series: str, types: Mapping[str, str]) -> bool:
    """The name decides only where the type is unknown. A name with a colon is a recording rule's, which has none."""
    family = family_of(series, types)
    kind = types.get(family, "unknown")
    if kind == "unknown" or (kind == "gauge" and family != series):
        return series.endswith(ENDINGS) and ":" not in series
    return series.removeprefix(family) in COUNTING_SERIES.get(kind, ())


def advice(series: str, selector: ast.VectorSelector) -> str:
    text = spell_selector(selector)
    return (
        f"{series} is a counter, so its raw value means little. Use rate({text}[5m]) for a rate per second, or "
        f"increase({text}[1h]) for a count, and aggregate afterwards."
    )


def advice_by_name(expression: ast.Expr) -> list[str]:
    """For each raw counter, where no Prometheus can be asked for the types."""
    raw = ((metric_of(each), each) for each in raw_selectors(expression))
    return [advice(series, selector) for series, selector in raw if series and is_counter(series, {})]
