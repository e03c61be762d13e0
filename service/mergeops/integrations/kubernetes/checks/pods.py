"""Checks on single pods, and how to tell a pod that is slow to start from one that never will."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal

from mergeops.contracts.check import MISSING, CheckContext, ObjectCheck, Observation
from mergeops.core.resources import dig
from mergeops.kube.objects import Object, condition, content_digest, moment
from mergeops.kube.pod_specs import patience, serving_containers
from mergeops.kube.pods import container_statuses, is_ready, last_exit, restarts_of
from mergeops.kube.ports import HANDLERS

CANNOT_START = {
    "ErrImagePull": "cannot pull its image",
    "ImagePullBackOff": "cannot pull its image",
    "ErrImageNeverPull": "cannot pull its image",
    "InvalidImageName": "cannot pull its image",
    "CreateContainerConfigError": "cannot be configured",
}
# A container may well crash once or twice while what it needs is starting beside it.
RESTARTS_OF_A_LOOP = 3
MAX_SECONDS_AFTER_A_CRASH = 120
# From a probe's last failure until the restart shows in the pod's status.
KILL_SECONDS = 5


class PodReady(ObjectCheck):
    awaits_arrival = judges_health = True

    type: Literal["pod.ready"] = "pod.ready"

    @property
    def name(self) -> str:
        return f"{self.ref} stays ready, or exits with 0"

    def observe(self, context: CheckContext) -> Observation:
        pod = self.read(context.reader)
        return replace(judge_pod(pod), faults=(content_digest(pod),)) if pod else MISSING


class PodSucceeded(ObjectCheck):
    judges_health = True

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
        is_down = reason == "CrashLoopBackOff" or dig(each, "state", "terminated", "exitCode")
        if is_down and not may_retry and each.get("restartCount", 0) >= RESTARTS_OF_A_LOOP:
            last = last_exit(each)
            return f"{who} is in a crash loop: {last.get('reason')}, exit code {last.get('exitCode')}."
    return None


def stuck(cause: str) -> Observation:
    """The kubelet tries again, and a Secret, a registry or a database may be there by then."""
    return Observation("unready", cause, is_stuck=True)


def staying_up(pods: Sequence[Object], detail: str) -> Observation:
    """Of pods that are ready now."""
    return Observation("ok", detail, restarts=restarts_of(*pods), is_early=any(map(_may_yet_be_restarted, pods)))


def _may_yet_be_restarted(pod: Object) -> bool:
    """A container must outlive its liveness probe's patience, and by far the run in which it last crashed."""
    specs = {each["name"]: each for each in serving_containers(pod.get("spec", {}))}
    for status in container_statuses(pod):
        last, spec = last_exit(status), specs.get(status["name"], {})
        last_run = moment(last.get("finishedAt")) - moment(last.get("startedAt"))
        needed = min(2 * last_run.total_seconds(), MAX_SECONDS_AFTER_A_CRASH)
        liveness, readiness = (spec.get(each, {}) for each in ("livenessProbe", "readinessProbe"))
        if liveness and any(liveness.get(each) != readiness.get(each) for each in (*HANDLERS, "exec")):
            needed = max(needed, patience(liveness) + KILL_SECONDS)
        if (
            needed
            and (datetime.now(UTC) - moment(dig(status, "state", "running", "startedAt"))).total_seconds() < needed
        ):
            return True
    return False


def judge_pod(pod: Object) -> Observation:
    if dig(pod, "status", "phase") in ("Succeeded", "Failed") or definite_failure(pod):
        return judge_outcome(pod)
    if not is_ready(pod):
        return Observation("unready", f"It is not ready. {delay(pod)}", is_starting=True)
    if pod["spec"].get("restartPolicy", "Always") != "Always":
        return Observation("skipped", "Not checked to its end: it is still running.", restarts=restarts_of(pod))
    return staying_up([pod], "It is ready.")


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
        return stuck(cause)
    return Observation("undelivered", "It is still running." if phase == "Running" else delay(pod))


def delay(pod: Object) -> str:
    """Why it is not ready yet."""
    waiting = (dig(each, "state", "waiting", "reason") for each in container_statuses(pod))
    unmet = (condition(pod, name).get("message") for name in ("PodScheduled", "Ready"))
    reason = next(filter(None, (*waiting, *unmet)), dig(pod, "status", "phase"))
    code = next(filter(None, (last_exit(each).get("exitCode") for each in container_statuses(pod))), None)
    return f"{pod['metadata']['name']}: {reason}" + (f" (it last ended with exit code {code})" if code else "")
