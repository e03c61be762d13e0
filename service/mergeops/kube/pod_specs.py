"""Where each kind of workload keeps its pod, and which containers and ports that pod has."""

from collections.abc import Iterator
from typing import Any

from mergeops.core.resources import FieldPath, Resource, dig, items_at
from mergeops.kube.objects import Object, each_at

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


def serving_containers(pod_spec: Object) -> list[Object]:
    """The main containers and the sidecars, which run for as long as the pod does."""
    sidecars = (each for each in each_at(pod_spec, "initContainers") if each.get("restartPolicy") == "Always")
    return [*each_at(pod_spec, "containers"), *sidecars]


def declared_ports(container: Object) -> dict[int, Object]:
    return {each["containerPort"]: each for each in each_at(container, "ports")}


def port_number(port: int | str, containers: list[Object]) -> int | None:
    """Resolves a Service's `targetPort` or a probe's port. None if no container has a port of that name."""
    named = (number for each in containers for number, spec in declared_ports(each).items() if spec.get("name") == port)
    return port if isinstance(port, int) else next(named, None)


def patience(probe: Object) -> int:
    """For how many seconds a probe may fail before the kubelet acts on it."""
    return int(probe.get("initialDelaySeconds", 0) + probe.get("periodSeconds", 10) * probe.get("failureThreshold", 3))


def spec_path(body: Object) -> FieldPath:
    return POD_SPEC_PATHS.get(body["kind"], TEMPLATE)


def template_of(body: Object) -> Object:
    """A workload's pod template. A pod is its own."""
    return dig(body, *spec_path(body)[:-1]) or {}
