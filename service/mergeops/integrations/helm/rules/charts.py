"""Finds a chart with no exact version where no Kubernetes object names it: in a kustomization, or a dependency."""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules import pinning


def floating_chart(resource: Resource) -> Iterator[Violation]:
    name, version = resource.body["name"], resource.body["version"]
    if resource.body["repository"] and "${" not in version and not pinning.EXACT_VERSION.fullmatch(version):
        yield pinning.unpinned_chart(name, version, ("version",))


RULES = RuleSet("chart", state=[floating_chart])
