"""What an object's own status says is wrong with it."""

from collections.abc import Callable
from datetime import timedelta

from mergeops.contracts.output import whole_words
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.tools.objects import age, built_in_name, elapsed
from mergeops.integrations.kubernetes.tools.pods import pod_problem
from mergeops.kube.objects import Object, each_at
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
