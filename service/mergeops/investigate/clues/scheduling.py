"""Pods that no node will take, and the nodes that they ask for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.signals.handoff import Nodes
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.kube.objects import Object, condition, each_at, labels_of, name_of
from mergeops.kube.selectors import selects

PART = "(scheduling)"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


class Unscheduled(NamedTuple):
    workload: Workload
    pod: Object
    verdict: str
    """The scheduler's."""
    nodes: list[Object] | None
    """Those that its selector and affinity allow. None if the nodes are not known."""

    @property
    def opening(self) -> str:
        return f"No node takes the pods of {self.workload.title}:"

    @property
    def fact(self) -> facts.Fact:
        return facts.in_condition(self.pod, "PodScheduled")


def unscheduled(signals: Signals) -> Iterator[Unscheduled]:
    nodes = signals.found.get(Nodes().query)
    for workload, pod in signals.sampled_pods():
        if (scheduled := condition(pod, "PodScheduled")).get("reason") == "Unschedulable":
            verdict = re.split(r" (?:no new claims to deallocate, )?preemption: ", scheduled.get("message", ""))[0]
            yield Unscheduled(workload, pod, verdict, nodes and [each for each in nodes if allows(pod["spec"], each)])


def affinity_terms(spec: Object) -> list[Object]:
    return each_at(spec, "affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms")


def allows(spec: Object, node: Object) -> bool:
    def fits(term: Object) -> bool:
        by_field = {"matchExpressions": term.get("matchFields")}
        return selects(term, labels_of(node)) and selects(by_field, {"metadata.name": name_of(node)})

    terms = affinity_terms(spec)
    return selects({"matchLabels": dig(spec, "nodeSelector")}, labels_of(node)) and (not terms or any(map(fits, terms)))
