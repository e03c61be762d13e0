"""Where each kind of workload keeps its pod."""

from collections.abc import Iterator
from typing import Any

from mergeops.core.resources import FieldPath, Resource, dig, items_at

TEMPLATE: FieldPath = ("spec", "template", "spec")
POD_SPEC_PATHS: dict[str, FieldPath] = {
    "Pod": ("spec",),
    "PodTemplate": ("template", "spec"),
    "CronJob": ("spec", "jobTemplate", "spec", "template", "spec"),
    "ScaledJob": ("spec", "jobTargetRef", "template", "spec"),
    "DaemonSet": TEMPLATE,
    "Deployment": TEMPLATE,
    "DeploymentConfig": TEMPLATE,
    "Job": TEMPLATE,
    "ReplicaSet": TEMPLATE,
    "ReplicationController": TEMPLATE,
    "Rollout": TEMPLATE,
    "StatefulSet": TEMPLATE,
}
CONTAINER_LISTS = ("containers", "initContainers", "ephemeralContainers")


def pod_spec_path(resource: Resource) -> FieldPath | None:
    """None for what holds no pod, such as a Rollout that refers to a Deployment's."""
    if resource.family != "kubernetes":
        return None
    if path := POD_SPEC_PATHS.get(resource.kind):
        return path if isinstance(dig(resource.body, *path), dict) else None
    # Custom workloads, such as Knative's Service, embed a pod template where a Deployment does.
    return TEMPLATE if isinstance(dig(resource.body, *TEMPLATE, "containers"), list) else None


def containers(resource: Resource) -> Iterator[tuple[FieldPath, dict[str, Any]]]:
    """The main containers, then the init and ephemeral ones."""
    if spec := pod_spec_path(resource):
        for key in CONTAINER_LISTS:
            yield from (member for member in items_at(resource.body, *spec, key) if isinstance(member[1], dict))
