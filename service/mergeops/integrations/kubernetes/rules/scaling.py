"""Finds production workloads that are scaled to zero."""

from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource

COUNTS = ("replicas", "instances", "maxReplicas", "maxReplicaCount")


def stopped_workload(step: Transition) -> Iterator[Violation]:
    if not step.is_production or not step.before or not step.after:
        return
    for key in COUNTS:
        for violation in scaled_to_zero(body(step.before).at("spec", key), body(step.after).at("spec", key), key):
            if not any(_runs_pods_for(other, step.after) for other in step.all_after):
                yield violation


def scaled_to_zero(old: Node, new: Node, name: str) -> Iterator[Violation]:
    if new.text == "0" and old.text != "0":
        yield Violation(
            "loss/scaled-to-zero", "high", new.path, f"`{name}` goes to 0 in production, so nothing serves.", name
        )


def _runs_pods_for(other: Resource, workload: Resource) -> bool:
    """KEDA scales up from zero, and a Rollout takes a Deployment's pods over."""
    reference = {"ScaledObject": "scaleTargetRef", "Rollout": "workloadRef"}.get(other.kind)
    return reference is not None and body(other).at("spec", reference, "name").text == workload.name


RULES = RuleSet(
    "kubernetes", {"loss/scaled-to-zero": "A production workload is scaled to zero."}, change=[stopped_workload]
)
