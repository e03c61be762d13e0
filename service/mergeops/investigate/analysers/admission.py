"""Pods that the API server will not let a controller create."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mergeops.apps.fields import Selector, Steps, value_at
from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SHOWN, Cause, FaultyField, Suspect, blame_template
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import hint, near_miss, sentence
from mergeops.kube.objects import Object, condition, each_at, has_condition
from mergeops.kube.workloads import lacks_pods

PART = "(creation)"
PREAMBLE = re.compile(r"^.*?\"[^\"]*\" is (?:forbidden|invalid): |^Error creating: |^create .*? failed error: ")
EXCEEDED = re.compile(
    r"exceeded quota: (?P<quota>\S+), requested: (?P<asked>\S+), used: (?P<used>\S+), limited: (?P<hard>\S+)"
)
UNSTATED = re.compile(r"failed quota: (?P<quota>\S+): must specify (?P<what>.*)")
# What a refusal says, and the field that it then is about.
POD_FIELDS = {
    "PriorityClass": "priorityClassName",
    "RuntimeClass": "runtimeClassName",
    "hostPath|volume types": "volumes",
    "hostNetwork": "hostNetwork",
    "hostPID": "hostPID",
    "securityContext": "securityContext",
}
CONTAINER_FIELDS = {
    "securityContext": "securityContext",
    "usage per|request ratio|resources": "resources",
    "hostPort": "ports",
    "volumeMounts": "volumeMounts",
    "image": "image",
}


class RefusedCreation(NamedTuple):
    workload: Workload
    reason: str
    facts: list[facts.Fact]
    events: list[Object]


def refusals(signals: Signals) -> Iterator[RefusedCreation]:
    for workload in signals.workloads:
        for maker in filter(lacks_pods, workload.makers):
            short = facts.that(maker, "has fewer pods than it wants", lacks_pods)
            attempts = signals.events(maker, "FailedCreate", "SuccessfulCreate")
            # A refusal that a success has followed is over. Times are in whole seconds, so a tie is a refusal.
            refused = [each for each in attempts if each["reason"] == "FailedCreate"][:1]
            if has_condition(maker, "ReplicaFailure"):
                said = condition(maker, "ReplicaFailure").get("message", "")
                yield RefusedCreation(
                    workload, PREAMBLE.sub("", said), [facts.in_condition(maker, "ReplicaFailure"), short], []
                )
            elif refused and refused[0].get("lastTimestamp") == attempts[0].get("lastTimestamp"):
                yield RefusedCreation(workload, PREAMBLE.sub("", refused[0].get("message", "")), [short], refused)


def missing_service_account(signals: Signals) -> Iterator[Cause]:
    """A ServiceAccount that does not exist, so that no pod is created."""
    for workload, reason, proof, events in refusals(signals):
        if (found := re.search(r'serviceaccount "(.+?)" not found', reason)) and not signals.one(
            "ServiceAccount", found[1]
        ):
            name = found[1]
            nearest = near_miss(name, signals.names_of("ServiceAccount"))
            yield Cause(
                "missing-service-account",
                workload.title,
                f"{workload.title} cannot create pods: they run as ServiceAccount/{name}, "
                f"which does not exist.{hint(nearest)}",
                [
                    *proof,
                    *(
                        [facts.absent(Query("ServiceAccount", signals.namespace, name))]
                        if signals.knows("ServiceAccount")
                        else []
                    ),
                ],
                blame_template(workload, None, ("serviceAccountName",), nearest),
                [Suspect("ServiceAccount", name, ())],
                events,
                part=PART,
                origin=f"ServiceAccount/{name}",
            )


def quota_exceeded(signals: Signals) -> Iterator[Cause]:
    """A ResourceQuota that leaves no room for a pod, or that demands what the pod does not state."""
    for workload, reason, proof, events in refusals(signals):
        if found := EXCEEDED.search(reason):
            problem = f"allows {found['hard']}; {found['used']} is in use, and one more pod needs {found['asked']}"
            resources = [each.partition("=")[0] for each in found["hard"].split(",")]
            blamed = _demands(workload, resources)
            if dig(workload.body, "spec", "replicas"):
                blamed.append(FaultyField(workload.body, ("spec", "replicas")))
        elif found := UNSTATED.search(reason):
            problem = f"makes every container state {found['what']}"
            resources = re.findall(r"(?:limits\.|requests\.)?(?:cpu|memory)\b", found["what"])
            blamed = _demands(workload, resources)
        else:
            continue
        if quota := signals.one("ResourceQuota", found["quota"]):
            blamed += [FaultyField(quota, ("spec", "hard", each)) for each in resources]
        message = f"{workload.title} cannot create pods: ResourceQuota/{found['quota']} {problem}."
        yield Cause("quota", workload.title, message, proof, blamed, events=events, part=PART)


def _demands(workload: Workload, resources: list[str]) -> list[FaultyField]:
    spelt_out = (f"requests.{each}" if each in ("cpu", "memory") else each for each in resources)
    fields = [each.split(".", 1) for each in spelt_out if each.startswith(("requests.", "limits."))]
    return [
        blame
        for container in each_at(workload.pod_spec, "containers")
        for field in fields
        for blame in blame_template(
            workload, None, ("containers", Selector("name", container["name"]), "resources", *field)
        )
    ]


def admission_refused(signals: Signals) -> Iterator[Cause]:
    """A pod that admission refuses: Pod Security, a LimitRange, a webhook, a policy, or a class that does not exist."""
    for workload, reason, proof, events in refusals(signals):
        blamed = [
            each for steps in _fields(workload.pod_spec, reason) for each in blame_template(workload, None, steps)
        ]
        by = "a LimitRange refuses them" if re.search("usage per|request ratio", reason) else "admission refuses them"
        message = f"{workload.title} cannot create pods, as {by}: {sentence(reason)}"
        yield Cause(
            "admission",
            workload.title,
            message,
            proof,
            blamed,
            events=events,
            confidence=SHOWN if blamed else INFERRED,
            part=PART,
        )


def _fields(spec: Object, reason: str) -> list[Steps]:
    """Those that are set come first."""
    fields: list[Steps] = [
        ("containers", Selector("name", container["name"]), field)
        for words, field in CONTAINER_FIELDS.items()
        for container in each_at(spec, "containers")
        if re.search(words, reason)
    ]
    fields += [(field,) for words, field in POD_FIELDS.items() if re.search(words, reason)]
    return sorted(fields, key=lambda steps: not value_at(spec, steps))
