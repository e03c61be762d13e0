"""Finds network policies, Cilium's and Calico's included, that are removed or stop restricting traffic."""

from collections.abc import Iterator, Sequence

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.kube.pod_specs import pod_spec_path

KINDS = {"NetworkPolicy", "GlobalNetworkPolicy", "CiliumNetworkPolicy", "CiliumClusterwideNetworkPolicy"}
PEERS = {"ingress": "from", "egress": "to"}
WORLD = {"0.0.0.0/0", "::/0", "world", "all"}


def removed_policy(step: Transition) -> Iterator[Violation]:
    policy = step.before
    if not policy or step.after or policy.kind not in KINDS:
        return
    if not step.all_after or (
        _selects_workload(policy, step.all_before) and not _selects_workload(policy, step.all_after)
    ):
        return  # What it protected goes with it.
    if directions := _unguarded(policy, step.all_after):
        severity: Severity = "medium" if _selector(policy) else "high"
        pods = "the pods it selected" if _selector(policy) else "any pod"
        message = f"The policy is removed, so it no longer restricts {' or '.join(directions)} for {pods}."
        yield Violation("exposure/network-policy", severity, (), message)


def opened_policy(step: Transition) -> Iterator[Violation]:
    if not step.after or step.after.kind not in KINDS:
        return
    if step.before and _selector(step.before).value == _selector(step.after).value:
        for direction in _unguarded(step.before, step.all_after):
            message = f"The policy no longer restricts {direction}."
            field = ("spec", "policyTypes" if body(step.before).at("spec", "policyTypes") else direction)
            yield Violation("exposure/network-policy", "medium", field, message, direction)
    # Policies add up, so a new one can open what another closed. Where none existed, everything was open.
    earlier = [policy for policy in step.all_before if _is_policy_for(policy, step.after)]
    for direction in PEERS:
        was_restricted = any(direction in _directions(policy) for policy in earlier)
        known = {ports for policy in earlier for ports, _ in _open_rules(policy, direction)}
        for ports, rule in _open_rules(step.after, direction) if was_restricted and "" not in known else ():
            if ports not in known:
                severity: Severity = "high" if direction == "ingress" and not ports else "medium"
                where = f"port {ports}" if ports else "every port"
                message = f"The policy allows {direction} {PEERS[direction]} anywhere on {where}."
                yield Violation("exposure/network-policy", severity, rule.path, message, f"{direction}:{ports}")


def _specs(policy: Resource) -> list[Node]:
    return list(body(policy).at("specs")) or [body(policy).at("spec")]


def _selector(policy: Resource) -> Node:
    """Empty when the policy selects every pod."""
    selectors = (_specs(policy)[0].at(key) for key in ("podSelector", "endpointSelector", "nodeSelector", "selector"))
    return next((found for found in selectors if any(found) or found.text not in ("", "all()")), Node(None))


def _directions(policy: Resource) -> set[str]:
    specs = _specs(policy)
    if declared := specs[0].at("policyTypes").texts or specs[0].at("types").texts:
        return {direction.lower() for direction in declared}
    implied = {key for key in PEERS for spec in specs if spec.at(key) or spec.at(f"{key}Deny")}
    return implied | {"ingress"} if policy.group == "networking.k8s.io" else implied


def _is_policy_for(other: Resource, policy: Resource) -> bool:
    """Whether `other` is a policy that surely selects the pods that `policy` does."""
    if other.kind not in KINDS or other.namespace not in (policy.namespace, None):
        return False
    return not _selector(other) or _selector(other).value == _selector(policy).value


def _unguarded(policy: Resource, remaining: Sequence[Resource]) -> list[str]:
    guarded = {direction for other in remaining if _is_policy_for(other, policy) for direction in _directions(other)}
    return sorted(_directions(policy) - guarded)


def _selects_workload(policy: Resource, resources: Sequence[Resource]) -> bool:
    wanted = {(label.key, label.text) for label in _selector(policy).at("matchLabels")}
    pod_labels = (
        body(resource).at(*path[:-1], "metadata", "labels")
        for resource in resources
        if (path := pod_spec_path(resource))
    )
    return any(wanted <= {(label.key, label.text) for label in labels} for labels in pod_labels)


def _open_rules(policy: Resource, direction: str) -> Iterator[tuple[str, Node]]:
    """The rules that allow any peer, once for each port that they name, or once with none."""
    peers = PEERS[direction]
    for rule in (rule for spec in _specs(policy) for rule in spec.at(direction)):
        if policy.group == "networking.k8s.io":
            blocks = [peer.at("ipBlock") for peer in rule.at(peers)]
            sources, ports = [block.at("cidr") for block in blocks if not block.at("except")], list(rule.at("ports"))
            if not blocks:
                sources = [Node("all", rule.path)]
        else:
            blocks = [block.at("cidr") for block in rule.at(f"{peers}CIDRSet") if not block.at("except")]
            sources = [*rule.at(f"{peers}Entities"), *rule.at(f"{peers}CIDR"), *blocks]
            ports = [port for entry in rule.at("toPorts") for port in entry.at("ports")]
        if source := next((source for source in sources if source.text in WORLD), None):
            yield from ((port, source) for port in [port.at("port").text for port in ports] or [""])


RULES = RuleSet(
    "kubernetes",
    {"exposure/network-policy": "A network policy is removed or opened."},
    change=[removed_policy, opened_policy],
)
