"""A StatefulSet whose template was changed, but which keeps the broken pod of the old one."""

from collections.abc import Iterator

from mergeops.apps.fields import value_at
from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, Cause
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import some
from mergeops.kube.objects import title_of

REPAIRABLE = ("image", "command", "args", "resources", "envFrom", "readinessProbe", "livenessProbe", "startupProbe")


def analyse(signals: Signals) -> Iterator[Cause]:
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
