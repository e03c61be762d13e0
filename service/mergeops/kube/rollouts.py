"""Rollouts as git has them. They may have any shape, since rules read them before a server does."""

from collections.abc import Iterable
from typing import Any

from mergeops.core.resources import Resource, dig, items_at

AUTOSCALERS = ("HorizontalPodAutoscaler", "ScaledObject")
SCALING_DOWN = ("onsuccess", "progressively")


def is_rollout(resource: Resource) -> bool:
    return (resource.group, resource.kind) == ("argoproj.io", "Rollout")


def steps_of(rollout: Resource) -> list[Any]:
    return [each for _, each in items_at(rollout.body, "spec", "strategy", "canary", "steps")]


def refers_to(rollout: Resource, workload: Resource) -> bool:
    named = dig(rollout.body, "spec", "workloadRef")
    place = (dig(named, "kind"), dig(named, "name"), rollout.namespace)
    return is_rollout(rollout) and place == (workload.kind, workload.name, workload.namespace)


def scales_down(rollout: Resource) -> bool:
    """Whether its controller takes the pods of its Deployment away."""
    return dig(rollout.body, "spec", "workloadRef", "scaleDown") in SCALING_DOWN


def autoscalers_of(workload: Resource, among: Iterable[Resource]) -> list[Resource]:
    targets = ((each, dig(each.body, "spec", "scaleTargetRef")) for each in among if each.kind in AUTOSCALERS)
    wanted = (workload.kind, workload.name)
    return [each for each, named in targets if (dig(named, "kind") or "Deployment", dig(named, "name")) == wanted]


def has_gate(rollout: Resource) -> bool:
    """Whether an update stops somewhere until a person promotes it."""
    is_held = dig(rollout.body, "spec", "strategy", "blueGreen", "autoPromotionEnabled") is False
    return is_held or any(map(is_gate, steps_of(rollout)))


def is_gate(step: Any) -> bool:
    return dig(step, "pause") is not None and dig(step, "pause", "duration") is None


def weighted_service_of(rollout: Resource) -> Any:
    """The name of the TraefikService whose weights its controller sets."""
    return dig(rollout.body, "spec", "strategy", "canary", "trafficRouting", "traefik", "weightedTraefikServiceName")
