"""A workload with all that it owns, and which of its pods are worth a closer look."""

from dataclasses import dataclass
from datetime import datetime

from mergeops.core.caching import cached_property
from mergeops.core.resources import dig
from mergeops.investigate.signals.container import STABLE_AFTER, Container
from mergeops.kube.objects import (
    Object,
    changed,
    controller_of,
    created,
    deletion_time,
    has_condition,
    labels_of,
    name_of,
    title_of,
    uid_of,
)
from mergeops.kube.pod_specs import template_of
from mergeops.kube.workloads import REVISION, is_finished, lacks_pods, ready_pods, wanted_pods

MAX_SAMPLED_PODS = 3


def stand_in_for_controller(body: Object) -> Object | None:
    """For one of a kind that is not read, such as an operator's. It has a name, and no spec."""
    owner = controller_of(body)
    metadata = {"name": owner.get("name"), "uid": owner.get("uid"), "namespace": body["metadata"]["namespace"]}
    return {"kind": owner["kind"], "metadata": metadata} if owner else None


@dataclass(frozen=True)
class Workload:
    body: Object
    children: list[Object]
    """Its ReplicaSets, ControllerRevisions or Jobs."""
    pods: list[Object]
    now: datetime

    @property
    def kind(self) -> str:
        return str(self.body["kind"])

    @property
    def title(self) -> str:
        return title_of(self.body)

    @property
    def pod_spec(self) -> Object:
        return template_of(self.body).get("spec") or {}

    @property
    def pod_labels(self) -> dict[str, str]:
        return labels_of(template_of(self.body))

    @cached_property
    def makers(self) -> list[Object]:
        """What makes its pods now: itself, its newest ReplicaSet, or the Jobs since the last that succeeded."""
        if self.kind == "CronJob":
            jobs = sorted(self.children, key=created, reverse=True)
            last = next((each for each in jobs if is_finished(each)), None)
            failed = [last] if last and has_condition(last, "Failed") and not self.body["spec"].get("suspend") else []
            return [each for each in jobs if not is_finished(each)][:MAX_SAMPLED_PODS] + failed
        if sets := [each for each in self.children if each["kind"] == "ReplicaSet"]:
            return [
                max(sets, key=lambda each: (int(dig(each, "metadata", "annotations", REVISION) or 0), created(each)))
            ]
        return [] if has_condition(self.body, "Complete") else [self.body]

    def is_current(self, pod: Object) -> bool:
        """Whether it was made from the template as that is now."""
        if revisions := [each for each in self.children if each["kind"] == "ControllerRevision"]:
            newest = max(revisions, key=lambda each: each["revision"])
            return name_of(newest).endswith(labels_of(pod).get("controller-revision-hash", ""))
        return not self.children or controller_of(pod).get("uid") in [uid_of(each) for each in self.makers]

    @cached_property
    def failing_pods(self) -> list[Object]:
        """The current ones first, and of those the newest."""
        failing = [each for each in self.pods if self._is_failing(each)]
        return sorted(failing, key=lambda each: (self.is_current(each), created(each)), reverse=True)

    @cached_property
    def sampled_pods(self) -> list[Object]:
        """One for each way of failing, so that many replicas cost no more reads than one."""
        distinct: dict[object, Object] = {}
        for pod in self.failing_pods:
            distinct.setdefault(self._way_of_failing(pod), pod)
        return list(distinct.values())[:MAX_SAMPLED_PODS]

    @cached_property
    def failing_containers(self) -> list[Container]:
        """Of the sampled pods. Those of a pod that was evicted or deleted are not at fault."""
        pods = (each for each in self.sampled_pods if not dig(each, "status", "reason") and not deletion_time(each))
        return [each for pod in pods for each in Container.all_of(pod) if each.is_failing(self.now)]

    @property
    def is_troubled(self) -> bool:
        is_short = ready_pods(self.body) < wanted_pods(self.body)
        return (
            is_short
            or bool(self.failing_pods)
            or any(lacks_pods(each) or has_condition(each, "Failed") for each in self.makers)
        )

    def _is_failing(self, pod: Object) -> bool:
        phase, is_batch = dig(pod, "status", "phase"), self.kind in ("Job", "CronJob")
        if deleted := deletion_time(pod):
            return self.now - deleted > STABLE_AFTER
        if phase == "Succeeded":
            return False
        if is_batch and not (self.makers and self.is_current(pod)):
            return False
        if phase == "Failed" and is_batch:
            # One failed attempt is what a Job's retries are for.
            return any(has_condition(job, "Failed") or (dig(job, "status", "failed") or 0) > 1 for job in self.makers)
        if phase == "Failed":
            # An evicted pod stays listed long after it was replaced.
            is_short = ready_pods(self.body) < wanted_pods(self.body)
            is_recent = self.now - changed(pod) < STABLE_AFTER
            return self.kind == "Pod" or (is_recent and (is_short or self._recent_losses > 1))
        return not has_condition(pod, "Ready") or any(each.is_crashing(self.now) for each in Container.all_of(pod))

    @cached_property
    def _recent_losses(self) -> int:
        lost = (each for each in self.pods if dig(each, "status", "phase") == "Failed")
        return sum(self.now - changed(each) < STABLE_AFTER for each in lost)

    def _way_of_failing(self, pod: Object) -> object:
        containers = tuple(
            (
                each.name,
                each.last_exit.get("exitCode") if each.is_crashing(self.now) else "Image" in each.waiting_reason,
            )
            for each in Container.all_of(pod)
            if each.is_failing(self.now)
        )
        fate = dig(pod, "status", "reason") or bool(deletion_time(pod))
        return self.is_current(pod), has_condition(pod, "PodScheduled"), fate, containers
