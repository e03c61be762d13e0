"""A pod that its node evicted or turned away, or that is on a node in trouble."""

from collections.abc import Iterator

from mergeops.apps.fields import Selector
from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, Cause, FaultyField, blame_container, blame_template
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.handoff import Nodes
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import sentence
from mergeops.kube.objects import Object, condition, each_at, has_condition, title_of

# Vendors add conditions of their own, for which True may well be good.
PRESSURES = ("MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable")


def node_trouble(signals: Signals) -> Iterator[Cause]:
    for workload, pod in signals.sampled_pods():
        name = pod["spec"].get("nodeName")
        for node in (signals.found.get(Nodes(name).query) or ()) if name else ():
            troubles = [each for each in PRESSURES if has_condition(node, each)]
            for trouble in (troubles if has_condition(node, "Ready") else ["Ready"])[:1]:
                state = "is not ready" if trouble == "Ready" else f"has {trouble}"
                said = sentence(condition(node, trouble).get("message"))
                yield Cause(
                    "node-pressure",
                    workload.title,
                    f"{workload.title} fails on {title_of(node)}, which {state}: {said}",
                    [facts.in_condition(node, trouble), facts.field(pod, "spec", "nodeName")],
                    confidence=INFERRED,
                    part="(node)",
                    origin=title_of(node),
                )
        if (reason := dig(pod, "status", "reason")) and reason != "DeadlineExceeded":
            said = sentence(dig(pod, "status", "message"))
            what = "evicted" if reason == "Evicted" else f"stopped ({reason})"
            yield Cause(
                "evicted",
                workload.title,
                f"Node/{name} {what} a pod of {workload.title}: {said}",
                [facts.field(pod, "status", "reason"), facts.field(pod, "status", "message")],
                _limits_exceeded(workload, pod, said),
                confidence=INFERRED,
                part="(node)",
            )


def _limits_exceeded(workload: Workload, pod: Object, said: str) -> list[FaultyField]:
    volumes = (each["name"] for each in each_at(pod, "spec", "volumes") if f'volume "{each["name"]}"' in said)
    blamed = [each for name in volumes for each in blame_template(workload, pod, ("volumes", Selector("name", name)))]
    limit = ("resources", "limits", "ephemeral-storage")
    for container in Container.all_of(pod) if "ephemeral" in said else ():
        blamed += blame_container(workload, container, *limit) if dig(container.spec, *limit) else []
    return blamed
