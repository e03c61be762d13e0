"""What the pods that mergeops writes have in common, and what a live pod's status says."""

from typing import Any

from mergeops.core.resources import dig
from mergeops.kube.objects import Object, each_at, has_condition

NOBODY = 65534
# Together, these two meet the restricted Pod Security Standard.
POD_SECURITY = {
    "runAsNonRoot": True,
    "runAsUser": NOBODY,
    "runAsGroup": NOBODY,
    "seccompProfile": {"type": "RuntimeDefault"},
}
CONTAINER_SECURITY = {
    "allowPrivilegeEscalation": False,
    "readOnlyRootFilesystem": True,
    "capabilities": {"drop": ["ALL"]},
}


# These reasons for waiting only say that the container's turn has not come, or that its volumes have not.
NOT_YET_CREATED = frozenset({"ContainerCreating", "PodInitializing"})


def is_ready(pod: Object) -> bool:
    return has_condition(pod, "Ready")


def container_statuses(pod: Object) -> list[dict[str, Any]]:
    keys = ("initContainerStatuses", "containerStatuses")
    return [each for key in keys for each in each_at(pod, "status", key)]


def restarts_of(*pods: Object) -> int:
    return sum(each.get("restartCount", 0) for pod in pods for each in container_statuses(pod))


def last_exit(status: Object) -> Object:
    """How a container's latest finished run ended. Empty if none has."""
    return dig(status, "state", "terminated") or dig(status, "lastState", "terminated") or {}


def spell_taint(taint: Object) -> str:
    return f"{taint['key']}{'=' + taint['value'] if taint.get('value') else ''}:{taint['effect']}"
