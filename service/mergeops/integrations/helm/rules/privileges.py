"""Finds the privileges that values ask a chart for: pods beyond the Pod Security Standards, RBAC rules, cluster-admin.

Only what the values spell out is judged. What they leave out is the chart's to decide.
"""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.helm.rules.sections import sections_by_name
from mergeops.integrations.kubernetes.rules import pods_baseline, pods_restricted
from mergeops.integrations.kubernetes.rules.pod_parts import Part
from mergeops.integrations.kubernetes.rules.roles import gained_rights
from mergeops.integrations.kubernetes.rules.sections import sections, setting_name

ADMIN_SWITCH = re.compile(r"(?:create|enable|use)?clusteradmin(?:role|rolebinding|access)?", re.IGNORECASE)


def pod_settings(values: Resource) -> Iterator[Violation]:
    # Charts put these keys anywhere, so each section is read as a pod, a security context and a volume.
    for section in sections(values):
        yield from pods_baseline.host_namespaces(section)
        yield from pods_baseline.security_context(section)
        yield from pods_baseline.host_port(section, section.node.at("hostPort"))
        yield from pods_restricted.root_user(section)
        yield from pods_restricted.privilege_escalation(section)
        if path := _host_path(section):
            yield pods_baseline.host_path(section, path, section.node.at("readOnly").is_true)


def _host_path(volume: Part) -> Node | None:
    source = volume.node.at("hostPath")
    if source.at("enabled").is_false or volume.node.at("type").text in ("persistentVolumeClaim", "pvc", "emptyDir"):
        return None
    return next((path for path in (source, source.at("path")) if path.text.startswith("/")), None)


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


RULES = RuleSet("values", state=[pod_settings, cluster_admin], change=[role_rules])
