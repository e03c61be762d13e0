"""Tempo as one repository may see it. Every query is confined before it is sent, and every span after it is read."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import Annotated, Any, NamedTuple, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter
from pydantic.alias_generators import to_camel

from mergeops.core.clusters import TempoEndpoint
from mergeops.core.errors import InputError
from mergeops.core.http_api import TIMEOUT_SECONDS, HttpApi, Parameters
from mergeops.core.query_tokens import Namespaces, quoted
from mergeops.core.window import Window
from mergeops.integrations.prometheus.client import Series
from mergeops.integrations.tempo import traceql
from mergeops.integrations.tempo.spans import Span, Trace, trace_id
from mergeops.integrations.tempo.text import TraceText
from mergeops.integrations.tempo.traceql import SERVICE
from mergeops.kube.live import Live
from mergeops.secrets.redactor import Redactor

SPANS_PER_TRACE = 10
READS_AT_ONCE = 4


def _plain(value: Any) -> str:
    inner = next(iter(value.values()), "") if isinstance(value, dict) else value
    if isinstance(inner, dict):
        return ", ".join(map(_plain, inner.get("values", ())))
    return str(inner).lower() if isinstance(inner, bool) else str(inner)


def _by_key(pairs: Any) -> Any:
    is_pairs = isinstance(pairs, list) and all(isinstance(each, dict) for each in pairs)
    return {each.get("key", ""): _plain(each.get("value", {})) for each in pairs} if is_pairs else pairs


Attributes = Annotated[dict[str, str], BeforeValidator(_by_key)]


class _Message(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class TempoResponse(_Message):
    metrics: dict[str, Any] | None = None
    status: str = ""
    message: str = ""


class FoundSpan(_Message):
    name: str = ""
    start_time_unix_nano: int = 0
    duration_nanos: int = 0
    attributes: Attributes = {}


class _SpanSet(_Message):
    spans: list[FoundSpan] = []


class _FoundTrace(_Message):
    id: str = Field(alias="traceID")
    span_sets: list[_SpanSet] = []


class SearchResponse(TempoResponse):
    traces: list[_FoundTrace] = []


class _Status(_Message):
    code: str = ""
    message: str = ""


class _Described(_Message):
    attributes: Attributes = {}


class StoredSpan(_Described):
    span_id: str
    parent_span_id: str = ""
    name: str = ""
    kind: str = ""
    start_time_unix_nano: int = 0
    end_time_unix_nano: int = 0
    status: _Status = Field(default_factory=_Status)
    events: list[_Described] = []


class _ScopeSpans(_Message):
    spans: list[StoredSpan] = []


class _ResourceSpans(_Message):
    resource: _Described = Field(default_factory=_Described)
    scope_spans: list[_ScopeSpans] = []


class _Trace(_Message):
    resource_spans: list[_ResourceSpans] = []


class TraceResponse(TempoResponse):
    trace: _Trace


class _Sample(_Message):
    timestamp_ms: int = 0
    value: float = 0


class Measured(_Message):
    labels: Attributes = {}
    value: float = 0
    samples: list[_Sample] = []


class MetricsResponse(TempoResponse):
    series: list[Measured] = []


A = TypeVar("A", bound=TempoResponse)


class Match(NamedTuple):
    """A trace, and the longest of its spans that matched."""

    trace_id: str
    span: FoundSpan


class Tempo:
    def __init__(self, endpoint: TempoEndpoint, namespaces: Namespaces, seconds: float = TIMEOUT_SECONDS) -> None:
        self.namespaces, self._attribute = namespaces, endpoint.namespace_attribute
        self._api, self._endpoint = HttpApi("Tempo", endpoint, seconds), endpoint
        self.warnings: list[str] = []

    @classmethod
    def of(cls, live: Live, cluster: str | None) -> Self:
        reader, endpoint = live.reader(cluster), live.cluster(cluster).tempo
        if not endpoint:
            raise InputError(f"No Tempo is configured for the cluster {reader.name}.")
        return cls(endpoint, reader.confinement())

    def search(self, query: str, window: Window, limit: int) -> list[Match]:
        """Longest first, of the first that Tempo came upon. Their roots are left out, since those may be anywhere."""
        asked = {**self._asking(traceql.with_service(query), window), "limit": limit, "spss": SPANS_PER_TRACE}
        matches = []
        for found in self._get("search", asked, SearchResponse).traces[:limit]:
            if spans := [span for each in found.span_sets for span in each.spans if self._may_see(span.attributes)]:
                matches.append(Match(trace_id(found.id), max(spans, key=lambda each: each.duration_nanos)))
        return sorted(matches, key=lambda each: (-each.span.duration_nanos, each.trace_id))

    def trace(self, id: str) -> Trace | None:
        """None if it has no span in scope, just as if there were no such trace."""
        id = trace_id(id)
        spans = [
            self._span(stored, each.resource.attributes)
            for each in self._get(f"v2/traces/{id}", {}, TraceResponse).trace.resource_spans
            for scope in each.scope_spans
            for stored in scope.spans
        ]
        return None if all(each.is_hidden for each in spans) else Trace(id, spans)

    def traces(self, query: str, window: Window, limit: int) -> list[Trace]:
        with ThreadPoolExecutor(READS_AT_ONCE) as pool:
            found = pool.map(self.trace, (each.trace_id for each in self.search(query, window, limit)))
            return [each for each in found if each]

    def trace_text(self, id: str, redactor: Redactor) -> TraceText | None:
        """A trace in words and as a diagram."""
        return TraceText(trace, redactor) if (trace := self.trace(id)) else None

    def slow_requests(self, service: str, seconds: float, window: Window, limit: int) -> list[Match]:
        """Requests that the service took at least this long to answer."""
        query = f"{{ kind = server && {SERVICE} = {quoted(service)} && duration >= {seconds * 1000:.0f}ms }}"
        return self.search(query, window, limit)

    def latencies(self, services: str, window: Window) -> dict[str, float]:
        """The 95th percentile, in seconds, of each service that a regular expression names. Empty names all."""
        named = f" && ({SERVICE} =~ {quoted(f'^(?:{services})$')})" if services else ""
        query = f"{{ kind = server{named} }} | quantile_over_time(duration, 0.95) by ({SERVICE})"
        return {each.labels.get(SERVICE, ""): each.value for each in self.totals(query, window) if each.value > 0}

    def totals(self, query: str, window: Window) -> list[Measured]:
        """One value for each series of a metrics query, over the whole window."""
        return self._measured("query", self._asking(query, window))

    def series(self, query: str, window: Window) -> list[Series]:
        asked = {**self._asking(query, window), "step": f"{window.step.total_seconds():g}s"}
        return [
            Series(metric=each.labels, values=sorted((one.timestamp_ms / 1000, one.value) for one in each.samples))
            for each in self._measured("query_range", asked)
        ]

    def _measured(self, path: str, asked: Parameters) -> list[Measured]:
        found, key = self._get(f"metrics/{path}", asked, MetricsResponse).series, f"resource.{self._attribute}"
        return [each for each in found if key not in each.labels or self._may_see({self._attribute: each.labels[key]})]

    def _span(self, stored: StoredSpan, resource: Mapping[str, str]) -> Span:
        place = (stored.span_id, stored.parent_span_id, stored.start_time_unix_nano, stored.end_time_unix_nano)
        kind = stored.kind.removeprefix("SPAN_KIND_").lower()
        if not self._may_see(resource):
            return Span(*place, kind=kind, is_hidden=True)
        thrown = next(filter(None, (each.attributes.get("exception.message") for each in stored.events)), "")
        error = (stored.status.message or thrown) if stored.status.code == "STATUS_CODE_ERROR" else None
        where = {key: resource[key] for key in (self._attribute, "k8s.pod.name") if key in resource}
        return Span(
            *place, resource.get("service.name", "unknown"), stored.name, kind, error, stored.attributes | where
        )

    def _may_see(self, attributes: Mapping[str, str]) -> bool:
        is_in_scope = self.namespaces is None or attributes.get(self._attribute) in self.namespaces
        return is_in_scope and not self._endpoint.is_foreign(attributes)

    def _asking(self, query: str, window: Window) -> dict[str, str | float]:
        confined = traceql.confine(query, self._attribute, self.namespaces, self._endpoint.labels)
        return {"q": confined, "start": int(window.start.timestamp()), "end": int(window.end.timestamp())}

    def _get(self, path: str, parameters: Parameters, shape: type[A]) -> A:
        answer = self._api.get(f"/api/{path}", parameters, TypeAdapter(shape))
        if answer.status == "PARTIAL":
            self.warnings.append(answer.message or "This is only part of the answer.")
        return answer


def probe(endpoint: TempoEndpoint) -> str | None:
    selector = f'{{resource.{endpoint.namespace_attribute}=~".+"}}'
    spans = Tempo(endpoint, None).search(selector, Window.last(timedelta(minutes=15)), 1)
    return None if spans else f"no recent span with the attribute `{endpoint.namespace_attribute}`"
