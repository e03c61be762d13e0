"""Checks that a Rollout has taken a change as far as its steps allow, or has stopped as it was told to."""

from dataclasses import replace
from typing import Literal

from mergeops.contracts.check import MISSING, CheckContext, ObjectCheck, Observation
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.checks.pods import definite_failure, delay
from mergeops.integrations.rollouts.client import API_VERSION, HASH_LABEL, Rollout
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.objects import Object, controller_of, deletion_time
from mergeops.kube.pods import is_ready, restarts_of
from mergeops.kube.rollouts import SCALING_DOWN

UNSEEN = Observation("undelivered", "Its controller has not seen the change yet.")


class RolloutStopped(ObjectCheck):
    judges_health = True

    type: Literal["rollout.stopped"] = "rollout.stopped"
    how: Literal["paused", "aborted"]

    @property
    def name(self) -> str:
        return f"{self.ref} is {self.how}" + (", and its stable pods serve" if self.how == "aborted" else "")

    def observe(self, context: CheckContext) -> Observation:
        body = self.read(context.reader)
        return look_at_stopped(self, Rollout(body), context.reader) if body else MISSING


def pods_of(reader: Reader, rollout: Rollout, pod_hash: str) -> list[Object]:
    """The pods of one revision, without those that are being deleted."""
    found = reader.select("v1", "Pod", rollout.ref.namespace, {HASH_LABEL: pod_hash})
    replica_set = {"kind": "ReplicaSet", "name": f"{rollout.ref.name}-{pod_hash}"}
    return [each for each in found if replica_set.items() <= controller_of(each).items() and not deletion_time(each)]


def readiness(workload: Object, own: Observation | None, reader: Reader) -> Observation | None:
    """The state of a Rollout, or of the one that runs a Deployment's pods."""
    if workload["kind"] != "Rollout":
        return own and _with_its_rollout(own, workload, reader)
    rollout = Rollout(workload)
    referenced = reader.get(rollout.workload) if rollout.workload else None
    return judge_rollout(rollout, referenced, pods_of(reader, rollout, rollout.pod_hash))


def _with_its_rollout(own: Observation, workload: Object, reader: Reader) -> Observation:
    """A Deployment with no replicas is ready whatever its template says. A Rollout may be running that template."""
    if workload["kind"] != "Deployment" or workload["spec"].get("replicas") != 0 or own.state != "ok":
        return own
    metadata = workload["metadata"]
    try:
        found = map(Rollout, reader.select(API_VERSION, "Rollout", metadata["namespace"], {}))
    except UnknownKindError:
        return own
    except ApiError as error:
        if error.status != 403:
            raise
        return replace(own, detail=f"{own.detail} Whether a Rollout runs its pods could not be read.")
    for rollout in found:
        if rollout.workload and rollout.workload[1:3] == ("Deployment", metadata["name"]):
            observation = judge_rollout(rollout, workload, pods_of(reader, rollout, rollout.pod_hash))
            return replace(observation, detail=f"Rollout/{rollout.ref.name} runs its pods. {observation.detail}")
    return own


def judge_rollout(rollout: Rollout, workload: Object | None, pods: list[Object]) -> Observation:
    seen = rollout.status.get("workloadObservedGeneration")
    is_template_seen = not workload or str(seen) == str(workload["metadata"]["generation"])
    if not rollout.is_observed or (not is_template_seen and "InvalidSpec" not in rollout.status.get("message", "")):
        return UNSEEN
    if rollout.phase == "Degraded":
        return Observation("failed", rollout.waits_for)
    if cause := next(filter(None, map(definite_failure, pods)), None):
        return Observation("failed", cause)
    waiting = [each for each in pods if not is_ready(each)]
    count = f"{len(pods) - len(waiting)} of {len(pods)} up-to-date pods are ready."
    if waiting:
        return Observation("unready", f"{count} {delay(waiting[0])}")
    if not pods and rollout.replicas and rollout.weight and not rollout.is_held:
        return Observation("unready", f"It has no up-to-date pod. {rollout.waits_for}")
    is_whole = rollout.phase == "Healthy" or (rollout.is_held and not rollout.is_updating)
    if is_whole and _awaits_scale_down(rollout, workload):
        return Observation("undelivered", f"{count} Its Deployment has not been scaled down yet.")
    if (is_whole and len(pods) >= rollout.replicas) or rollout.is_at_planned_pause:
        return Observation("ok", f"{count} {rollout.waits_for}", restarts=restarts_of(*pods))
    # An analysis may rightly outlast the time that verification has.
    return Observation("undelivered", f"{count} {rollout.waits_for}")


def look_at_stopped(check: RolloutStopped, rollout: Rollout, reader: Reader) -> Observation:
    if not rollout.is_observed:
        return UNSEEN
    if check.how == "paused":
        return Observation("ok", f"It is held at {rollout.position}.") if rollout.is_held else _not(check, rollout)
    if not rollout.is_aborted:
        return _not(check, rollout)
    stable = [each for each in pods_of(reader, rollout, rollout.stable_hash) if is_ready(each)]
    count = f"{len(stable)} of {rollout.replicas} stable pods are ready"
    if len(stable) < rollout.replicas:
        return Observation("unready", f"{count}.")
    if _is_still_serving(rollout, reader):
        return Observation("unready", f"{count}, but the aborted revision still gets traffic.")
    return Observation("ok", f"{count}, and the aborted revision gets no traffic.", restarts=restarts_of(*stable))


def _not(check: RolloutStopped, rollout: Rollout) -> Observation:
    return Observation("failed", f"It is not {check.how}. {rollout.waits_for}")


def _is_still_serving(rollout: Rollout, reader: Reader) -> bool:
    """Behind a router or a preview Service, its pods linger for a while with no traffic."""
    if rollout.is_blue_green:
        return bool(dig(rollout.status, "blueGreen", "activeSelector") != rollout.stable_hash)
    if rollout.strategy.get("trafficRouting"):
        return bool(dig(rollout.status, "canary", "weights", "canary", "weight"))
    return bool(pods_of(reader, rollout, rollout.pod_hash))


def _awaits_scale_down(rollout: Rollout, workload: Object | None) -> bool:
    """The controller does that only at the first revision."""
    is_due = rollout.revision == "1" and dig(rollout.spec, "workloadRef", "scaleDown") in SCALING_DOWN
    return is_due and bool(dig(workload, "spec", "replicas"))
