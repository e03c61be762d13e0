"""Reads log lines, and numbers made from them."""

from collections.abc import Sequence

from pydantic import Field

from mergeops.contracts.output import table
from mergeops.integrations.loki import logql
from mergeops.integrations.loki.client import Line, Loki
from mergeops.integrations.loki.tools.base import LokiTool, Reading
from mergeops.integrations.prometheus.tools.series import chart, ranked, summary
from mergeops.integrations.tempo.spans import trace_id
from mergeops.integrations.tempo.text import value_of
from mergeops.secrets.redactor import Redactor

USUAL_LINES = 50
MAX_LINES = 200
MAX_SERIES = 20
NO_MATCH = "Nothing matched. Check the names with list_log_labels before you conclude that nothing was logged."


class QueryLogs(LokiTool):
    """Runs LogQL. A log query gives its newest lines. A metric query gives each series, summarised and charted."""

    name = "query_logs"
    query: str
    limit: int = Field(USUAL_LINES, ge=1, le=MAX_LINES)

    def read(self, loki: Loki, redactor: Redactor) -> Reading:
        window = self.window
        if logql.gives_lines(self.query):
            return _log(self.query, loki.lines(self.query, window, self.limit), self.limit)
        if not (found := ranked(loki.series(self.query, window))):
            return Reading(self.query, NO_MATCH, "metric")
        for each in found:
            each.metric = {key: value_of(key, value, redactor) for key, value in each.metric.items()}
        rows = (summary(each, window.start, window.end, window.step) for each in found)
        diagram, legend = chart(self.query, found, window.step)
        text = table(("SERIES", "FIRST", "LAST", "MIN", "MAX", "CHANGE"), rows, MAX_SERIES)
        return Reading(self.query, f"{text}\n{legend}".strip(), "metric", diagram)


class GetTraceLogs(LokiTool):
    """The lines that carry a trace's id, in their text or as structured metadata, from every service."""

    name = "get_trace_logs"
    trace_id: str
    selector: str | None = None
    """The streams to search. By default all, which is slow."""

    def read(self, loki: Loki, redactor: Redactor) -> Reading:
        id = trace_id(self.trace_id)
        lines = loki.lines_of_trace(id, self.selector, self.window, USUAL_LINES)
        return _log(f"logs of trace {id}", lines, USUAL_LINES)


def _log(subject: str, lines: Sequence[Line], limit: int) -> Reading:
    more = f"\nThese are the newest {limit}; there may be more." if len(lines) == limit else ""
    return Reading(subject, more if lines else NO_MATCH, "log", lines=lines)
