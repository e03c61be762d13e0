"""HorizontalPodAutoscalers."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.rules.validation.checks import (
    FUTURE,
    Table,
    any_of,
    at_most_one_of,
    exactly_one_of,
    fields,
    in_versions,
    inside,
    not_above,
    not_blank,
    one_of,
    required,
    when,
)
from mergeops.integrations.kubernetes.rules.validation.formats import (
    DNS_LABEL,
    NOT_NEGATIVE,
    PATH_SEGMENT,
    POSITIVE,
    POSITIVE_AMOUNT,
    between,
)
from mergeops.integrations.kubernetes.schemas.problems import Problem

METRIC_FIELDS = {
    "Resource": "resource",
    "ContainerResource": "containerResource",
    "Pods": "pods",
    "Object": "object",
    "External": "external",
}


def can_scale_to_zero(spec: Node) -> Iterator[Problem]:
    """Even a cluster that allows zero needs a metric that exists without pods."""
    types = tuple(each.at("type") for each in spec.at("metrics"))
    if spec.at("minReplicas").value == 0 and not any(each.text in ("Object", "External") for each in types):
        text = "must be at least 1, unless there is an `Object` or `External` metric"
        yield Problem("value", spec.at("minReplicas"), text, shows_value=True, rests_on=types)


def names_api_group(target: Node) -> Iterator[Problem]:
    api_version = target.at("apiVersion")
    if target.at("kind").text != "ReplicationController" and not re.fullmatch(r"[^/]+/[^/]*", api_version.text):
        yield Problem("value", api_version, "must be a group and a version, such as `apps/v1`", shows_value=True)


def has_policies(rules: Node) -> Iterator[Problem]:
    """Only a list that is left out gets the default policies."""
    if rules.at("policies").value == []:
        yield Problem("value", rules.at("policies"), "must not be empty")


RESOURCE_TARGET = inside("target", exactly_one_of("averageUtilization", "averageValue"))

TABLE: Table = {
    "autoscaling.HorizontalPodAutoscaler": [required("spec")],
    "autoscaling.HorizontalPodAutoscalerSpec": [
        fields(minReplicas=NOT_NEGATIVE, maxReplicas=POSITIVE, targetCPUUtilizationPercentage=POSITIVE),
        not_above("minReplicas", "maxReplicas"),
        can_scale_to_zero,
        in_versions(34, FUTURE, inside("scaleTargetRef", names_api_group)),
    ],
    "autoscaling.CrossVersionObjectReference": [fields(kind=PATH_SEGMENT, name=PATH_SEGMENT)],
    "autoscaling.MetricSpec": [
        fields(type=one_of(" ".join(METRIC_FIELDS))),
        at_most_one_of(*METRIC_FIELDS.values()),
        *(when("type", name, required(field)) for name, field in METRIC_FIELDS.items()),
    ],
    "autoscaling.MetricIdentifier": [fields(name=PATH_SEGMENT)],
    "autoscaling.MetricTarget": [
        fields(type=one_of("Utilization Value AverageValue")),
        fields(averageUtilization=POSITIVE, value=POSITIVE_AMOUNT, averageValue=POSITIVE_AMOUNT),
    ],
    "autoscaling.ResourceMetricSource": [RESOURCE_TARGET],
    "autoscaling.ContainerResourceMetricSource": [RESOURCE_TARGET, fields(container=DNS_LABEL)],
    "autoscaling.PodsMetricSource": [inside("target", required("averageValue"))],
    "autoscaling.ObjectMetricSource": [inside("target", any_of("value", "averageValue"))],
    "autoscaling.ExternalMetricSource": [inside("target", exactly_one_of("value", "averageValue"))],
    "autoscaling.HPAScalingRules": [
        fields(stabilizationWindowSeconds=between(0, 3600), selectPolicy=one_of("Max Min Disabled")),
        not_blank("selectPolicy"),
        has_policies,
    ],
    "autoscaling.HPAScalingPolicy": [
        fields(type=one_of("Pods Percent"), value=POSITIVE, periodSeconds=between(1, 1800))
    ],
}
