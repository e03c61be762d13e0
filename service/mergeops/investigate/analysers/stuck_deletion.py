"""A pod that was deleted long ago and is still there, which may hold up its replacement."""

from collections.abc import Iterator

from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, Cause
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import some
from mergeops.kube.objects import deletion_time, each_at, title_of
from mergeops.kube.workloads import ready_pods, wanted_pods


def analyse(signals: Signals) -> Iterator[Cause]:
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
