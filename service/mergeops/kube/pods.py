"""What the pods that mergeops writes have in common, and what a live pod's status says."""

from typing import Any

from mergeops.core.resources import items_at
from mergeops.kube.cluster import Object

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


def condition(body: Object, name: str) -> dict[str, Any]:
    return next((each for _, each in items_at(body, "status", "conditions") if each["type"] == name), {})


def is_ready(pod: Object) -> bool:
    return condition(pod, "Ready").get("status") == "True"


def container_statuses(pod: Object) -> list[dict[str, Any]]:
    keys = ("initContainerStatuses", "containerStatuses")
    return [each for key in keys for _, each in items_at(pod, "status", key)]


def restarts_of(pod: Object) -> int:
    return sum(each.get("restartCount", 0) for each in container_statuses(pod))
