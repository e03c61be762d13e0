"""Finds wildcards and ways to escalate among the rights that a role gains.

It compares rights, not text, so narrowing, splitting or reordering a role's rules reports nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.severity import Severity

RBAC = "rbac.authorization.k8s.io"
READ = ("get", "list", "watch")
WRITE = ("create", "update", "patch")
# Besides the built-in groups, those whose objects make a controller deploy anything.
POWERFUL_GROUP_SUFFIXES = (".k8s.io", "argoproj.io", "fluxcd.io", "kyverno.io")
POWERFUL_NAMES = {"cluster-admin", "system:masters"}


class Right(NamedTuple):
    group: str
    resource: str
    verb: str


class Escalation(NamedTuple):
    group: str
    resources: Sequence[str]
    verbs: Sequence[str]
    effect: str
    only_cluster_wide: bool = False


ESCALATIONS = [
    Escalation(RBAC, ["clusterroles", "roles"], ["escalate", "bind"], "give themselves rights they do not have"),
    Escalation("", ["users", "groups", "serviceaccounts"], ["impersonate"], "act as someone else"),
    Escalation("", ["serviceaccounts/token"], ["create"], "act as any service account in reach"),
    Escalation("", ["pods/exec", "pods/attach"], ["create", "get"], "run commands in other workloads"),
    Escalation("", ["pods/ephemeralcontainers"], ["update", "patch"], "run commands in other workloads"),
    Escalation("", ["secrets"], READ, "read the secrets of every namespace", True),
    Escalation("", ["nodes/proxy"], ["create", "get"], "run commands in any pod through the kubelet", True),
    Escalation(
        "certificates.k8s.io", ["certificatesigningrequests/approval"], WRITE, "approve client certificates", True
    ),
    Escalation("admissionregistration.k8s.io", ["mutatingwebhookconfigurations"], WRITE, "rewrite any object", True),
]


class PolicyRule:
    def __init__(self, node: Node) -> None:
        self.node = node
        self.groups, self.resources, self.verbs, self.names = (
            set(node.at(key).texts) for key in ("apiGroups", "resources", "verbs", "resourceNames")
        )

    def covers(self, group: str, resource: str) -> bool:
        any_parent = "*/" + resource.partition("/")[2]
        return bool(self.groups & {group, "*"} and self.resources & {resource, any_parent, "*"})

    def grants(self, right: Right) -> bool:
        return self.covers(right.group, right.resource) and bool(self.verbs & {right.verb, "*"})

    def wildcard_rights(self) -> Iterator[Right]:
        groups, resources, verbs = sorted(self.groups), sorted(self.resources), sorted(self.verbs)
        if "*" in self.resources:
            yield from map(Right._make, product(groups, ["*"], verbs))
        if "*" in self.verbs:
            yield from map(Right._make, product(groups, resources, ["*"]))

    def first_gained(self, rights: Iterable[Right], old: Sequence["PolicyRule"]) -> Right | None:
        as_wide = [rule for rule in old if not rule.names or (self.names and self.names <= rule.names)]
        return next((right for right in rights if not any(rule.grants(right) for rule in as_wide)), None)

    def cause(self, right: Right, old: Sequence["PolicyRule"]) -> Node:
        """The verb, if it is what is new or alarming about a right; otherwise the resource."""
        is_alarming = right.verb not in (*READ, *WRITE) and not any(right.verb in rule.verbs for rule in old)
        by_verb = is_alarming or any(rule.covers(right.group, right.resource) for rule in old)
        key, wanted = ("verbs", right.verb) if by_verb else ("resources", right.resource)
        return next((entry for entry in self.node.at(key) if entry.text == wanted), self.node.at(key))


def role_rights(step: Transition) -> Iterator[Violation]:
    if step.after and step.after.group == RBAC and step.after.kind in ("Role", "ClusterRole"):
        old, new = body(step.before).at("rules"), body(step.after).at("rules")
        yield from gained_rights(old, new, is_cluster_wide=step.after.kind == "ClusterRole")


def gained_rights(before: Iterable[Node], after: Iterable[Node], is_cluster_wide: bool) -> Iterator[Violation]:
    old = [PolicyRule(node) for node in before]
    for rule in map(PolicyRule, after):
        # A wildcard implies many escalations; naming it once says it all.
        yield from list(_wildcard(rule, old, is_cluster_wide)) or _escalations(rule, old, is_cluster_wide)


def grants_everything(rules: Iterable[Node]) -> bool:
    return any(rule.grants(Right("*", "*", "*")) and not rule.names for rule in map(PolicyRule, rules))


def _wildcard(rule: PolicyRule, old: Sequence[PolicyRule], is_cluster_wide: bool) -> Iterator[Violation]:
    if not (right := rule.first_gained(rule.wildcard_rights(), old)):
        return
    severity: Severity = "medium"
    if is_cluster_wide and grants_everything([rule.node]):
        severity = "critical"
    elif not rule.names and any(map(_is_powerful, rule.groups)):
        severity = "high"
    verb = "every verb" if right.verb == "*" else f"`{right.verb}`"
    resource = "every resource" if right.resource == "*" else f"`{right.resource}`"
    group = {"*": "every API group", "": "the core API group"}.get(right.group, f"`{right.group}`")
    message = f"The role grants {verb} on {resource} in {group}; a wildcard also covers whatever is added later."
    yield Violation("access/rbac-wildcard", severity, rule.cause(right, old).path, message, ":".join(right))


def _is_powerful(group: str) -> bool:
    return ("." not in group or group.endswith(POWERFUL_GROUP_SUFFIXES)) and not group.endswith("metrics.k8s.io")


def _escalations(rule: PolicyRule, old: Sequence[PolicyRule], is_cluster_wide: bool) -> Iterator[Violation]:
    if rule.names and not rule.names & POWERFUL_NAMES:
        return
    for way in ESCALATIONS:
        rights = [Right(way.group, resource, verb) for resource in way.resources for verb in way.verbs]
        # Whoever could `list` secrets gains nothing by `watch`, so a way is new only for a resource that had none.
        held = {right.resource for right in rights if not rule.first_gained([right], old)}
        gained = next((right for right in rights if rule.grants(right) and right.resource not in held), None)
        if gained and (is_cluster_wide or not way.only_cluster_wide):
            message = f"The role grants `{gained.verb}` on `{gained.resource}`, so its holders can {way.effect}."
            yield Violation("access/rbac-escalation", "high", rule.cause(gained, old).path, message, gained.resource)


RULES = RuleSet(
    "kubernetes",
    {
        "access/rbac-wildcard": "A role gains a wildcard verb or resource.",
        "access/rbac-escalation": "A role gains a right that leads to more rights.",
    },
    change=[role_rights],
)
