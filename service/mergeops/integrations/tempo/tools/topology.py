"""Which service calls which. It is read from traces, so it needs no metrics-generator and keeps to the scope."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from mergeops.contracts.output import table
from mergeops.core.diagrams import flowchart
from mergeops.integrations.prometheus.tools.windowed import WindowedTool
from mergeops.integrations.tempo.client import Tempo
from mergeops.integrations.tempo.spans import Span, Trace
from mergeops.integrations.tempo.text import one_line, spell_time
from mergeops.integrations.tempo.tools.base import NO_SPANS, Reading, TempoTool
from mergeops.secrets.redactor import Redactor

SAMPLE = 20
PEER_ATTRIBUTES = ("peer.service", "db.system.name", "db.system", "messaging.system", "server.address")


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
            calls[one_line(caller, redactor), one_line(callee, redactor)].append(span)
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
