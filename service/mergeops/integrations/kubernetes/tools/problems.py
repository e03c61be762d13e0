"""What an object's own status says is wrong with it, and a pod's state in kubectl's words."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from mergeops.contracts.output import whole_words
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.tools.objects import RECENT, age, built_in_name, elapsed
from mergeops.kube.objects import Object, condition, each_at
from mergeops.kube.pod_specs import serving_containers
from mergeops.kube.pods import NOT_YET_CREATED, container_statuses
from mergeops.kube.workloads import ready_pods, wanted_pods

MAX_PROBLEM_CHARS = 240
ONLY_THE_COUNT = "MinimumReplicasUnavailable"
STUCK = timedelta(minutes=5)
# Other conditions, such as `ScalingLimited` or `Suspended`, describe a state that may be meant.
BAD_UNLESS_TRUE = frozenset(
    {"Ready", "Available", "Established", "Healthy", "Synced", "Accepted", "Programmed", "AbleToScale", "ScalingActive"}
)
BAD_IF_TRUE = frozenset(
    {"Failed", "ReplicaFailure", "Degraded", "Stalled"}
    | {"MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable"}
)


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


def problem_of(body: Object) -> str | None:
    deleted = body["metadata"].get("deletionTimestamp")
    if deleted and elapsed(deleted) > STUCK:
        finalizers = ", ".join(each_at(body, "metadata", "finalizers"))
        return f"terminating for {age(deleted)}" + (f", waiting for {finalizers}" if finalizers else "")
    problem = JUDGES.get(built_in_name(body), _by_convention)(body)
    return problem and whole_words(problem, MAX_PROBLEM_CHARS)


def readiness(workload: Object) -> tuple[int, int]:
    """How many pods are ready, and how many are wanted."""
    return ready_pods(workload), wanted_pods(workload)


def _bad_conditions(body: Object) -> str | None:
    said = []
    for each in each_at(body, "status", "conditions"):
        name, status, reason = (str(dig(each, key) or "") for key in ("type", "status", "reason"))
        is_bad = status != "True" if name in BAD_UNLESS_TRUE else status == "True" and name in BAD_IF_TRUE
        if reason == "ProgressDeadlineExceeded" or (is_bad and reason != ONLY_THE_COUNT):
            said.append(f"{name}={status} {reason}".strip() + (f": {text}" if (text := dig(each, "message")) else ""))
    return "; ".join(said) or None


def _workload(body: Object) -> str | None:
    ready, wanted = readiness(body)
    shortfall = f"{ready} of {wanted} ready" if ready < wanted else None
    return "; ".join(filter(None, [shortfall, _bad_conditions(body)])) or None


def _deployment(body: Object) -> str | None:
    """Its old pods keep it fully ready while the new ones fail."""
    running, updated, unavailable = (
        dig(body, "status", key) or 0 for key in ("replicas", "updatedReplicas", "unavailableReplicas")
    )
    is_unfinished = running > updated and unavailable
    rollout = f"rollout unfinished: {updated} new and {running - updated} old pods, {unavailable} unavailable"
    return "; ".join(filter(None, [_workload(body), rollout if is_unfinished else None])) or None


def _node(body: Object) -> str | None:
    return "; ".join(filter(None, [_bad_conditions(body), dig(body, "spec", "unschedulable") and "cordoned"])) or None


def _service(body: Object) -> str | None:
    is_waiting = dig(body, "spec", "type") == "LoadBalancer" and not dig(body, "status", "loadBalancer", "ingress")
    return "its load balancer has no address" if is_waiting else None


def _by_convention(body: Object) -> str | None:
    """Most kinds, custom ones too, have conditions or a phase. Argo CD has a health."""
    states = (dig(body, "status", "phase"), dig(body, "status", "health", "status"))
    bad = (each for each in states if each in ("Pending", "Lost", "Failed", "Error", "Degraded", "Missing"))
    return _bad_conditions(body) or next(bad, None)


JUDGES: dict[str, Callable[[Object], str | None]] = {
    "Pod": pod_problem,
    "Node": _node,
    "Service": _service,
    "Deployment": _deployment,
    **dict.fromkeys(("StatefulSet", "DaemonSet", "ReplicaSet"), _workload),
}
