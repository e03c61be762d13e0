"""A pod that requests more than any node has to give."""

import re
from collections.abc import Iterator

from mergeops.core.resources import dig
from mergeops.investigate.cause import INFERRED, SHOWN, Blame, Cause, blame_container
from mergeops.investigate.clues.scheduling import PART, unscheduled
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.kube.quantities import amount


def analyse(signals: Signals) -> Iterator[Cause]:
    for each in unscheduled(signals):
        problems, blamed, confidence = [], [], INFERRED
        for resource in re.findall(r"Insufficient ([\w./-]*\w)", each.verdict):
            steps = ("resources", "requests", resource)
            requests = [(dig(container.spec, *steps), container) for container in Container.all_of(each.pod)]
            request, largest = max(requests, key=lambda pair: amount(pair[0]))
            most = max(
                (dig(node, "status", "allocatable", resource) or "0" for node in each.nodes or ()),
                key=amount,
                default=None,
            )
            lack = "no node has that much free"
            if most is not None and amount(request) > amount(most):
                lack, confidence = f"the largest node has {most}", SHOWN
            problems.append(f"the container {largest.name} requests {request} of {resource}, and {lack}")
            # With no request, the limit stands in for it.
            blamed += blame_container(each.workload, largest, *steps)
            if dig(largest.spec, "resources", "limits", resource) == request:
                blamed += blame_container(each.workload, largest, "resources", "limits", resource)
        if problems:
            if confidence < SHOWN and dig(each.workload.body, "spec", "replicas"):
                blamed.append(Blame(each.workload.body, ("spec", "replicas")))
            message = f"{each.opening} {'; '.join(problems)}."
            yield Cause(
                "unschedulable", each.workload.title, message, [each.fact], blamed, confidence=confidence, part=PART
            )
