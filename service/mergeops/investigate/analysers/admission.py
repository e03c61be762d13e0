"""A pod that admission refuses: Pod Security, a LimitRange, a webhook, a policy, or a class that does not exist."""

import re
from collections.abc import Iterator

from mergeops.apps.fields import Selector, Steps, value_at
from mergeops.investigate.cause import INFERRED, SHOWN, Cause, blame_template
from mergeops.investigate.clues.refusals import PART, refusals
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import sentence
from mergeops.kube.objects import Object, each_at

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


def analyse(signals: Signals) -> Iterator[Cause]:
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
