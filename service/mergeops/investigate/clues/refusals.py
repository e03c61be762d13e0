"""Why the API server will not let a controller create its pods."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mergeops.investigate import facts
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.kube.objects import Object, condition, has_condition
from mergeops.kube.workloads import lacks_pods

PART = "(creation)"
PREAMBLE = re.compile(r"^.*?\"[^\"]*\" is (?:forbidden|invalid): |^Error creating: |^create .*? failed error: ")


class Refusal(NamedTuple):
    workload: Workload
    reason: str
    facts: list[facts.Fact]
    events: list[Object]


def refusals(signals: Signals) -> Iterator[Refusal]:
    for workload in signals.workloads:
        for maker in filter(lacks_pods, workload.makers):
            short = facts.that(maker, "has fewer pods than it wants", lacks_pods)
            attempts = signals.events(maker, "FailedCreate", "SuccessfulCreate")
            # A refusal that a success has followed is over. Times are in whole seconds, so a tie is a refusal.
            refused = [each for each in attempts if each["reason"] == "FailedCreate"][:1]
            if has_condition(maker, "ReplicaFailure"):
                said = condition(maker, "ReplicaFailure").get("message", "")
                yield Refusal(
                    workload, PREAMBLE.sub("", said), [facts.in_condition(maker, "ReplicaFailure"), short], []
                )
            elif refused and refused[0].get("lastTimestamp") == attempts[0].get("lastTimestamp"):
                yield Refusal(workload, PREAMBLE.sub("", refused[0].get("message", "")), [short], refused)
