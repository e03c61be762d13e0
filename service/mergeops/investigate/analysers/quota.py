"""A ResourceQuota that leaves no room for a pod, or that demands what the pod does not state."""

import re
from collections.abc import Iterator

from mergeops.apps.fields import Selector
from mergeops.core.resources import dig
from mergeops.investigate.cause import Blame, Cause, blame_template
from mergeops.investigate.clues.refusals import PART, refusals
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.kube.objects import each_at

EXCEEDED = re.compile(
    r"exceeded quota: (?P<quota>\S+), requested: (?P<asked>\S+), used: (?P<used>\S+), limited: (?P<hard>\S+)"
)
UNSTATED = re.compile(r"failed quota: (?P<quota>\S+): must specify (?P<what>.*)")


def analyse(signals: Signals) -> Iterator[Cause]:
    for workload, reason, proof, events in refusals(signals):
        if found := EXCEEDED.search(reason):
            problem = f"allows {found['hard']}; {found['used']} is in use, and one more pod needs {found['asked']}"
            resources = [each.partition("=")[0] for each in found["hard"].split(",")]
            blamed = _demands(workload, resources)
            if dig(workload.body, "spec", "replicas"):
                blamed.append(Blame(workload.body, ("spec", "replicas")))
        elif found := UNSTATED.search(reason):
            problem = f"makes every container state {found['what']}"
            resources = re.findall(r"(?:limits\.|requests\.)?(?:cpu|memory)\b", found["what"])
            blamed = _demands(workload, resources)
        else:
            continue
        if quota := signals.one("ResourceQuota", found["quota"]):
            blamed += [Blame(quota, ("spec", "hard", each)) for each in resources]
        message = f"{workload.title} cannot create pods: ResourceQuota/{found['quota']} {problem}."
        yield Cause("quota", workload.title, message, proof, blamed, events=events, part=PART)


def _demands(workload: Workload, resources: list[str]) -> list[Blame]:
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
