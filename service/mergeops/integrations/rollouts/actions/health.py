"""Whether a Rollout is fit to be given more traffic."""

from dataclasses import dataclass, field

from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.objects import controller_of
from mergeops.integrations.rollouts.client import HASH_LABEL, INCONCLUSIVE, Rollout
from mergeops.kube.cluster import Object, Reader
from mergeops.kube.pods import is_ready, restarts_of

BAD_ANALYSES = ("Failed", "Error", "Inconclusive")


def pods_of(reader: Reader, rollout: Rollout, pod_hash: str) -> list[Object]:
    found = reader.select("v1", "Pod", rollout.ref.namespace, {HASH_LABEL: pod_hash})
    owner = f"ReplicaSet/{rollout.ref.name}-{pod_hash}"
    return [each for each in found if controller_of(each) == owner and not dig(each, "metadata", "deletionTimestamp")]


def unready(pods: list[Object]) -> list[str]:
    return [each["metadata"]["name"] for each in pods if not is_ready(each)]


@dataclass
class Health:
    """Remembers each pod's restarts from when it first saw it."""

    _restarts: dict[str, int] = field(default_factory=dict)

    def trouble(self, rollout: Rollout, pods: list[Object], *, ignores_step_analysis: bool) -> str | None:
        if rollout.is_aborted or rollout.phase == "Degraded" or rollout.is_held:
            return rollout.waits_for
        excused = dig(rollout.status, "canary", "currentStepAnalysisRunStatus") if ignores_step_analysis else None
        for run in (each for each in rollout.analyses if each["status"] in BAD_ANALYSES and each != excused):
            return f"The analysis {run['name']} ended as {run['status']}. {run.get('message', '')}".strip()
        if INCONCLUSIVE in rollout.pauses and not excused:
            return rollout.waits_for
        for pod in pods:
            if restarts_of(pod) > self._restarts.setdefault(pod["metadata"]["uid"], restarts_of(pod)):
                return f"Its new pod {pod['metadata']['name']} has restarted."
        # It pauses only once its pods are ready.
        if rollout.pauses and (names := unready(pods)):
            return f"Its new pod {names[0]} is not ready."
        if rollout.pauses and not pods and rollout.replicas and (rollout.weight or rollout.is_blue_green):
            return "It has no new pod."
        return None
