"""Finds pods that their own target's LimitRange or ResourceQuota will not admit."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.conflicts import Conflict, Setting, introduced
from mergeops.integrations.kubernetes.rules.pod_parts import pod_of
from mergeops.integrations.kubernetes.rules.replicas import BOUNDS, SCALABLE, replica_range
from mergeops.kube.pod_specs import POD_SPEC_PATHS
from mergeops.kube.quantities import quantity

OVER_LIMIT = "harm/namespace-limit"
NOT_CREATED = "so new pods will not be created."


def over_limits(objects: Sequence[Resource]) -> Iterator[Conflict]:
    for limit in (each for each in objects if each.kind in ("LimitRange", "ResourceQuota")):
        beside = [each for each in objects if each.namespace == limit.namespace]
        yield from _over_range(limit, beside) if limit.kind == "LimitRange" else _over_quota(limit, beside)


def _containers(workload: Resource) -> list[Node]:
    pod = pod_of(workload)
    return [each.node for each in pod.containers if each.node.key == "containers"] if pod else []


def _over_range(limit: Resource, objects: Sequence[Resource]) -> Iterator[Conflict]:
    entries = (each for each in body(limit).at("spec", "limits") if each.at("type").text == "Container")
    for most in (amount for each in entries for amount in each.at("max")):
        for workload, container in ((each, container) for each in objects for container in _containers(each)):
            asked = container.at("resources", "limits", most.key)
            if (quantity(asked.text) or 0) > (quantity(most.text) or Decimal("Infinity")):
                name = container.at("name").text
                message = (
                    f"Container `{name}` of {workload.label} has a {most.key} limit of {asked.text}, "
                    f"but {limit.label} allows {most.text}, {NOT_CREATED}"
                )
                settings = [Setting(workload, asked.path), Setting(limit, most.path)]
                yield Conflict(OVER_LIMIT, "high", message, f"{workload.name}:{name}:{most.key}", settings)


def _over_quota(quota: Resource, objects: Sequence[Resource]) -> Iterator[Conflict]:
    """Counts only the pods that always run, at their fewest, so the real use is no smaller."""
    spec = body(quota).at("spec")
    workloads = [(each, replica_range(each, objects)[0]) for each in objects if each.kind in SCALABLE]
    for hard in () if spec.at("scopes") or spec.at("scopeSelector") else spec.at("hard"):
        section, _, measured = hard.key.rpartition(".")
        total, settings = Decimal(0), [Setting(quota, hard.path)]
        for workload, count in workloads:
            amounts = [each.at("resources", section or "requests", measured) for each in _containers(workload)]
            each_pod = 1 if hard.key == "pods" else sum(quantity(each.text) or 0 for each in amounts)
            total += each_pod * (count.pods or 0)
            settings += [count.setting, *(Setting(workload, each.path) for each in amounts)]
        if (allowed := quantity(hard.text)) is not None and total > allowed:
            message = (
                f"The workloads need more `{hard.key}` than the {hard.text} that {quota.label} allows, {NOT_CREATED}"
            )
            yield Conflict(OVER_LIMIT, "high", message, f"{quota.name}:{hard.key}", settings)


RULES = RuleSet(
    "kubernetes",
    {OVER_LIMIT: "A workload asks for more than its namespace's LimitRange or ResourceQuota allows."},
    change=[introduced(over_limits, {"LimitRange", "ResourceQuota", *POD_SPEC_PATHS, *BOUNDS})],
)
