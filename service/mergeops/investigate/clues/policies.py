"""What NetworkPolicies let through."""

from mergeops.investigate.clues.ports import port_number
from mergeops.investigate.signals.objects import listed
from mergeops.kube.cluster import Object
from mergeops.kube.selectors import selects


def isolating(policies: list[Object], labels: dict[str, str], direction: str) -> list[Object]:
    """With none, all traffic passes. With any, only what one of their rules allows."""
    directed = (each for each in policies if direction in listed(each, "spec", "policyTypes"))
    return [each for each in directed if selects(each["spec"].get("podSelector") or {}, labels)]


def opens(rule: Object, port: int, protocol: str, containers: list[Object]) -> bool:
    def covers(entry: Object) -> bool:
        first = port_number(entry.get("port", port), containers)
        return entry.get("protocol", "TCP") == protocol and bool(first and first <= port <= entry.get("endPort", first))

    return not rule.get("ports") or any(map(covers, rule["ports"]))
