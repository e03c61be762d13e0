"""Finds a role's rules that grant nothing. The API server takes any text for a group, a resource or a verb."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.core.spelling import mistyped
from mergeops.kube.kinds import BUILT_IN

VERSIONED_GROUP = "effect/versioned-api-group"
IDLE_GRANT = "effect/idle-grant"
GROUP_WITH_VERSION = re.compile(r"(?:([a-z0-9.-]+)/)?v\d+(?:(?:alpha|beta)\d+)?")
VERBS = ("create", "delete", "deletecollection", "get", "list", "patch", "update", "watch")
# People write these for a verb. Other words may be the special verbs of an API, such as `use` or `bind`.
MEANT_VERBS = {
    "read": "get",
    "write": "update",
    "edit": "update",
    "remove": "delete",
    "put": "update",
    "post": "create",
}
GROUPS_WITH_FEW_KINDS = ("", "core", "apps", "batch", "autoscaling", "policy", "extensions", "networking.k8s.io")


def idle_grants(resource: Resource) -> Iterator[Violation]:
    for rule in body(resource).at("rules") if resource.group == "rbac.authorization.k8s.io" else ():
        yield from _versioned_groups(rule.at("apiGroups"))
        yield from _unknown_verbs(rule.at("verbs"))
        yield from _unknown_resources(rule)


def _versioned_groups(groups: Node) -> Iterator[Violation]:
    for group in groups:
        found = GROUP_WITH_VERSION.fullmatch(group.text)
        if found and {found[1] or "", "*"}.isdisjoint(groups.texts):
            meant = found[1] or '""'
            message = f"`apiGroups` takes no version, so `{group.text}` grants nothing. Write `{meant}`."
            yield Violation(VERSIONED_GROUP, "medium", group.path, message, group.text, meant, "warning")


def _unknown_verbs(verbs: Node) -> Iterator[Violation]:
    for verb in (each for each in verbs if each.text not in VERBS):
        meant = MEANT_VERBS.get(verb.text) or mistyped(verb.text, VERBS)
        if meant and {meant, "*"}.isdisjoint(verbs.texts):
            message = f"`{verb.text}` is no verb of the API, so it grants nothing. Did you mean `{meant}`?"
            yield Violation(IDLE_GRANT, "medium", verb.path, message, verb.text, in_plan="warning")


def _unknown_resources(rule: Node) -> Iterator[Violation]:
    """Only where every group is a built-in one, and no resource of the rule is granted as it was meant."""
    groups, names = set(rule.at("apiGroups").texts), [each.partition("/")[0] for each in rule.at("resources").texts]
    if not groups or not groups <= set(GROUPS_WITH_FEW_KINDS):
        return
    for node, name in zip(rule.at("resources"), names, strict=True):
        plural = mistyped(name, [each.plural for each in BUILT_IN])
        kind = next((each for each in BUILT_IN if name.lower() in (each.plural, each.name.lower())), None)
        if not (kind := kind or next((each for each in BUILT_IN if each.plural == plural), None)):
            continue
        if kind.plural not in names:
            problem = f"`{name}` is no resource's name, so it grants nothing. Did you mean `{kind.plural}`?"
        elif kind.group not in groups:
            group = f"`{kind.group}`" if kind.group else 'the core group, `""`'
            problem = f"`{name}` is in {group}, which this rule's `apiGroups` lacks, so it grants nothing."
        else:
            continue
        # Upstream roles often keep such an entry beside a right one, for old versions of Kubernetes.
        is_all_idle = not any(each.plural in names and each.group in groups for each in BUILT_IN)
        if "extensions" not in groups:
            yield Violation(IDLE_GRANT, "medium" if is_all_idle else "low", node.path, problem, name, in_plan="warning")


RULES = RuleSet(
    "kubernetes",
    {
        VERSIONED_GROUP: "A role names an API group with its version, so that rule grants nothing.",
        IDLE_GRANT: "A role names a verb that does not exist, or a resource under a wrong name or API group.",
    },
    state=[idle_grants],
)
