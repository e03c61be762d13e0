"""A rollout that has stopped. If the new pods show why, this is only the effect."""

from collections.abc import Iterator

from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import SYMPTOM, Blame, Cause
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import sentence
from mergeops.kube.objects import condition
from mergeops.kube.workloads import wanted_pods


def analyse(signals: Signals) -> Iterator[Cause]:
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
                [Blame(body, ("spec", "paused"), False)],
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
