"""Loki as one repository may see it. Every query is bounded and confined before it is sent."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Generic, Literal, NamedTuple, Self, TypeVar

from pydantic import BaseModel, TypeAdapter

from mergeops.core.clusters import LokiEndpoint
from mergeops.core.errors import InputError
from mergeops.core.http_api import TIMEOUT_SECONDS, HttpApi, Parameters
from mergeops.core.query_tokens import Namespaces, quoted
from mergeops.core.window import Window
from mergeops.integrations.loki import logql
from mergeops.integrations.prometheus.client import Sample, Series
from mergeops.kube.live import Live
from mergeops.secrets.redactor import Redactor

T = TypeVar("T")

POD_LABELS = ("pod", "k8s_pod_name")
ORIGIN_LABELS = (*POD_LABELS, "service_name")
MAX_LINE_CHARS = 500


class LogLine(NamedTuple):
    nanoseconds: int
    labels: dict[str, str]
    text: str

    @property
    def at(self) -> datetime:
        return datetime.fromtimestamp(self.nanoseconds / 1e9, UTC)


class Pattern(BaseModel):
    pattern: str
    level: str = ""
    samples: list[tuple[int, int]]
    """The time in seconds, and a count."""


class LogField(BaseModel):
    label: str
    type: str = ""
    cardinality: int = 0
    parsers: list[str] | None = None
    """None for structured metadata."""


class _Stream(BaseModel):
    stream: dict[str, str]
    values: list[tuple[int, str]]


class _Result(BaseModel, Generic[T]):
    result: list[T]


class _Reply(BaseModel, Generic[T]):
    status: Literal["success"]
    data: T | None = None
    warnings: list[str] = []


class _Fields(BaseModel):
    fields: list[LogField] = []


class Loki:
    def __init__(self, endpoint: LokiEndpoint, namespaces: Namespaces, seconds: float = TIMEOUT_SECONDS) -> None:
        self.namespaces, self._label = namespaces, endpoint.namespace_label
        self._api, self._cluster_labels = HttpApi("Loki", endpoint, seconds), endpoint.labels
        self.warnings: list[str] = []

    @classmethod
    def of(cls, live: Live, cluster: str | None) -> Self:
        reader, endpoint = live.reader(cluster), live.cluster(cluster).loki
        if not endpoint:
            raise InputError(f"No Loki is configured for the cluster {reader.name}.")
        return cls(endpoint, reader.confinement())

    def lines(self, query: str, window: Window, limit: int) -> list[LogLine]:
        """The newest of a log query's lines, oldest first."""
        asked = {**self._asking(query, window), "limit": limit, "direction": "backward"}
        found = self._get("query_range", asked, _Reply[_Result[_Stream]])
        streams = [each for each in (found.result if found else ()) if self._may_see(each.stream)]
        lines = (LogLine(at, each.stream, text) for each in streams for at, text in each.values)
        return sorted(lines, key=lambda each: each.nanoseconds)[-limit:]

    def pods_of(self, lines: Iterable[LogLine]) -> set[tuple[str, str]]:
        """The namespace and the name of each pod that wrote some of them."""
        labels = (each.labels for each in lines if self._label in each.labels)
        return {(each[self._label], each[name]) for each in labels for name in POD_LABELS if name in each}

    def series(self, query: str, window: Window) -> list[Series]:
        asked = {**self._asking(query, window), "step": window.step.total_seconds()}
        found = self._get("query_range", asked, _Reply[_Result[Series]])
        return [each for each in (found.result if found else ()) if self._may_see(each.metric)]

    def samples(self, query: str, at: datetime) -> list[Sample]:
        asked: Parameters = {"query": self._confined(query), "time": _nanoseconds(at)}
        found = self._get("query", asked, _Reply[_Result[Sample]])
        return [each for each in (found.result if found else ()) if self._may_see(each.metric)]

    def streams(self, selector: str | None, window: Window) -> list[dict[str, str]]:
        """Their labels. The label endpoints would be cheaper, but their answers cannot be checked against the scope."""
        asked = self._asking(self._selector(selector), window)
        asked["match[]"] = asked.pop("query")
        return [each for each in self._get("series", asked, _Reply[list[dict[str, str]]]) or () if self._may_see(each)]

    def patterns(self, selector: str | None, window: Window) -> list[Pattern]:
        asked = {**self._asking(self._selector(selector), window), "step": window.step.total_seconds()}
        return self._get("patterns", asked, _Reply[list[Pattern]]) or []

    def fields(self, selector: str | None, window: Window) -> list[LogField]:
        asked = self._asking(self._selector(selector), window)
        return self._api.get("/loki/api/v1/detected_fields", asked, TypeAdapter(_Fields)).fields

    def lines_of_trace(self, trace_id: str, selector: str | None, window: Window, limit: int) -> list[LogLine]:
        """The id is in a line's text, with or without its leading zeros, or else in its structured metadata."""
        streams, digits = self._selector(selector), quoted(trace_id[:-16].lstrip("0") + trace_id[-16:])
        in_text = self.lines(f"{streams} |= {digits}", window, limit)
        beside = self.lines(f"{streams} != {digits} | trace_id = {quoted(trace_id)}", window, limit)
        return sorted([*in_text, *beside], key=lambda each: each.nanoseconds)[-limit:]

    def _selector(self, selector: str | None) -> str:
        return logql.selector(selector or f'{{{self._label}=~".+"}}')

    def _confined(self, query: str) -> str:
        return logql.confine(query, self._label, self.namespaces, self._cluster_labels)

    def _asking(self, query: str, window: Window) -> dict[str, str | float]:
        return {"query": self._confined(query), "start": _nanoseconds(window.start), "end": _nanoseconds(window.end)}

    def _may_see(self, labels: Mapping[str, str]) -> bool:
        """A query may have dropped the label, or summed it away."""
        return self.namespaces is None or self._label not in labels or labels[self._label] in self.namespaces

    def _get(self, path: str, parameters: Parameters, shape: type[_Reply[T]]) -> T | None:
        reply = self._api.get(f"/loki/api/v1/{path}", parameters, TypeAdapter(shape))
        self.warnings += reply.warnings
        return reply.data


def _nanoseconds(at: datetime) -> str:
    return str(int(at.timestamp()) * 10**9)


def probe(endpoint: LokiEndpoint) -> str | None:
    selector = f'{{{endpoint.namespace_label}=~".+"}}'
    lines = Loki(endpoint, None).lines(selector, Window.last(timedelta(minutes=15)), 1)
    return None if lines else f"no recent line with the label `{endpoint.namespace_label}`"


def log_text(lines: Sequence[LogLine], redactor: Redactor) -> str:
    """The lines as briefings and tools show them."""
    # Together, since a key or a Secret that was printed spans several lines. Redaction keeps their number.
    rows = iter(redactor.text("\n".join(each.text for each in lines)).split("\n"))

    def shown(line: LogLine) -> str:
        origin = next((line.labels[each] for each in ORIGIN_LABELS if each in line.labels), "-")
        text = " ".join(next(rows) for _ in line.text.split("\n"))
        return f"{line.at:%Y-%m-%d %H:%M:%S} {redactor.one_line(origin)}: {redactor.one_line(text, MAX_LINE_CHARS)}"

    return "\n".join(map(shown, lines))
