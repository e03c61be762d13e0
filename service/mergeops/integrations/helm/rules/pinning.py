"""Finds values that choose an image by a tag that moves."""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.helm.rules.sections import sections
from mergeops.integrations.kubernetes.rules.pinning import moving_image, tag_of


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


RULES = RuleSet("values", state=[images])
