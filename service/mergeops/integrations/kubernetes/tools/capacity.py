"""Adds up what pods ask for, as the scheduler does, and spells the amounts."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from mergeops.kube.objects import Object, each_at
from mergeops.kube.quantities import amount

Side = Literal["requests", "limits"]
SIDES: tuple[Side, ...] = ("requests", "limits")
COMPUTE = ("cpu", "memory")
PARTIAL = "Partial: only pods in this repository's namespaces are counted, so the real sums may be higher."


def asked_by(pod: Object, side: Side, resource: str) -> Decimal:
    """Init containers run one at a time, each beside the sidecars that started before it."""
    sidecars = peak = Decimal(0)
    for each in each_at(pod, "spec", "initContainers"):
        own = amount(each, "resources", side, resource)
        peak = max(peak, sidecars + own)
        sidecars += own if each.get("restartPolicy") == "Always" else 0
    running = sum((amount(each, "resources", side, resource) for each in each_at(pod, "spec", "containers")), sidecars)
    total = amount(pod, "spec", "resources", side, resource) or max(peak, running)
    return total + amount(pod, "spec", "overhead", resource) if total or side == "requests" else total


class Demand:
    """The sums for one node."""

    def __init__(self, resources: Iterable[str] = COMPUTE) -> None:
        self.pods = 0
        self.sums = {(side, resource): Decimal(0) for resource in resources for side in SIDES}

    def add(self, pod: Object) -> Object:
        self.pods += 1
        for side, resource in self.sums:
            self.sums[side, resource] += asked_by(pod, side, resource)
        return pod


def spelled(resource: str, value: Decimal) -> str:
    if resource == "cpu":
        return f"{value * 1000:.0f}m"
    is_bytes = resource in ("memory", "ephemeral-storage") or resource.startswith("hugepages-")
    return f"{value / 2**20:.0f}Mi" if is_bytes else f"{value:.0f}"


def share(resource: str, value: Decimal, whole: Decimal) -> str:
    return spelled(resource, value) + (f" ({value / whole:.0%})" if whole else "")
