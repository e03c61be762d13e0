"""Runs PromQL, now or over a range."""

from datetime import UTC, datetime, timedelta
from math import ceil, isnan

from mergeops.contracts.output import table
from mergeops.core.errors import InputError
from mergeops.integrations.prometheus.promql import duration, parse, require_bounded
from mergeops.integrations.prometheus.promql_text import spell_duration, spell_series
from mergeops.integrations.prometheus.scoped import ScopedMetrics
from mergeops.integrations.prometheus.series import chart, number, ranked, summary
from mergeops.integrations.prometheus.tools.base import PrometheusTool, Reading

MAX_SAMPLES = 50
MAX_SERIES = 20
USUAL_POINTS = 60
NO_DATA = "No series matched. That is not a zero: check the names with list_metrics and list_metric_labels."


class QueryMetrics(PrometheusTool):
    """Runs PromQL. With `last`, each series is summarised over that time, and charted. A counter must be inside
    rate() or increase()."""

    name = "query_metrics"
    reads_history = True
    query: str
    last: str | None = None
    """Such as 1h. By default, only the present value."""
    ago: str | None = None
    """Ends this long before now."""
    step: str | None = None

    def read(self, metrics: ScopedMetrics) -> Reading:
        window, ago = (duration(each) if each else timedelta() for each in (self.last, self.ago))
        require_bounded(parse(self.query), window, ago)
        subject = " ".join(self.query.split()) + (f" over {self.last}" if self.last else "")
        subject += f", {self.ago} ago" if self.ago else ""
        if self.last:
            return Reading(subject, *self._over_time(metrics, window, ago))
        samples = sorted(metrics.query(self.query, ago), key=lambda each: (isnan(each.number), -each.number))
        rows = ((spell_series(each.metric), number(each.number)) for each in samples)
        return Reading(subject, table(("SERIES", "VALUE"), rows, MAX_SAMPLES) if samples else NO_DATA)

    def _over_time(self, metrics: ScopedMetrics, window: timedelta, ago: timedelta) -> tuple[str, str | None]:
        step = duration(self.step) if self.step else timedelta(seconds=ceil(window.total_seconds() / USUAL_POINTS))
        if step > window:
            raise InputError("The step is longer than the range.")
        end = datetime.now(UTC).replace(microsecond=0) - ago
        start = end - window // step * step
        found = ranked(metrics.query_range(self.query, start, end, step))
        if not found:
            return NO_DATA, None
        rows = (summary(each, start, end, step) for each in found)
        diagram, legend = chart(self.query, found, step)
        lines = [
            f"From {start:%Y-%m-%d %H:%M:%S} to {end:%Y-%m-%d %H:%M:%S} UTC, every {spell_duration(step)}.",
            table(("SERIES", "FIRST", "LAST", "MIN", "MAX", "CHANGE"), rows, MAX_SERIES),
            legend,
        ]
        return "\n".join(lines), diagram
