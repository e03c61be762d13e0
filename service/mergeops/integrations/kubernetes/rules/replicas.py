"""Reads how many pods a workload runs, and what sets that number."""

from collections.abc import Sequence
from typing import NamedTuple

from mergeops.contracts.node import Node, body
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.conflicts import Setting
from mergeops.kube.rollouts import autoscalers_of

SCALABLE = ("Deployment", "StatefulSet", "ReplicaSet", "ReplicationController", "Rollout", "DeploymentConfig")
# Each bound's key, and what holds where it is not set.
BOUNDS = {
    "HorizontalPodAutoscaler": (("minReplicas", 1), ("maxReplicas", 1)),
    "ScaledObject": (("minReplicaCount", 0), ("maxReplicaCount", 100)),
}


class Count(NamedTuple):
    pods: int | None
    """None if it is filled in later."""
    setting: Setting


def scalers_of(workload: Resource, objects: Sequence[Resource]) -> list[Resource]:
    return [each for each in autoscalers_of(workload, objects) if each.namespace == workload.namespace]


def replica_range(workload: Resource, objects: Sequence[Resource]) -> tuple[Count, Count]:
    """The fewest pods that it runs, and the most."""
    if scalers := scalers_of(workload, objects):
        least, most = (_count(scalers[0], *bound) for bound in BOUNDS[scalers[0].kind])
        return least, most
    fixed = _count(workload, "replicas", 1)
    return fixed, fixed


def _count(resource: Resource, key: str, default: int) -> Count:
    written = body(resource).at("spec", key)
    return Count(default if written.value is None else whole_number(written), Setting(resource, written.path))


def whole_number(node: Node, suffix: str = "") -> int | None:
    digits = node.text.removesuffix(suffix)
    return int(digits) if node.text.endswith(suffix) and digits.isdecimal() and len(digits) < 10 else None
