"""Checks on single pods, and how to tell a pod that is slow to start from one that never will."""

from typing import Literal

from mergeops.contracts.check import (
    MISSING,
    CheckContext,
    ObjectCheck,
    Observation,
)
from mergeops.core.resources import dig
from mergeops.kube.objects import Object, condition
from mergeops.kube.pods import container_statuses, last_exit

CANNOT_START = {
    "ErrImagePull": "cannot pull its image",
    "ImagePullBackOff": "cannot pull its image",
    "ErrImageNeverPull": "cannot pull its image",
    "InvalidImageName": "cannot pull its image",
    "CreateContainerConfigError": "cannot be configured",
}


class PodSucceeded(ObjectCheck):
    type: Literal["succeeded"] = "succeeded"

    @property
    def name(self) -> str:
        return f"{self.ref} exits with 0"

    def observe(self, context: CheckContext) -> Observation:
        pod = self.read(context.reader)
        return judge_outcome(pod) if pod else MISSING


class NodeDrained(ObjectCheck):
    type: Literal["drained"] = "drained"

    @property
    def name(self) -> str:
        return f"{self.ref} runs only DaemonSet and static pods"

    def observe(self, context: CheckContext) -> Observation:
        if left := context.reader.pods_to_evict(self.object):
            return Observation("unready", f"Other pods on it: {len(left)}.")
        return Observation("ok", "No other pod is left.")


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
            last = last_exit(each)
            return f"{who} is in a crash loop: {last.get('reason')}, exit code {last.get('exitCode')}."
    return None


def judge_outcome(pod: Object) -> Observation:
    """Of a pod that runs once. A termination message is the command's own output, so it is left out."""
    phase = dig(pod, "status", "phase")
    if phase == "Succeeded":
        return Observation("ok", "It exited with 0.")
    if phase == "Failed":
        ended = dig(pod, "status", "containerStatuses", 0, "state", "terminated") or {}
        reason = dig(pod, "status", "reason") or ended.get("reason")
        code = f" with exit code {ended['exitCode']}" if ended else ""
        return Observation("failed", f"It failed{code} ({reason}). The pod is kept for its logs.")
    if cause := definite_failure(pod):
        return Observation("failed", cause)
    return Observation("undelivered", "It is still running." if phase == "Running" else delay(pod))


def delay(pod: Object) -> str:
    """Why it is not ready yet."""
    waiting = (dig(each, "state", "waiting", "reason") for each in container_statuses(pod))
    unmet = (condition(pod, name).get("message") for name in ("PodScheduled", "Ready"))
    reason = next(filter(None, (*waiting, *unmet)), dig(pod, "status", "phase"))
    return f"{pod['metadata']['name']}: {reason}"
