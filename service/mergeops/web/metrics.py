"""`GET /metrics`. But for those of the process, every replica reads the same figures from the database."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import get_args

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from mergeops.contracts.results import Status
from mergeops.flows.services import Services
from mergeops.store import counters
from mergeops.store.inbox import State
from mergeops.store.leases import Workers

DENIAL_RULES = ("repository", "permission", "deny-list", "config", "alerts", "policy", "tool")


class StoredMetrics(Collector):
    def __init__(self, services: Services, workers: Workers) -> None:
        self._services, self._workers = services, workers

    def collect(self) -> Iterator[Metric]:
        inbox, database = self._services.inbox, self._services.database
        events = GaugeMetricFamily("mergeops_events", "Stored events, by how far they have got", labels=["state"])
        yield _filled(events, get_args(State), inbox.counts())
        workers = GaugeMetricFamily("mergeops_workers", "Workers that are alive", labels=["role"])
        yield _filled(workers, ("all", "reader", "applier"), Counter(self._workers.alive().values()))
        for name, meaning, value in (
            ("queue_age_seconds", "Age of the oldest event that waits or runs", inbox.oldest_seconds()),
            ("alerts_waiting", "Alert groups and storms with news for GitHub", self._services.alerts.waiting()),
            ("receipts_open", "Merges whose receipts have no verdict yet", self._services.watches.count()),
            ("rate_limited_repositories", "Repositories that wait for GitHub", self._services.rate_limits.count()),
        ):
            yield GaugeMetricFamily(f"mergeops_{name}", meaning, value)

        totals = counters.Counters(database).totals()
        yield CounterMetricFamily("mergeops_spend_usd", "What the model has cost", totals[counters.SPEND].get("", 0))
        denials = CounterMetricFamily("mergeops_denials", "Requests, plans and tool calls refused", labels=["rule"])
        yield _filled(denials, DENIAL_RULES, totals[counters.DENIALS])
        applies = CounterMetricFamily("mergeops_applies", "Receipts of plans", labels=["status"])
        yield _filled(applies, get_args(Status), totals[counters.APPLIES])
        yield _latency(totals[counters.LATENCY], totals[counters.LATENCY_SUM])


def _filled(
    family: GaugeMetricFamily | CounterMetricFamily, expected: Iterable[str], values: Mapping[str, float]
) -> Metric:
    """A counter that first appears at 1 shows no increase, so the expected labels start at 0."""
    for label in dict.fromkeys([*expected, *values]):
        family.add_metric([label], values.get(label, 0))
    return family


def _latency(counts: Mapping[str, float], sums: Mapping[str, float]) -> Metric:
    family = HistogramMetricFamily("mergeops_event_latency_seconds", "From webhook to end of job", labels=["kind"])
    for kind, total in sums.items():
        below = accumulate(counts.get(f"{kind}/{bound}", 0) for bound in counters.LATENCY_BOUNDS)
        family.add_metric([kind], list(zip(map(floatToGoString, counters.LATENCY_BOUNDS), below, strict=True)), total)
    return family
