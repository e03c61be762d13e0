"""Applies the Pod Security Standards to what values spell out. What they leave out is the chart's to decide."""

from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.helm.rules.sections import sections
from mergeops.integrations.kubernetes.rules import pods_baseline, pods_restricted
from mergeops.integrations.kubernetes.rules.pod_parts import Part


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


RULES = RuleSet(
    "values",
    state=[pod_settings],
)
