"""Checks that a workload's new pods are ready. The state of its old pods does not count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from mergeops.contracts.check import MISSING, CheckContext, ObjectCheck, Observation, Readiness
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.checks.pods import definite_failure, delay, staying_up, stuck
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import (
    Object,
    condition,
    content_digest,
    created,
    deletion_time,
    has_condition,
    is_owned_by,
    last_seen,
    last_written,
    moment,
)
from mergeops.kube.pods import is_ready
from mergeops.kube.workloads import REVISION
from mergeops.registry import integrations

WORKLOADS = {
    ("apps", "Deployment"),
    ("apps", "StatefulSet"),
    ("apps", "DaemonSet"),
    ("batch", "Job"),
    ("argoproj.io", "Rollout"),
}


BUILT_IN_KINDS = ("Deployment", "StatefulSet", "DaemonSet", "Job")
# A quota may free up as old pods go, and a service account may be on its way. These will not pass.
ADMISSION_REFUSALS = ("violates PodSecurity", "denied the request", "denied request", "is invalid", "must specify")
# What had been unready for less than this may only have been starting.
TIME_TO_START = timedelta(minutes=5)


@dataclass(frozen=True)
class WorkloadState:
    body: Object
    pods: Sequence[Object] = ()
    replica_sets: Sequence[Object] = ()
    events: Sequence[Object] = ()
    """Warnings about the workload itself."""

    @classmethod
    def read(cls, body: Object, reader: Reader) -> "WorkloadState":
        namespace, labels = body["metadata"]["namespace"], dig(body, "spec", "selector", "matchLabels") or {}
        pods = reader.select("v1", "Pod", namespace, labels)
        if body["kind"] == "Deployment":
            return cls(body, pods, replica_sets=reader.select("apps/v1", "ReplicaSet", namespace, labels))
        return cls(body, pods, events=reader.warning_events(namespace, body["metadata"]["uid"]))


class WorkloadReady(ObjectCheck):
    awaits_arrival = judges_health = True

    type: Literal["ready"] = "ready"

    @property
    def name(self) -> str:
        return (
            f"{self.ref} completes" if self.kind == "Job" else f"The pods of {self.ref} are up to date and stay ready"
        )

    def observe(self, context: CheckContext) -> Observation:
        if not (body := self.read(context.reader)):
            return MISSING
        is_built_in = body["kind"] in BUILT_IN_KINDS
        found = judge_workload(WorkloadState.read(body, context.reader)) if is_built_in else None
        found = found and replace(found, faults=(content_digest(body),))
        # Another controller may run the pods of a workload that has none of its own.
        if not is_built_in or dig(body, "spec", "replicas") == 0:
            for integration in integrations():
                if integration.readiness:
                    readiness: Readiness = integration.load(integration.readiness)
                    found = readiness(body, found, context.reader) or found
        return found or Observation("skipped", f"Not checked: mergeops cannot tell when a {body['kind']} is ready.")

    def worked_at(self, then: datetime, context: CheckContext) -> bool | None:
        body = self.read(context.reader)
        if not body or not dig(body, "spec", "selector", "matchLabels"):
            return None
        return worked_at(WorkloadState.read(body, context.reader), then)


class CronJobRuns(ObjectCheck):
    awaits_arrival = judges_health = True

    type: Literal["runs"] = "runs"

    @property
    def name(self) -> str:
        return f"The next run of {self.ref} completes"

    def observe(self, context: CheckContext) -> Observation:
        if not (body := self.read(context.reader)):
            return MISSING
        if dig(body, "spec", "suspend"):
            return Observation("ok", "It is suspended, so it has none.")
        jobs = _owned(context.reader.select("batch/v1", "Job", self.namespace, {}), body)
        if runs := [each for each in jobs if created(each) > last_written(body)]:
            found = _judge_job(WorkloadState.read(max(runs, key=created), context.reader))
            if found.state != "undelivered":
                return replace(found, faults=(content_digest(body),))
        return Observation("skipped", "Not checked: no run has ended since it was changed.", restarts=0)


def judge_workload(workload: WorkloadState) -> Observation:
    body = workload.body
    if body["kind"] == "Job":
        return _judge_job(workload)
    if (dig(body, "status", "observedGeneration") or 0) < body["metadata"]["generation"]:
        return Observation("undelivered", "Its controller has not seen the change yet.")
    pods = new_pods(workload)
    wanted, is_rolled_out = _progress(body)
    ready = [pod for pod in pods if is_ready(pod)]
    count = f"{len(ready)} of {wanted} up-to-date pods are ready"
    if is_rolled_out and len(ready) >= wanted:
        return staying_up(pods, f"{count}.")
    cause = next(filter(None, map(definite_failure, pods)), None)
    if refusal := _refusal(workload, len(pods) < wanted):
        return Observation("failed", cause or refusal)
    if cause:
        return stuck(cause)
    if dig(body, "spec", "paused") or (
        dig(body, "spec", "updateStrategy", "type") == "OnDelete" and len(pods) < wanted
    ):
        return Observation("undelivered", f"{count}. It is paused, or updates its pods only when they are deleted.")
    reasons = [delay(pod) for pod in pods if not is_ready(pod)][:1] or _creation_failures(workload)
    return Observation(
        "unready", f"{count}. {reasons[0] if reasons else 'The rollout has not ended.'}", is_starting=True
    )


def worked_at(workload: WorkloadState, then: datetime) -> bool | None:
    """A rollout whose new pods fail leaves the old ones standing, and they show how things were."""

    def was_down(status: Object, since: datetime) -> bool:
        return status.get("status") == "False" and moment(status.get("lastTransitionTime")) < since

    older = [pod for pod in workload.pods if created(pod) < then and not deletion_time(pod)]
    for pod in (pod for pod in older if dig(pod, "status", "phase") not in ("Succeeded", "Failed")):
        since = then if definite_failure(pod) else then - TIME_TO_START
        if was_down(condition(pod, "Ready") or condition(pod, "PodScheduled"), since):
            return False
    if was_down(condition(workload.body, "Available"), then - TIME_TO_START):
        return False
    return True if any(map(is_ready, older)) else None


def _judge_job(job: WorkloadState) -> Observation:
    if has_condition(job.body, "Complete"):
        return Observation("ok", "It has completed.")
    if (failed := condition(job.body, "Failed")).get("status") == "True":
        return Observation("failed", f"It has failed ({failed.get('reason')}): {failed.get('message')}")
    if dig(job.body, "spec", "suspend"):
        return Observation("skipped", "Not checked: it is suspended.")
    pods = _owned(job.pods, job.body)
    failures = (definite_failure(pod, may_retry=True) for pod in pods)
    if refusal := _refusal(job, not pods):
        return Observation("failed", refusal)
    if cause := next(filter(None, failures), None):
        return stuck(cause)
    return Observation("undelivered", "It has not completed yet.", is_starting=True)


def _progress(body: Object) -> tuple[int, bool]:
    """How many new pods there must be, and whether the controller is done."""
    status = body.get("status", {})
    if body["kind"] == "DaemonSet":
        wanted = status.get("desiredNumberScheduled", 0)
        return wanted, min(status.get("updatedNumberScheduled", 0), status.get("numberAvailable", 0)) >= wanted
    replicas = body["spec"].get("replicas", 1)
    wanted = max(0, replicas - (dig(body, "spec", "updateStrategy", "rollingUpdate", "partition") or 0))
    is_whole = status.get("replicas", 0) == replicas == status.get("availableReplicas", 0)
    return wanted, is_whole and status.get("updatedReplicas", 0) >= wanted


def new_pods(workload: WorkloadState) -> list[Object]:
    body = workload.body
    if body["kind"] == "Deployment":
        current = _new_replica_set(workload)
        return _owned(workload.pods, current) if current else []
    if body["kind"] == "StatefulSet":
        label, value = "controller-revision-hash", dig(body, "status", "updateRevision")
    else:
        label = "pod-template-generation"
        value = dig(body, "metadata", "annotations", "deprecated.daemonset.template.generation")
    return [pod for pod in _owned(workload.pods, body) if dig(pod, "metadata", "labels", label) == value]


def _new_replica_set(workload: WorkloadState) -> Object | None:
    revision = dig(workload.body, "metadata", "annotations", REVISION)
    owned = _owned(workload.replica_sets, workload.body)
    return next((each for each in owned if dig(each, "metadata", "annotations", REVISION) == revision), None)


def _owned(objects: Sequence[Object], owner: Object) -> list[Object]:
    return [each for each in objects if is_owned_by(each, owner) and not deletion_time(each)]


def _refusal(workload: WorkloadState, lacks_pods: bool) -> str | None:
    progress, current = condition(workload.body, "Progressing"), _new_replica_set(workload)
    # The condition outlives the rollout that it is about, and names that rollout's ReplicaSet.
    is_current = current and f'"{current["metadata"]["name"]}"' in progress.get("message", "")
    if progress.get("reason") == "ProgressDeadlineExceeded" and is_current:
        return f"The rollout passed its progress deadline: {progress['message']}"
    refusals = (text for text in _creation_failures(workload) if any(words in text for words in ADMISSION_REFUSALS))
    return next((f"Its pods are not admitted: {text}" for text in refusals if lacks_pods), None)


def _creation_failures(workload: WorkloadState) -> list[str]:
    if workload.body["kind"] == "Deployment":
        failure = condition(_new_replica_set(workload) or {}, "ReplicaFailure")
        return [failure["message"]] if failure.get("status") == "True" else []
    # Events linger for an hour, so only those since the spec was last written are about it.
    recent = (each for each in workload.events if last_seen(each) >= last_written(workload.body))
    return [each["message"] for each in recent if each.get("reason") == "FailedCreate"]
