"""Reads the Prometheus Operator's objects, which may have any shape."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mergeops.apps.render.rendered import SHAPE_ERRORS
from mergeops.core.resources import Resource, dig, items_at
from mergeops.kube import selectors as label_selectors

GROUP = "monitoring.coreos.com"
LABEL_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
ENDPOINTS = {"ServiceMonitor": "endpoints", "PodMonitor": "podMetricsEndpoints"}
# These change with every release.
VERSION_LABELS = frozenset({"app.kubernetes.io/version", "version", "helm.sh/chart", "chart"})

Object = dict[str, Any]


def mapping_at(value: Any, *path: str) -> Object:
    found = dig(value, *path)
    return found if isinstance(found, dict) else {}


def labels_of(resource: Resource) -> Object:
    return mapping_at(resource.body, "metadata", "labels")


def rules_of(resource: Resource) -> Iterator[tuple[str, Object]]:
    """Each with the name of its group."""
    if (resource.group, resource.kind) == (GROUP, "PrometheusRule"):
        for _, group in items_at(resource.body, "spec", "groups"):
            yield from (
                (str(dig(group, "name")), each) for _, each in items_at(group, "rules") if isinstance(each, dict)
            )


def rule_name(rule: Object) -> str:
    return str(rule.get("alert") or rule.get("record") or "")


def endpoints_of(resource: Resource) -> list[Object]:
    """Of a monitor. A Probe is its own only endpoint."""
    if resource.group != GROUP or resource.kind not in (*ENDPOINTS, "Probe"):
        return []
    if resource.kind == "Probe":
        return [mapping_at(resource.body, "spec")]
    return [mapping_at(each) for _, each in items_at(resource.body, "spec", ENDPOINTS[resource.kind])]


def relabelings(endpoint: Object, action: str) -> list[str]:
    """The patterns of the metric relabelings that have this action."""
    found = (each for _, each in items_at(endpoint, "metricRelabelings") if str(dig(each, "action")).lower() == action)
    return [str(each.get("regex", "(.*)")) for each in found]


def dropped_labels(endpoint: Object) -> list[str]:
    """The labels that its `labeldrop` relabelings name. A pattern that does more than list names is left out."""
    lists = (each.removeprefix("(").removesuffix(")").split("|") for each in relabelings(endpoint, "labeldrop"))
    return [name for names in lists if all(re.fullmatch(LABEL_NAME, each) for each in names) for name in names]


def selects(monitor: Resource, service: Resource) -> bool:
    """A malformed selector selects nothing."""
    with suppress(*SHAPE_ERRORS):
        return label_selectors.selects(mapping_at(monitor.body, "spec", "selector"), labels_of(service))
    return False


def port_names(service: Resource) -> list[str]:
    return [str(name) for _, each in items_at(service.body, "spec", "ports") if (name := dig(each, "name"))]
