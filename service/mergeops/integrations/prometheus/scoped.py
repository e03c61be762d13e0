"""Prometheus as one repository may see it: the series whose `namespace` label is in its scope."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

import promql_parser as ast

from mergeops.core.clusters import Endpoint
from mergeops.core.errors import InputError
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.client import LoadedRule, Prometheus, Sample, ScrapeTarget, Series
from mergeops.integrations.prometheus.promql_counters import advice, is_counter, metric_of, raw_selectors
from mergeops.integrations.prometheus.promql_text import spell_selector
from mergeops.kube.cluster import Reader
from mergeops.kube.live import Live

MAX_POINTS = 240
RECENT = timedelta(hours=1)


@dataclass(frozen=True)
class ScopedMetrics:
    """Every query is parsed, bounded and confined, and refused if it uses a counter's raw value."""

    client: Prometheus
    reader: Reader
    namespaces: promql.Namespaces

    @classmethod
    def of(cls, live: Live, cluster: str | None) -> Self:
        reader, endpoint = live.reader(cluster), live.cluster(cluster).prometheus
        if not endpoint:
            raise InputError(f"No Prometheus is configured for the cluster {reader.name}.")
        return cls.through(reader, endpoint)

    @classmethod
    def through(cls, reader: Reader, endpoint: Endpoint) -> Self:
        return cls(Prometheus(endpoint), reader, reader.confinement())

    def query(self, text: str, ago: timedelta = timedelta()) -> list[Sample]:
        return self.client.query(self._vetted(text, timedelta(), ago), datetime.now(UTC) - ago if ago else None)

    def query_range(self, text: str, start: datetime, end: datetime, step: timedelta) -> list[Series]:
        if (end - start) / step > MAX_POINTS:
            raise InputError(f"A range may have at most {MAX_POINTS} steps. Give a longer step, or none.")
        ago = max(timedelta(), datetime.now(UTC) - end)
        vetted = self._vetted(text, end - start, timedelta(minutes=ago // timedelta(minutes=1)))
        return self.client.query_range(vetted, start, end, step)

    def label_names(self, selector: str) -> list[str]:
        return self.client.label_names(self.selector(selector), *_recently())

    def label_values(self, label: str, selector: str) -> list[str]:
        return self.client.label_values(label, self.selector(selector), *_recently())

    def targets(self) -> list[ScrapeTarget]:
        return [each for each in self.client.targets() if self.may_see(each.labels)]

    def may_see(self, labels: Mapping[str, str]) -> bool:
        return self.namespaces is None or labels.get(promql.NAMESPACE) in self.namespaces

    def error_of(self, rule: LoadedRule) -> str:
        """A rule is evaluated over all series, and its error may quote any of them."""
        return rule.last_error if self.namespaces is None else re.sub(r"(?s)\[?\{.*\}\]?", "{…}", rule.last_error)

    def selector(self, text: str) -> str:
        parsed = promql.parse(text)
        if not isinstance(parsed, ast.VectorSelector) or parsed.offset or parsed.at:
            raise InputError('Give a plain selector, such as http_requests_total{job="api"}.')
        return promql.confine(parsed, self.namespaces)

    def _vetted(self, text: str, window: timedelta, ago: timedelta) -> str:
        parsed = promql.parse(text)
        promql.require_bounded(parsed, window, ago)
        confined = promql.confine(parsed, self.namespaces)
        self.refuse_raw_counters(parsed)
        promql.require_numbers(parsed)
        return confined

    def refuse_raw_counters(self, *expressions: ast.Expr) -> None:
        raw = [selector for each in expressions for selector in raw_selectors(each)]
        types = {name: each.type for name, each in self.client.metadata().items()} if raw else {}
        for selector in raw:
            named = metric_of(selector)
            for series in [named] if named else self.label_values("__name__", spell_selector(selector)):
                if is_counter(series, types):
                    raise InputError(advice(series, selector))


def _recently() -> tuple[datetime, datetime]:
    now = datetime.now(UTC)
    return now - RECENT, now
