"""Finds disruption budgets that let no pod be evicted, so that every drain of a node hangs."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import ceil

from mergeops.apps.render.rendered import SHAPE_ERRORS
from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.conflicts import Conflict, Setting, introduced
from mergeops.integrations.kubernetes.rules.replicas import BOUNDS, SCALABLE, replica_range, whole_number
from mergeops.kube.selectors import selects

BLOCKED_DRAIN = "harm/blocked-drain"
BUDGET = "PodDisruptionBudget"
EFFECT = "so no pod can be evicted, and draining a node hangs"
LABELS = ("spec", "template", "metadata", "labels")


def blocking_budgets(objects: Sequence[Resource]) -> Iterator[Conflict]:
    covered = {
        budget: [each for each in objects if _covers(budget, each)] for budget in objects if budget.kind == BUDGET
    }
    for budget, workloads in covered.items():
        yield from _too_strict(budget, workloads, objects)
    for one, other in combinations(sorted(covered, key=lambda each: each.name), 2):
        if one.name != other.name and (shared := next((each for each in covered[one] if each in covered[other]), None)):
            message = f"{one.label} and {other.label} both cover the pods of {shared.label}, {EFFECT}."
            settings = [*(Setting(each, ("spec", "selector")) for each in (one, other)), Setting(shared, LABELS)]
            yield Conflict(BLOCKED_DRAIN, "medium", message, f"{one.name}:{other.name}", settings)


def _too_strict(budget: Resource, workloads: list[Resource], objects: Sequence[Resource]) -> Iterator[Conflict]:
    most_down, least_up = (body(budget).at("spec", key) for key in ("maxUnavailable", "minAvailable"))
    counts = [replica_range(each, objects)[0] for each in workloads]
    is_counted = all(each.pods is not None for each in counts) and all(each.kind in SCALABLE for each in workloads)
    pods = sum(each.pods or 0 for each in counts)
    if workloads and is_counted and not pods:
        return
    if most_down.text in ("0", "0%") or least_up.text == "100%":
        limit = least_up if least_up.text == "100%" else most_down
        message = f"{budget.label} has `{limit.key}: {limit.text}`, {EFFECT}."
    elif workloads and most_down.value is None and least_up.value is None:
        limit = least_up
        message = f"{budget.label} has neither `minAvailable` nor `maxUnavailable`, {EFFECT}."
    elif workloads and is_counted and _needed(least_up, pods) >= pods:
        limit = least_up
        is_scaled = any(each.setting.resource.kind in BOUNDS for each in counts)
        running = f"{'may run as few as' if is_scaled else 'runs'} {pods} {'pod' if pods == 1 else 'pods'}"
        owner = workloads[0].label if len(workloads) == 1 else "what it covers"
        message = f"{budget.label} has `minAvailable: {limit.text}` and {owner} {running}, {EFFECT}."
    else:
        return
    settings = [Setting(budget, limit.path), *(each.setting for each in counts), Setting(budget, ("spec", "selector"))]
    yield Conflict(BLOCKED_DRAIN, "medium", message, budget.name, settings)


def _needed(least_up: Node, pods: int) -> int:
    """Kubernetes rounds a percentage up."""
    percent = whole_number(least_up, "%")
    return whole_number(least_up) or 0 if percent is None else ceil(pods * percent / 100)


def _covers(budget: Resource, workload: Resource) -> bool:
    selector, labels = body(budget).at("spec", "selector").value, body(workload).at(*LABELS).value
    if workload.namespace != budget.namespace or not isinstance(selector, dict) or not isinstance(labels, dict):
        return False
    try:
        return selects(selector, labels)
    except SHAPE_ERRORS:
        return False


RULES = RuleSet(
    "kubernetes",
    {BLOCKED_DRAIN: "A disruption budget lets no pod be evicted, or two budgets cover one pod."},
    change=[introduced(blocking_budgets, {BUDGET, "DaemonSet", *SCALABLE, *BOUNDS})],
)
