"""Tells a pod that is slow to start from one that never will."""

from collections.abc import Iterable

from mergeops.actions.kubernetes.pods import condition as condition
from mergeops.actions.kubernetes.pods import container_statuses, restarts_of
from mergeops.actions.kubernetes.pods import is_ready as is_ready
from mergeops.apply.verify.verdict import Verdict
from mergeops.apps.resources import dig
from mergeops.systems.cluster import Object

CANNOT_START = {
    "ErrImagePull": "cannot pull its image",
    "ImagePullBackOff": "cannot pull its image",
    "ErrImageNeverPull": "cannot pull its image",
    "InvalidImageName": "cannot pull its image",
    "CreateContainerConfigError": "cannot be configured",
}


def restarts(pods: Iterable[Object]) -> int:
    return sum(map(restarts_of, pods))


def definite_failure(pod: Object, *, may_retry: bool = False) -> str | None:
    """A Job `may_retry`: its own limit says how many crashes are too many."""
    for each in container_statuses(pod):
        who = f"The container {each['name']} of {pod['metadata']['name']}"
        reason = dig(each, "state", "waiting", "reason")
        if reason in CANNOT_START:
            return f"{who} {CANNOT_START[reason]} ({reason}): {dig(each, 'state', 'waiting', 'message')}"
        # Between two back-offs, a crashing container shows as terminated.
        has_crashed_again = dig(each, "state", "terminated", "exitCode") and each.get("restartCount")
        if not may_retry and (reason == "CrashLoopBackOff" or has_crashed_again):
            last = dig(each, "state", "terminated") or dig(each, "lastState", "terminated") or {}
            return f"{who} is in a crash loop: {last.get('reason')}, exit code {last.get('exitCode')}."
    return None


def judge_outcome(pod: Object) -> Verdict:
    """Of a pod that runs once. A termination message is the command's own output, so it is left out."""
    phase = dig(pod, "status", "phase")
    if phase == "Succeeded":
        return Verdict("ok", "It exited with 0.")
    if phase == "Failed":
        ended = dig(pod, "status", "containerStatuses", 0, "state", "terminated") or {}
        reason = dig(pod, "status", "reason") or ended.get("reason")
        code = f" with exit code {ended['exitCode']}" if ended else ""
        return Verdict("failed", f"It failed{code} ({reason}). The pod is kept for its logs.")
    if cause := definite_failure(pod):
        return Verdict("failed", cause)
    return Verdict("undelivered", "It is still running." if phase == "Running" else delay(pod))


def delay(pod: Object) -> str:
    """Why it is not ready yet."""
    waiting = (dig(each, "state", "waiting", "reason") for each in container_statuses(pod))
    unmet = (condition(pod, name).get("message") for name in ("PodScheduled", "Ready"))
    reason = next(filter(None, (*waiting, *unmet)), dig(pod, "status", "phase"))
    return f"{pod['metadata']['name']}: {reason}"
