"""A pod that has long not been ready, for a reason that no other analyser knows."""

from collections.abc import Iterator
from datetime import timedelta

from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SYMPTOM, Cause
from mergeops.investigate.clues.probes import patience
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import sentence
from mergeops.kube.objects import Object, changed, condition, deletion_time, each_at, has_condition, title_of

PATIENCE = timedelta(minutes=10)
SET_UP_FAILURES = ("FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox", "FailedPostStartHook")
# Each of these happens once or twice to many a pod that then starts.
REPEATS = 3


def analyse(signals: Signals) -> Iterator[Cause]:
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
                f"{title_of(pod)} of {workload.title} does not become ready: {_why(pod, events)}",
                [
                    facts.that(
                        pod, "is not ready", lambda fresh: not has_condition(fresh, "Ready"), ("status", "conditions")
                    )
                ],
                events=events[:1],
                confidence=INFERRED if events else SYMPTOM,
                follows=[workload.title],
            )


def _why(pod: Object, events: list[Object]) -> str:
    if gates := each_at(pod, "spec", "schedulingGates"):
        return f"its scheduling gate {gates[0]['name']} has not been lifted."
    if not condition(pod, "PodScheduled"):
        return f"its scheduler, {pod['spec'].get('schedulerName')}, has not looked at it."
    return sentence(events[0].get("message") if events else condition(pod, "Ready").get("message"))
