"""Sums up a time series in one row of a table, and charts the highest ones. Loki and Tempo use this too."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from math import inf, isfinite

from mergeops.core.diagrams import MAX_LINES, line_chart
from mergeops.integrations.prometheus.client import Series
from mergeops.integrations.prometheus.promql_text import spell_series

# A change of level is worth a mention if it is this share of the higher level, and of the series' whole span.
NOTABLE_SHARE = 0.2
Points = list[tuple[float, float]]


def number(value: float) -> str:
    return f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def ranked(found: Sequence[Series]) -> list[Series]:
    return sorted(found, key=lambda each: -max((value for _, value in _finite(each)), default=-inf))


def summary(series: Series, start: datetime, end: datetime, step: timedelta) -> tuple[str, ...]:
    if not (points := _finite(series)):
        return (spell_series(series.metric), "", "", "", "", "never a finite number")
    clock = "%H:%M:%S" if end - start < timedelta(days=1) else "%m-%d %H:%M"

    def when(seconds: float) -> str:
        return format(datetime.fromtimestamp(seconds, UTC), clock)

    def changes() -> Iterator[str]:
        half_step = step.total_seconds() / 2
        if points[0][0] > start.timestamp() + half_step:
            yield f"no data before {when(points[0][0])}"
        if at := _shift(values):
            before, after = sum(values[:at]) / at, sum(values[at:]) / (len(values) - at)
            verb = "rose" if after > before else "fell"
            yield f"{verb} at {when(points[at][0])}, from a mean of {number(before)} to {number(after)}"
        if missing := round((points[-1][0] - points[0][0]) / step.total_seconds()) + 1 - len(points):
            yield f"no data at {missing} of its steps"
        if points[-1][0] < end.timestamp() - half_step:
            yield f"no data after {when(points[-1][0])}"

    values = [value for _, value in points]
    extremes = [pick(points, key=lambda each: each[1]) for pick in (min, max)]
    is_flat = min(values) == max(values)
    return (
        spell_series(series.metric),
        number(values[0]),
        number(values[-1]),
        *(number(value) + ("" if is_flat else f" at {when(time)}") for time, value in extremes),
        "; ".join(changes()) or ("constant" if is_flat else "no lasting change"),
    )


def chart(title: str, found: Sequence[Series], step: timedelta) -> tuple[str | None, str]:
    """The diagram, and its legend. Mermaid cannot draw a gap, and a made-up value would mislead, so the chart covers
    the first series' longest unbroken stretch, and holds the series that have a value all through it."""
    times = _longest_stretch([time for time, _ in _finite(found[0])], step.total_seconds())
    whole = {row: dict(_finite(each)) for row, each in enumerate(found[:MAX_LINES], start=1)}
    lines = {row: [values[time] for time in times] for row, values in whole.items() if values.keys() >= set(times)}
    diagram = line_chart(title, [datetime.fromtimestamp(each, UTC) for each in times], list(lines.values()))
    return diagram, f"Charted: row {', '.join(map(str, lines))}." if diagram and len(found) > 1 else ""


def _finite(series: Series) -> Points:
    return [each for each in series.values if isfinite(each[1])]


def _shift(values: Sequence[float]) -> int | None:
    """Where two levels fit the values best, by least squares, if they differ enough."""
    count, sums = len(values), [0.0, *accumulate(values)]

    def levels(at: int) -> tuple[float, float]:
        return sums[at] / at, (sums[-1] - sums[at]) / (count - at)

    def gap(at: int) -> float:
        before, after = levels(at)
        return abs(after - before)

    at = max(range(1, count), key=lambda at: gap(at) * (at * (count - at)) ** 0.5, default=None)
    if at is None:
        return None
    return at if gap(at) > NOTABLE_SHARE * max(*map(abs, levels(at)), max(values) - min(values)) else None


def _longest_stretch(times: Sequence[float], step: float) -> list[float]:
    stretches: list[list[float]] = []
    for time in times:
        if not stretches or time - stretches[-1][-1] > 1.5 * step:
            stretches.append([])
        stretches[-1].append(time)
    return max(stretches, key=len, default=[])
