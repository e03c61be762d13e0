"""Finds values that choose an image by a tag that moves, and charts that are named with no exact version."""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.pinning import EXACT_VERSION, moving_image, tag_of, unpinned_chart
from mergeops.integrations.kubernetes.rules.sections import sections


def images(values: Resource) -> Iterator[Violation]:
    # No tag means the chart's own version, not `latest`.
    for section in sections(values):
        node = section.node
        if node.at("digest") or node.at("sha"):
            continue
        yield from moving_image(section, node.at("image"), tag_of(node.at("image").text))
        yield from moving_image(section, node.at("imageTag"), node.at("imageTag").text)
        if "image" in section.name.lower() or node.at("repository") or node.at("image"):
            yield from moving_image(section, node.at("tag"), node.at("tag").text)


def floating_chart(resource: Resource) -> Iterator[Violation]:
    """For a chart that no Kubernetes object names: one in a kustomization, or a dependency."""
    name, version = resource.body["name"], resource.body["version"]
    if resource.body["repository"] and "${" not in version and not EXACT_VERSION.fullmatch(version):
        yield unpinned_chart(name, version, ("version",))


RULES = RuleSet("values", state=[images])
CHART_RULES = RuleSet("chart", state=[floating_chart])
