"""Checks that Prometheus scrapes a monitor's targets as the plan says."""

from collections.abc import Iterator, Sequence
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field

from mergeops.contracts.check import Observation
from mergeops.contracts.fields import PlanData
from mergeops.core.http_api import quoted
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.checks.base import MAX_NAMED, PrometheusCheck, summed_up
from mergeops.integrations.prometheus.client import ScrapeTarget
from mergeops.integrations.prometheus.exporters import EXPORTERS
from mergeops.integrations.prometheus.scoped import ScopedMetrics

NO_TARGET = "Prometheus has no target for it. It may match no pod, or its labels or namespace may not be selected."
UP_GAUGES = ("probe_success", *(each.up for each in EXPORTERS.values() if each.up))


class PlannedEndpoint(PlanData):
    port: str | None = None
    path: str | None = None
    interval: str | None = None
    dropped_labels: list[str] = Field([])


class TargetsUp(PrometheusCheck):
    not_taken_up = NO_TARGET

    type: Literal["prometheus.targets"] = "prometheus.targets"
    endpoints: list[PlannedEndpoint]

    @property
    def name(self) -> str:
        dropped = ", ".join(dict.fromkeys(label for each in self.endpoints for label in each.dropped_labels))
        return f"The targets of {self.ref} are up" + (f", and their series have no {dropped}" if dropped else "")

    def judge(self, metrics: ScopedMetrics) -> Observation | None:
        name = f"{self.kind[0].lower()}{self.kind[1:]}/{self.namespace or 'default'}/{self.object}"
        pools = {name if self.kind == "Probe" else f"{name}/{at}": each for at, each in enumerate(self.endpoints)}
        found = [(planned, targets) for pool, planned in pools.items() if (targets := metrics.client.targets(pool))]
        if not found:
            return None
        visible = [
            (planned, seen) for planned, targets in found if (seen := [t for t in targets if metrics.may_see(t.labels)])
        ]
        if not visible:
            return Observation("skipped", "Not checked: its targets are outside this repository's scope.")
        faults = [fault for planned, targets in visible for fault in _target_faults(planned, targets, metrics)]
        idle = f" Endpoints with no target: {len(pools) - len(found)}." if len(found) < len(pools) else ""
        return summed_up(faults, f"Targets that are up: {sum(len(targets) for _, targets in visible)}.{idle}")


def _target_faults(planned: PlannedEndpoint, targets: Sequence[ScrapeTarget], metrics: ScopedMetrics) -> Iterator[str]:
    for target in targets:
        instance = target.labels.get("instance")
        if not _is_scraped_as(planned, target):
            yield f"{instance} is still scraped as before"
        elif target.health != "up":
            yield f"{instance} is down: {target.last_error}" if target.last_error else f"{instance} was not scraped yet"
    # A monitor's pods run the same code, so a few of them stand for all.
    for target in targets[:MAX_NAMED]:
        origin = ", ".join(f"{key}={quoted(target.labels.get(key, ''))}" for key in ("job", "instance", "namespace"))
        for sample in metrics.client.query(f'{{__name__=~"{"|".join(UP_GAUGES)}", {origin}}} == 0'):
            yield f"{target.labels.get('instance')} is scraped, but its {sample.metric['__name__']} is 0"
        for label in planned.dropped_labels:
            # Prometheus's own series about a target are not relabelled.
            if metrics.client.query(f'count({{{origin}, {label}!="", __name__!~"up|scrape_.*|ALERTS.*|.*:.*"}})'):
                yield f"the series of {target.labels.get('instance')} still have the label {label}"


def _is_scraped_as(planned: PlannedEndpoint, target: ScrapeTarget) -> bool:
    interval = target.scrape_interval
    return (
        planned.path in (None, urlsplit(target.scrape_url).path)
        and planned.port in (None, target.labels.get("endpoint", planned.port))
        and (not planned.interval or not interval or promql.duration(planned.interval) == promql.duration(interval))
    )
