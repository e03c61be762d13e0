"""The Tempo tools: find traces, explain one, measure spans, and draw which service calls which."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import ClassVar

from pydantic import Field

from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.diagrams import flowchart
from mergeops.core.errors import InputError
from mergeops.core.evidence import EvidenceType
from mergeops.core.window import spell_time
from mergeops.integrations.prometheus.series import chart, number, ranked, summary
from mergeops.integrations.prometheus.tools.base import Reading, WindowedTool, caveats
from mergeops.integrations.tempo.client import Tempo
from mergeops.integrations.tempo.spans import Span, Trace
from mergeops.integrations.tempo.text import TraceText, moment, pairs, value_of
from mergeops.integrations.tempo.traceql import SERVICE
from mergeops.secrets.redactor import Redactor

NO_SPANS = "No span matched. Traces may be sampled, so that does not show that no such request was made."

MAX_TRACES = 50

MAX_GROUPS = 20
QUANTILES = ("0.5", "0.95", "0.99")
ROUGH = "Counts are of the spans that were sampled. Percentiles are estimates, within a factor of two."

SAMPLE = 20
PEER_ATTRIBUTES = ("peer.service", "db.system.name", "db.system", "messaging.system", "server.address")


class TempoTool(ClusterTool):
    narrow_hint = "Add conditions, or ask for fewer traces."
    evidence_type: ClassVar[EvidenceType] = "trace"

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return any(each.tempo for each in workspace.live.clusters.values())

    def run(self, workspace: Workspace, output: Output) -> None:
        tempo = Tempo.of(workspace.live, self.cluster)
        found = self.read(tempo, workspace.main.redactor)
        source = f"{workspace.live.name(self.cluster)}: Tempo, {' '.join(found.subject.split())}"
        text = "\n".join([*caveats("Tempo", tempo.warnings, tempo.namespaces), found.text])
        output.evidence(self.evidence_type, source, text, found.diagram)

    @abstractmethod
    def read(self, tempo: Tempo, redactor: Redactor) -> Reading: ...


class SearchTraces(TempoTool, WindowedTool):
    """Runs a TraceQL search. Gives each trace's longest matching span, with the attributes that the query names."""

    name = "search_traces"
    query: str
    limit: int = Field(10, ge=1, le=MAX_TRACES)

    def read(self, tempo: Tempo, redactor: Redactor) -> Reading:
        found = tempo.search(self.query, self.window, self.limit)
        rows = (
            (
                id,
                moment(span.start_time_unix_nano),
                spell_time(span.duration_nanos),
                pairs(({"name": span.name} if span.name else {}) | span.attributes, redactor),
            )
            for id, span in found
        )
        text = table(("TRACE", "START", "DURATION", "SPAN"), rows) if found else NO_SPANS
        if len(found) == self.limit:
            text += f"\nTempo stopped at the first {self.limit} that it found, which need not be the slowest."
        return Reading(f"{self.query} {self.period}", text)


class GetTrace(TempoTool):
    """A trace's summary, its errors and its critical path, which is drawn."""

    name = "get_trace"
    trace_id: str

    def read(self, tempo: Tempo, redactor: Redactor) -> Reading:
        if not (trace := tempo.trace(self.trace_id)):
            raise InputError(f"Tempo has no trace {self.trace_id} with a span in this repository's scope.")
        described = TraceText(trace, redactor)
        return Reading(f"trace {trace.id}", described.text, described.diagram)


class GetTraceMetrics(TempoTool, WindowedTool):
    """Rate, errors and duration of spans, by group, with a chart of the 95th percentile."""

    name = "get_trace_metrics"
    evidence_type = "metric"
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
            return Reading(subject, NO_SPANS)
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
        return Reading(subject, f"{table(header, rows, MAX_GROUPS)}\n{ROUGH} {legend}", diagram)


class GetServiceTopology(TempoTool, WindowedTool):
    """Which service calls which, in a sample of traces. It is drawn."""

    name = "get_service_topology"
    spans: str = "{ kind = server }"
    """A TraceQL span set, which picks the traces."""

    def read(self, tempo: Tempo, redactor: Redactor) -> Reading:
        subject = f"topology around {self.spans} {self.period}"
        if not (traces := tempo.traces(self.spans, self.window, SAMPLE)):
            return Reading(subject, NO_SPANS)
        calls = defaultdict[tuple[str, str], list[Span]](list)
        for caller, callee, span in (call for each in traces for call in _calls(each)):
            calls[redactor.one_line(caller), redactor.one_line(callee)].append(span)
        rows = [
            (caller, callee, len(spans), _errors(spans), spell_time(median(each.duration for each in spans)))
            for (caller, callee), spans in sorted(calls.items(), key=lambda each: (-len(each[1]), each[0]))
        ]
        text = table(("FROM", "TO", "CALLS", "ERRORS", "MEDIAN"), rows)
        edges = [(caller, callee, f"{time}, errors {errors}") for caller, callee, _, errors, time in rows]
        return Reading(subject, f"Traces read: {len(traces)}. A rare call may be missing.\n{text}", flowchart(edges))


def _calls(trace: Trace) -> Iterator[tuple[str, str, Span]]:
    for span in trace.spans:
        if (parent := trace.parent(span)) and parent.service != span.service:
            yield parent.service, span.service, span
        # A database or an outside API sends no spans, and is known only from its caller's.
        peer = next(filter(None, map(span.attributes.get, PEER_ATTRIBUTES)), None)
        if peer and span.kind in ("client", "producer") and not trace.children(span):
            yield span.service, peer, span


def _errors(spans: list[Span]) -> str:
    return "unknown" if spans[0].is_hidden else str(sum(each.error is not None for each in spans))
