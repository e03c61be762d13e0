"""Finds traces, and says where one's time went."""

from pydantic import Field

from mergeops.contracts.output import table
from mergeops.core.errors import InputError
from mergeops.integrations.prometheus.tools.windowed import WindowedTool
from mergeops.integrations.tempo.client import Tempo
from mergeops.integrations.tempo.text import TraceText, moment, pairs, spell_time
from mergeops.integrations.tempo.tools.base import NO_SPANS, Reading, TempoTool
from mergeops.secrets.redactor import Redactor

MAX_TRACES = 50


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
