"""Queries Prometheus, or anything that speaks its HTTP API. `ScopedMetrics` keeps it to a repository's scope."""

import re
from datetime import datetime, timedelta
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, model_validator
from pydantic.alias_generators import to_camel

from mergeops.core.clusters import Endpoint
from mergeops.core.http_api import TIMEOUT_SECONDS, HttpApi, Parameters
from mergeops.integrations.prometheus.promql import with_labels

TOP_METRICS = 20
OPERATORS_CONFIG = "prometheus.env.yaml"

T = TypeVar("T")


class _Answer(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class Sample(_Answer):
    metric: dict[str, str]
    value: tuple[float, float] = (0, float("nan"))
    """The time in seconds, and the number, which may be NaN or infinite. A native histogram has none."""

    @property
    def number(self) -> float:
        return self.value[1]


class Series(_Answer):
    metric: dict[str, str]
    values: list[tuple[float, float]] = []


class Metadata(_Answer):
    type: str
    help: str = ""


class ScrapeTarget(_Answer):
    labels: dict[str, str]
    scrape_pool: str
    health: str
    """`up`, `down`, or `unknown` before the first scrape."""
    last_error: str = ""
    scrape_url: str = ""
    scrape_interval: str = ""


class RuleAlert(_Answer):
    labels: dict[str, str]
    state: str


class LoadedRule(_Answer):
    name: str
    query: str
    type: str
    health: str
    """`ok`, `err`, or `unknown` before the first evaluation."""
    last_error: str = ""
    duration: float = 0
    labels: dict[str, str] = {}
    alerts: list[RuleAlert] = []


class RuleGroup(_Answer):
    name: str
    file: str
    rules: list[LoadedRule]


class _Vector(_Answer):
    result: list[Sample]

    @model_validator(mode="before")
    @classmethod
    def _from_scalar(cls, data: Any) -> Any:
        is_scalar = isinstance(data, dict) and data.get("resultType") == "scalar"
        return {"result": [{"metric": {}, "value": data.get("result")}]} if is_scalar else data


class _Matrix(_Answer):
    result: list[Series]


class _Targets(_Answer):
    active_targets: list[ScrapeTarget]


class _Rules(_Answer):
    groups: list[RuleGroup]


class _Count(_Answer):
    name: str
    value: int


class _Head(_Answer):
    num_series: int


class _Storage(_Answer):
    head_stats: _Head
    series_count_by_metric_name: list[_Count]


class _Reply(_Answer, Generic[T]):
    status: Literal["success"]
    data: T
    warnings: list[str] = []


class Prometheus:
    def __init__(self, endpoint: Endpoint, seconds: float = TIMEOUT_SECONDS) -> None:
        self._api, self._seconds = HttpApi("Prometheus", endpoint, seconds), seconds
        self._endpoint = endpoint
        self.warnings: list[str] = []
        """That came with its answers so far, such as that a store was down and the data are partial."""

    def query(self, promql: str, at: datetime | None = None) -> list[Sample]:
        """The value of an expression that gives an instant vector or a scalar, by default now."""
        when = {"time": at.timestamp()} if at else {}
        return self._get("query", {"query": promql, "timeout": self._seconds, **when}, _Reply[_Vector]).result

    def query_range(self, promql: str, start: datetime, end: datetime, step: timedelta) -> list[Series]:
        asked: Parameters = {"query": promql, "step": step.total_seconds(), "timeout": self._seconds}
        return self._get("query_range", {**asked, **_between(start, end)}, _Reply[_Matrix]).result

    def metadata(self) -> dict[str, Metadata]:
        found = self._get("metadata", {"limit_per_metric": 1}, _Reply[dict[str, list[Metadata]]])
        return {name: each[0] for name, each in found.items() if each}

    def label_names(self, selector: str, start: datetime, end: datetime) -> list[str]:
        return self._get("labels", {"match[]": selector, **_between(start, end)}, _Reply[list[str]])

    def label_values(self, label: str, selector: str, start: datetime, end: datetime) -> list[str]:
        path = f"label/{_in_path(label)}/values"
        return self._get(path, {"match[]": selector, **_between(start, end)}, _Reply[list[str]])

    def targets(self, pool: str | None = None) -> list[ScrapeTarget]:
        asked = {"state": "active"} | ({"scrapePool": pool} if pool else {})
        found = self._get("targets", asked, _Reply[_Targets]).active_targets
        return [
            each for each in found if pool in (None, each.scrape_pool) and not self._endpoint.is_foreign(each.labels)
        ]

    def rule_groups(self) -> list[RuleGroup]:
        groups = self._get("rules", {}, _Reply[_Rules]).groups
        for group in groups:
            group.rules = [each for each in group.rules if not self._endpoint.is_foreign(each.labels)]
            for rule in group.rules:
                rule.alerts = [each for each in rule.alerts if not self._endpoint.is_foreign(each.labels)]
        return [each for each in groups if each.rules]

    def head_series(self) -> tuple[int, dict[str, int]] | None:
        """How many series it holds in memory: in all, and of the metrics that have the most.

        None for a shared store, whose statistics cannot be kept to one cluster.
        """
        if self._endpoint.labels:
            return None
        found = self._get("status/tsdb", {"limit": TOP_METRICS}, _Reply[_Storage])
        return found.head_stats.num_series, {each.name: each.value for each in found.series_count_by_metric_name}

    def is_configured_by_hand(self) -> bool:
        """Rather than by the Prometheus Operator. False where that cannot be told, as behind Thanos."""
        flags = self._get("status/flags", {}, _Reply[dict[str, str]])
        return not flags.get("config.file", OPERATORS_CONFIG).endswith(OPERATORS_CONFIG)

    def _get(self, path: str, parameters: Parameters, shape: type[_Reply[T]]) -> T:
        queries = (key for key in ("query", "match[]") if key in parameters)
        own = {key: with_labels(str(parameters[key]), self._endpoint.labels) for key in queries}
        reply = self._api.get(f"/api/v1/{path}", {**parameters, **own}, TypeAdapter(shape))
        self.warnings += reply.warnings
        return reply.data


def _between(start: datetime, end: datetime) -> dict[str, float]:
    return {"start": start.timestamp(), "end": end.timestamp()}


def _in_path(label: str) -> str:
    """Prometheus's own escaping, for a name such as `service.name`."""
    if label.isascii() and label.isidentifier():
        return label
    return "U__" + re.sub(r"[^A-Za-z0-9_]", lambda found: f"_{ord(found[0]):x}_", label.replace("_", "__"))


def probe(endpoint: Endpoint) -> str | None:
    client = Prometheus(endpoint)
    if not client.query('count(up{namespace!=""})'):
        return "no target with a `namespace` label"
    is_shared = len(client.query("count by (cluster) (kube_node_info)")) > 1
    return "the nodes of several clusters, so it needs `labels`" if is_shared else None
