"""What NetworkPolicies let through."""

from mergeops.kube.objects import Object, each_at
from mergeops.kube.pod_specs import port_number
from mergeops.kube.selectors import selects


def isolating(policies: list[Object], labels: dict[str, str], direction: str) -> list[Object]:
    """With none, all traffic passes. With any, only what one of their rules allows."""
    directed = (each for each in policies if direction in each_at(each, "spec", "policyTypes"))
    return [each for each in directed if selects(each["spec"].get("podSelector") or {}, labels)]


def opens(rule: Object, port: int, protocol: str, containers: list[Object]) -> bool:
    def covers(entry: Object) -> bool:
        first = port_number(entry.get("port", port), containers)
        return entry.get("protocol", "TCP") == protocol and bool(first and first <= port <= entry.get("endPort", first))

    return not rule.get("ports") or any(map(covers, rule["ports"]))
