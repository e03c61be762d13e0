"""A pod's state in kubectl's words, and what is wrong with it."""

from typing import Any

from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.tools.objects import RECENT, age, elapsed
from mergeops.kube.objects import Object, condition, each_at
from mergeops.kube.pod_specs import serving_containers
from mergeops.kube.pods import NOT_YET_CREATED, container_statuses


def failing_container(pod: Object) -> dict[str, Any] | None:
    """The status of the first one that has crashed or cannot start."""
    return next((each for each in container_statuses(pod) if _failure(each)), None)


def pod_status(pod: Object) -> str:
    if pod["metadata"].get("deletionTimestamp"):
        return "Terminating"
    if reason := dig(pod, "status", "reason"):
        return str(reason)
    if failing := failing_container(pod):
        return f"{'Init:' * (failing in each_at(pod, 'status', 'initContainerStatuses'))}{_failure(failing)}"
    waiting = (dig(each, "state", "waiting", "reason") for each in container_statuses(pod))
    phase = dig(pod, "status", "phase") or "Unknown"
    return "Completed" if phase == "Succeeded" else str(next(filter(None, waiting), phase))


def ready_containers(pod: Object) -> str:
    names = {each["name"] for each in serving_containers(pod["spec"])}
    return f"{sum(each['name'] in names and each['ready'] for each in container_statuses(pod))}/{len(names)}"


def pod_problem(pod: Object) -> str | None:
    if dig(pod, "status", "phase") == "Succeeded" or pod["metadata"].get("deletionTimestamp"):
        return None
    if reason := dig(pod, "status", "reason"):
        return f"{reason}: {dig(pod, 'status', 'message')}"
    if failing := failing_container(pod):
        state = failing["state"]
        if ended := state.get("terminated") or (_failure(failing) == "CrashLoopBackOff" and _last_end(failing)):
            return f"{failing['name']} {_ending(ended)}"
        return f"{failing['name']}: {state['waiting'].get('message') or _failure(failing)}"
    if (scheduled := condition(pod, "PodScheduled")).get("status") == "False":
        return f"{scheduled.get('reason')}: {scheduled.get('message')}"
    # Between two crashes, a pod looks well.
    for each in container_statuses(pod):
        if (ended := _last_end(each)).get("finishedAt") and elapsed(ended["finishedAt"]) < RECENT:
            return f"{each['name']} {_ending(ended)}"
    ready = condition(pod, "Ready")
    return None if ready.get("status") == "True" else str(ready.get("message") or "not ready")


def _failure(status: dict[str, Any]) -> str | None:
    if (ended := dig(status, "state", "terminated")) and ended["exitCode"]:
        return str(ended.get("reason") or "Error")
    reason = dig(status, "state", "waiting", "reason")
    return None if reason in NOT_YET_CREATED else reason


def _last_end(status: dict[str, Any]) -> dict[str, Any]:
    return dig(status, "lastState", "terminated") or {}


def _ending(ended: dict[str, Any]) -> str:
    when = f" {age(ended['finishedAt'])} ago" if ended.get("finishedAt") else ""
    return f"ended{when}: {ended.get('reason') or 'Error'}, exit code {ended['exitCode']}"
