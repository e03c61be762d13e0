"""What a live workload's status says about its pods."""

from mergeops.core.resources import dig
from mergeops.kube.objects import Object, has_condition

WORKLOAD_KINDS = ("Deployment", "StatefulSet", "DaemonSet", "CronJob", "Job")
REVISION = "deployment.kubernetes.io/revision"


def wanted_pods(body: Object) -> int:
    if body["kind"] == "DaemonSet":
        return dig(body, "status", "desiredNumberScheduled") or 0
    return dig(body, "spec", "replicas") or 0


def ready_pods(body: Object) -> int:
    return dig(body, "status", "numberReady" if body["kind"] == "DaemonSet" else "readyReplicas") or 0


def updated_pods(body: Object) -> int:
    return dig(body, "status", "updatedNumberScheduled" if body["kind"] == "DaemonSet" else "updatedReplicas") or 0


def is_finished(job: Object) -> bool:
    return has_condition(job, "Complete") or has_condition(job, "Failed")


def lacks_pods(body: Object) -> bool:
    """Whether a controller has made fewer pods than it wants."""
    status = body.get("status", {})
    if body["kind"] == "Job":
        return not (is_finished(body) or status.get("active") or dig(body, "spec", "suspend"))
    return bool(
        status.get("currentNumberScheduled" if body["kind"] == "DaemonSet" else "replicas", 0) < wanted_pods(body)
    )
