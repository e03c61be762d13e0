"""Finds images and charts whose content can change with no commit."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import FieldPath, Resource
from mergeops.integrations.kubernetes.rules.pod_parts import Part, pod_of

MOVING_TAG = re.compile(r"(?:latest|stable|main|master|edge|nightly|dev|develop|lts|rolling)(?:-[a-z]+)*|[a-z]+-latest")
EXACT_VERSION = re.compile(r"=?v?\d+\.\d+\.\d+(?:[-+_][\w.+-]+)?|sha256:\w+")
INJECTED_IMAGE = "auto"  # Istio's webhook replaces it.


def images(resource: Resource) -> Iterator[Violation]:
    if pod := pod_of(resource):
        for container in pod.containers:
            image = container.node.at("image")
            if image.text not in ("", INJECTED_IMAGE):
                yield from moving_image(container, image, tag_of(image.text) or "latest")


def tag_of(reference: str) -> str:
    """With the digest, if there is one."""
    return reference.rpartition("/")[2].partition(":")[2]


def moving_image(owner: Part, field: Node, tag: str) -> Iterator[Violation]:
    if MOVING_TAG.fullmatch(tag) and (tag_of(field.text) or not field.is_placeholder):
        message = f"{owner.label} follows the image tag `{tag}`, so what runs can change with no commit."
        yield Violation("pinning/image", "medium", field.path, message, owner.name)


def charts(resource: Resource) -> Iterator[Violation]:
    for name, version in _floating_charts(resource):
        if not version.is_placeholder:
            yield unpinned_chart(name, version.text, version.path)


def unpinned_chart(name: str, version: str, field: FieldPath) -> Violation:
    wanted = f"`{version}`" if version else "the newest version"
    message = f"`{name}` follows {wanted}, so what is deployed can change with no commit."
    return Violation("pinning/chart", "medium", field, message, name)


def _floating_charts(resource: Resource) -> Iterator[tuple[str, Node]]:
    spec = body(resource).at("spec")
    versions: list[tuple[str, Node]] = []
    match resource.kind:
        case "Application" | "ApplicationSet" if resource.group == "argoproj.io":
            spec = spec if resource.kind == "Application" else spec.at("template", "spec")
            sources = [source for source in (spec.at("source"), *spec.at("sources")) if source.at("chart")]
            versions = [(source.at("chart").text, source.at("targetRevision")) for source in sources]
        case "HelmRelease" | "HelmChart":
            chart = spec.at("chart", "spec") if resource.kind == "HelmRelease" else spec
            # A chart from git or a bucket has no version to choose.
            if chart.at("sourceRef", "kind").text == "HelmRepository":
                versions = [(chart.at("chart").text, chart.at("version"))]
        case "OCIRepository" if not spec.at("ref", "digest"):
            if semver := spec.at("ref", "semver"):
                versions = [(resource.name, semver)]
            elif MOVING_TAG.fullmatch(spec.at("ref", "tag").text or "latest"):
                versions = [(resource.name, spec.at("ref", "tag"))]
    return ((name, version) for name, version in versions if not EXACT_VERSION.fullmatch(version.text))


RULES = RuleSet(
    "kubernetes",
    {
        "pinning/image": "An image has no tag, or one that moves.",
        "pinning/chart": "A chart or an OCI artifact is not pinned to one version.",
    },
    state=[images, charts],
)
