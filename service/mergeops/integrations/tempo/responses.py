"""The shapes of Tempo's responses. They are protobuf as JSON, which leaves out whatever is zero or empty."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel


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
