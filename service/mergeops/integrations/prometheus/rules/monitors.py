"""A monitor must find something to scrape, and must leave its series usable."""

from collections.abc import Iterator
from contextlib import suppress

import re2

from mergeops.contracts.context import Context
from mergeops.contracts.rule import (
    RuleSet,
    Violation,
    failure,
    warning,
)
from mergeops.core.resources import Resource
from mergeops.integrations.prometheus.objects import GROUP, endpoints_of, mapping_at, port_names, relabelings, selects

# Without these a series has no name, or a histogram and a summary no shape.
ESSENTIAL_LABELS = ("__name__", "le", "quantile")


def unmatched_services(resource: Resource, context: Context) -> Iterator[Violation]:
    if (resource.group, resource.kind) != (GROUP, "ServiceMonitor"):
        return
    if mapping_at(resource.body, "spec", "namespaceSelector") not in ({}, {"matchNames": [resource.namespace]}):
        return
    near = (each for each in context.objects if (each.kind, each.namespace) == ("Service", resource.namespace))
    services = [each for each in near if selects(resource, each)]
    offered = [name for each in services for name in port_names(each)]
    wanted = [each.get("port") for each in endpoints_of(resource)]
    ports = " or ".join(str(each or "that it numbers") for each in wanted)
    if not services:
        yield warning(
            "prometheus/monitor",
            ("spec",),
            f"No Service beside {resource.label} has its labels and the port {ports}. It may scrape nothing.",
        )
    elif wanted and all(each and each not in offered for each in wanted):
        named = ", ".join(offered) or "none"
        yield failure(
            "prometheus/monitor",
            ("spec",),
            f"{resource.label} scrapes the port {ports}. The ports that {services[0].label} names: {named}.",
        )


def dropped_labels(resource: Resource, context: Context) -> Iterator[Violation]:
    collision = "Series that then look alike collide: Prometheus keeps one of them, and does not add them up."
    for endpoint in endpoints_of(resource):
        for pattern in relabelings(endpoint, "labeldrop"):
            if lost := [each for each in ESSENTIAL_LABELS if _matches(pattern, each)]:
                yield failure(
                    "prometheus/dropped-label",
                    ("spec",),
                    f"{resource.label} drops the label {lost[0]}, without which its series mean nothing.",
                )
            yield warning(
                "prometheus/dropped-label",
                ("spec",),
                f"{resource.label} drops the labels that match {pattern}. {collision}",
            )
        for pattern in relabelings(endpoint, "labelkeep"):
            if _matches(pattern, "__name__") is False:
                yield failure(
                    "prometheus/dropped-label",
                    ("spec",),
                    f"{resource.label} drops the label __name__, without which its series mean nothing.",
                )
            yield warning(
                "prometheus/dropped-label",
                ("spec",),
                f"{resource.label} keeps only the labels that match {pattern}. {collision}",
            )


def _matches(pattern: str, label: str) -> bool | None:
    """As Prometheus reads it. None for a pattern that it would reject."""
    options = re2.Options()
    options.log_errors = False
    with suppress(re2.error):
        return bool(re2.fullmatch(pattern, label, options))
    return None


RULES = RuleSet(
    "kubernetes",
    {
        "prometheus/monitor": "A ServiceMonitor selects no Service, or a port that its Service does not name.",
        "prometheus/dropped-label": "A monitor drops labels, so that series collide or lose their meaning.",
    },
    context=[unmatched_services, dropped_labels],
)
