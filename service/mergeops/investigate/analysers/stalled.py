"""Pods and rollouts that make no progress."""

from collections.abc import Iterator
from datetime import timedelta

from mergeops.apps.fields import value_at
from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SYMPTOM, Cause, FaultyField
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import sentence, some
from mergeops.kube.objects import Object, changed, condition, deletion_time, each_at, has_condition, title_of
from mergeops.kube.pod_specs import patience
from mergeops.kube.workloads import ready_pods, wanted_pods

REPAIRABLE = ("image", "command", "args", "resources", "envFrom", "readinessProbe", "livenessProbe", "startupProbe")
PATIENCE = timedelta(minutes=10)
SET_UP_FAILURES = ("FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox", "FailedPostStartHook")
# Each of these happens once or twice to many a pod that then starts.
REPEATS = 3


def outdated_pod(signals: Signals) -> Iterator[Cause]:
    """A StatefulSet whose template was changed, but which keeps the broken pod of the old one."""
    for workload, container in signals.failing_containers():
        pod, wanted = container.pod, value_at(workload.pod_spec, container.steps) or {}
        is_held = dig(workload.body, "spec", "podManagementPolicy") == "OrderedReady"
        if (
            not is_held
            or workload.is_current(pod)
            or not (container.waiting_reason or container.is_crashing(signals.now))
        ):
            continue
        if changed := [each for each in REPAIRABLE if wanted.get(each) and wanted[each] != container.spec.get(each)]:
            yield Cause(
                "stuck-rollout",
                workload.title,
                f"{title_of(pod)} fails with the old {some(changed)} of {container.name}. {workload.title} has a newer "
                "template, but does not replace a pod that is not ready: delete the pod.",
                [
                    facts.field(pod, "metadata", "labels", "controller-revision-hash"),
                    facts.field(workload.body, "status", "updateRevision"),
                ],
                log=signals.log(container),
                confidence=INFERRED,
                part=container.name,
            )


def not_ready(signals: Signals) -> Iterator[Cause]:
    """A pod that has long not been ready, for a reason that no other analyser knows."""
    for workload, pod in signals.sampled_pods():
        if has_condition(pod, "Ready") or deletion_time(pod) or dig(pod, "status", "phase") == "Failed":
            continue
        containers = Container.all_of(pod)
        events = [] if any(each.is_running for each in containers) else signals.events(pod, *SET_UP_FAILURES)
        allowed = max([PATIENCE.total_seconds(), *(patience(each.spec.get("startupProbe", {})) for each in containers)])
        is_overdue = (signals.now - changed(pod)).total_seconds() > allowed
        if is_overdue or sum(each.get("count", 1) for each in events) >= REPEATS:
            yield Cause(
                "not-ready",
                workload.title,
                f"{title_of(pod)} of {workload.title} does not become ready: {_why_not_ready(pod, events)}",
                [
                    facts.that(
                        pod, "is not ready", lambda fresh: not has_condition(fresh, "Ready"), ("status", "conditions")
                    )
                ],
                events=events[:1],
                confidence=INFERRED if events else SYMPTOM,
                follows=[workload.title],
            )


def _why_not_ready(pod: Object, events: list[Object]) -> str:
    if gates := each_at(pod, "spec", "schedulingGates"):
        return f"its scheduling gate {gates[0]['name']} has not been lifted."
    if not condition(pod, "PodScheduled"):
        return f"its scheduler, {pod['spec'].get('schedulerName')}, has not looked at it."
    return sentence(events[0].get("message") if events else condition(pod, "Ready").get("message"))


def stuck_deletion(signals: Signals) -> Iterator[Cause]:
    """A pod that was deleted long ago and is still there, which may hold up its replacement."""
    for workload, pod in signals.sampled_pods():
        if (deleted := deletion_time(pod)) and ready_pods(workload.body) < wanted_pods(workload.body):
            finalizers = each_at(pod, "metadata", "finalizers")
            why = f"its finalizer {some(finalizers)} remains" if finalizers else "its node has not let it go"
            yield Cause(
                "stuck-deletion",
                workload.title,
                f"{title_of(pod)} of {workload.title} has been terminating since {deleted:%Y-%m-%d %H:%M} UTC: {why}.",
                [facts.field(pod, "metadata", "deletionTimestamp")],
                confidence=INFERRED,
                follows=[workload.title],
            )


def stuck_rollout(signals: Signals) -> Iterator[Cause]:
    """A rollout that has stopped. If the new pods show why, this is only the effect."""
    for workload in signals.workloads:
        body, progress = workload.body, condition(workload.body, "Progressing")
        if dig(body, "spec", "paused") and wanted_pods(body) and not dig(body, "status", "replicas"):
            message = f"{workload.title} has no pods: spec.paused is true, so it makes none."
            proof = [facts.field(body, "status", "replicas")]
            yield Cause(
                "stuck-rollout",
                workload.title,
                message,
                proof,
                [FaultyField(body, ("spec", "paused"), False)],
                follows=[workload.title],
            )
        elif progress.get("status") == "False" and workload.is_troubled:
            updated = dig(body, "status", "updatedReplicas") or 0
            yield Cause(
                "stuck-rollout",
                workload.title,
                f"The rollout of {workload.title} is stuck, with {updated} of {wanted_pods(body)} pods updated: "
                f"{sentence(progress.get('message'))}",
                [facts.in_condition(body, "Progressing")],
                confidence=SYMPTOM,
                follows=[workload.title],
                effect=f"the rollout of {workload.title} is stuck",
            )
