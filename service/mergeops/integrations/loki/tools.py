"""The Loki tools: run LogQL, find a trace's lines, and list the labels, patterns and fields that there are to query."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from pydantic import Field

from mergeops.apps.pod_secrets import guarding_pods
from mergeops.contracts.output import Output, table
from mergeops.contracts.workspace import Workspace
from mergeops.core.evidence import EvidenceType
from mergeops.integrations.loki import logql
from mergeops.integrations.loki.client import MAX_LINE_CHARS, LogLine, Loki, log_text
from mergeops.integrations.prometheus.series import chart, ranked, summary
from mergeops.integrations.prometheus.tools.base import WindowedTool, caveats
from mergeops.integrations.tempo.spans import trace_id
from mergeops.integrations.tempo.text import value_of
from mergeops.secrets.redactor import Redactor

USUAL_LINES = 50
MAX_LINES = 200
MAX_SERIES = 20
NO_MATCH = "Nothing matched. Check the names with list_log_labels before you conclude that nothing was logged."

EXAMPLES = 8
MAX_PATTERNS = 30
NO_PATTERNS = "Loki has no patterns for these streams. It may not be collecting any: count lines with query_logs."


class LogReading(NamedTuple):
    subject: str
    text: str
    type: EvidenceType = "output"
    diagram: str | None = None
    lines: Sequence[LogLine] = ()
    """Log lines, which are shown before the text."""


class LokiTool(WindowedTool):
    narrow_hint = "Add matchers or filters, or ask for a shorter time."

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return any(each.loki for each in workspace.live.clusters.values())

    def run(self, workspace: Workspace, output: Output) -> None:
        loki = Loki.of(workspace.live, self.cluster)
        redactor = workspace.main.redactor
        found = self.read(loki, redactor)
        if found.lines:
            redactor = guarding_pods(redactor, workspace.live.reader(self.cluster), loki.pods_of(found.lines))
            found = found._replace(text=log_text(found.lines, redactor) + found.text)
        source = f"{workspace.live.name(self.cluster)}: Loki, {' '.join(found.subject.split())} {self.period}"
        # Last, because it is the end of a long log that is kept.
        text = "\n".join([found.text, *caveats("Loki", loki.warnings, loki.namespaces)])
        output.evidence(found.type, source, text, found.diagram)

    @abstractmethod
    def read(self, loki: Loki, redactor: Redactor) -> LogReading: ...


class QueryLogs(LokiTool):
    """Runs LogQL. A log query gives its newest lines. A metric query gives each series, summarised and charted."""

    name = "query_logs"
    query: str
    limit: int = Field(USUAL_LINES, ge=1, le=MAX_LINES)

    def read(self, loki: Loki, redactor: Redactor) -> LogReading:
        window = self.window
        if logql.gives_lines(self.query):
            return _log(self.query, loki.lines(self.query, window, self.limit), self.limit)
        if not (found := ranked(loki.series(self.query, window))):
            return LogReading(self.query, NO_MATCH, "metric")
        for each in found:
            each.metric = {key: value_of(key, value, redactor) for key, value in each.metric.items()}
        rows = (summary(each, window.start, window.end, window.step) for each in found)
        diagram, legend = chart(self.query, found, window.step)
        text = table(("SERIES", "FIRST", "LAST", "MIN", "MAX", "CHANGE"), rows, MAX_SERIES)
        return LogReading(self.query, f"{text}\n{legend}".strip(), "metric", diagram)


class GetTraceLogs(LokiTool):
    """The lines that carry a trace's id, in their text or as structured metadata, from every service."""

    name = "get_trace_logs"
    trace_id: str
    selector: str | None = None
    """The streams to search. By default all, which is slow."""

    def read(self, loki: Loki, redactor: Redactor) -> LogReading:
        id = trace_id(self.trace_id)
        lines = loki.lines_of_trace(id, self.selector, self.window, USUAL_LINES)
        return _log(f"logs of trace {id}", lines, USUAL_LINES)


def _log(subject: str, lines: Sequence[LogLine], limit: int) -> LogReading:
    more = f"\nThese are the newest {limit}; there may be more." if len(lines) == limit else ""
    return LogReading(subject, more if lines else NO_MATCH, "log", lines=lines)


class ListLogLabels(LokiTool):
    """The labels of log streams, with their commonest values. With `label`, all the values of that one."""

    name = "list_log_labels"
    selector: str | None = None
    label: str | None = None

    def read(self, loki: Loki, redactor: Redactor) -> LogReading:
        values = defaultdict[str, Counter[str]](Counter)
        for stream in sorted(loki.streams(self.selector, self.window), key=lambda each: sorted(each.items())):
            for label, value in stream.items():
                values[label][value] += 1
        streams = self.selector or "all streams"
        if self.label:
            counts = ((value_of(self.label, each, redactor), n) for each, n in values[self.label].most_common())
            return LogReading(f"values of {self.label} in {streams}", table(("VALUE", "STREAMS"), counts))
        rows = (
            (label, len(each), ", ".join(value_of(label, value, redactor) for value, _ in each.most_common(EXAMPLES)))
            for label, each in sorted(values.items())
        )
        return LogReading(f"labels of {streams}", table(("LABEL", "VALUES", "COMMONEST"), rows))


class ListLogPatterns(LokiTool):
    """The shapes of line that streams log most, with how often and since when."""

    name = "list_log_patterns"
    selector: str

    def read(self, loki: Loki, redactor: Redactor) -> LogReading:
        counted = [
            (sum(n for _, n in each.samples), times, each)
            for each in loki.patterns(self.selector, self.window)
            if (times := [datetime.fromtimestamp(at, UTC) for at, n in each.samples if n])
        ]
        rows = (
            (n, f"{min(at):%H:%M}", f"{max(at):%H:%M}", each.level, redactor.one_line(each.pattern, MAX_LINE_CHARS))
            for n, at, each in sorted(counted, key=lambda each: -each[0])
        )
        text = table(("LINES", "FIRST", "LAST", "LEVEL", "PATTERN"), rows, MAX_PATTERNS) if counted else NO_PATTERNS
        return LogReading(f"patterns of {self.selector}", text)


class ListLogFields(LokiTool):
    """The fields in streams' recent lines, and the parser that extracts each."""

    name = "list_log_fields"
    selector: str

    def read(self, loki: Loki, redactor: Redactor) -> LogReading:
        rows = (
            (each.label, each.type, each.cardinality, ", ".join(each.parsers or ["none needed"]))
            for each in sorted(loki.fields(self.selector, self.window), key=lambda each: each.label)
        )
        return LogReading(f"fields of {self.selector}", table(("FIELD", "TYPE", "VALUES", "PARSER"), rows))
