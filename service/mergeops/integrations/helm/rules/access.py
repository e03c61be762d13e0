"""Finds RBAC rules and cluster-admin bindings that values ask a chart for."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.helm.rules.sections import sections, sections_by_name, setting_name
from mergeops.integrations.kubernetes.rules.pod_parts import Part
from mergeops.integrations.kubernetes.rules.roles import gained_rights

ADMIN_SWITCH = re.compile(r"(?:create|enable|use)?clusteradmin(?:role|rolebinding|access)?", re.IGNORECASE)


def role_rules(step: Transition) -> Iterator[Violation]:
    old = sections_by_name(step.before)
    for section in sections(step.after):
        for key, rules in _rule_lists(section).items():
            before = old[section.name].node.at(key) if section.name in old else Node(None)
            yield from gained_rights(before, rules, _is_cluster_wide(section, key))


def _rule_lists(section: Part) -> dict[str, Node]:
    lists = (member for member in section.node if isinstance(member.value, list))
    return {rules.key: rules for rules in lists if any(rule.at("verbs") for rule in rules)}


def _is_cluster_wide(section: Part, key: str) -> bool:
    kind = section.node.at("kind").text or section.node.at("type").text
    return (
        kind == "ClusterRole"
        or "cluster" in setting_name(section, key).lower()
        or section.node.at("clusterRole").is_true
    )


def cluster_admin(values: Resource) -> Iterator[Violation]:
    for section in sections(values):
        for setting in section.node:
            name = setting_name(section, setting.key)
            if cause := _admin_request(setting, name):
                message = f"`{name}` binds the release to `cluster-admin`, which gives it control of the whole cluster."
                yield Violation("access/cluster-admin", "critical", cause.path, message, name)


def _admin_request(setting: Node, name: str) -> Node | None:
    if ADMIN_SWITCH.fullmatch(setting.key):
        return next((switch for switch in (setting, setting.at("enabled")) if switch.is_true), None)
    roles = list(setting) if isinstance(setting.value, list) else [setting]
    is_about_roles = "role" in name.lower() or "rbac" in name.lower()
    return next((role for role in roles if is_about_roles and role.text == "cluster-admin"), None)


RULES = RuleSet(
    "values",
    state=[cluster_admin],
    change=[role_rules],
)
