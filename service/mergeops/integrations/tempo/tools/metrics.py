"""Rate, errors and duration, worked out by Tempo from the spans themselves."""

from collections import defaultdict

from pydantic import Field

from mergeops.contracts.output import table
from mergeops.integrations.prometheus.tools.series import chart, number, ranked, summary
from mergeops.integrations.prometheus.tools.windowed import WindowedTool
from mergeops.integrations.tempo.client import Tempo
from mergeops.integrations.tempo.text import spell_time, value_of
from mergeops.integrations.tempo.tools.base import NO_SPANS, Reading, TempoTool
from mergeops.integrations.tempo.traceql import SERVICE
from mergeops.secrets.redactor import Redactor

MAX_GROUPS = 20
QUANTILES = ("0.5", "0.95", "0.99")
ROUGH = "Counts are of the spans that were sampled. Percentiles are estimates, within a factor of two."


class GetTraceMetrics(TempoTool, WindowedTool):
    """Rate, errors and duration of spans, by group, with a chart of the 95th percentile."""

    name = "get_trace_metrics"
    spans: str = "{ kind = server }"
    """A TraceQL span set."""
    by: str = Field(SERVICE, pattern=r"^[A-Za-z.][A-Za-z0-9_.:]*$")

    def read(self, tempo: Tempo, redactor: Redactor) -> Reading:
        window, subject = self.window, f"rate, errors and duration of {self.spans} by {self.by} {self.period}"

        def group(labels: dict[str, str]) -> str:
            """Tempo has its own spelling of the attribute, so it is the label that is not the quantile."""
            return next((value for key, value in labels.items() if key != "p"), "")

        def measured(spans: str, function: str) -> str:
            # The line break ends any comment.
            return f"{spans}\n| {function} by ({self.by})"

        counts, errors = (
            {group(each.labels): each.value for each in tempo.totals(measured(spans, "count_over_time()"), window)}
            for spans in (self.spans, f"{self.spans}\n| {{ status = error }}")
        )
        if not any(counts.values()):
            return Reading(subject, NO_SPANS, type="metric")
        times = defaultdict[str, dict[str, str]](dict)
        for each in tempo.totals(measured(self.spans, f"quantile_over_time(duration, {', '.join(QUANTILES)})"), window):
            times[group(each.labels)][each.labels.get("p", "")] = spell_time(each.value * 1e9)
        slowest = ranked(tempo.series(measured(self.spans, "quantile_over_time(duration, 0.95)"), window))
        for series in slowest:
            # Tempo gives 0 for a step with no spans, which would read as a quick one.
            series.values = [(at, value) for at, value in series.values if value]
        changes = {group(each.metric): summary(each, window.start, window.end, window.step)[-1] for each in slowest}
        rows = (
            (
                value_of(self.by, name, redactor),
                number(counts[name]),
                number(counts[name] / window.seconds),
                f"{errors.get(name, 0) / counts[name]:.1%}",
                *map(times[name].get, QUANTILES),
                changes.get(name),
            )
            for name in dict.fromkeys([*changes, *counts])
            if counts.get(name)
        )
        diagram, legend = chart("95th percentile in seconds", slowest, window.step) if slowest else (None, "")
        header = (self.by, "SPANS", "PER SECOND", "ERRORS", "P50", "P95", "P99", "P95 OVER TIME")
        return Reading(subject, f"{table(header, rows, MAX_GROUPS)}\n{ROUGH} {legend}", diagram, "metric")
