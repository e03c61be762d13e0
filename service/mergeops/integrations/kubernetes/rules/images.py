"""Finds image references that no container runtime can read. The API server accepts them, and the pods never start."""

import re
from collections.abc import Iterator

from mergeops.contracts.context import Context
from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.sections import sections
from mergeops.integrations.kubernetes.schemas.problems import is_placeholder
from mergeops.kube.pod_specs import containers

HOST = r"([A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?|\[[0-9a-fA-F:]+\])(:[0-9]+)?"
COMPONENT = r"[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*"
TAG = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,127}"
DIGEST = r"sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128}"
# What a pipeline replaces, such as `IMAGE_NAME`, and what `ko` builds.
STAND_IN = r"(^|/)[A-Z][A-Z0-9_-]+([/:]|$)|^ko://|<[\w-]+>"
# What Go's templates print for a value that is not set.
UNSET = r"<nil>|<no value>|%!\w\("
MAX_IMAGE_CHARS = 500


def unreadable_image(resource: Resource, context: Context) -> Iterator[Violation]:
    for path, container in containers(resource):
        image, name = Node(container, path).at("image"), Node(container).at("name").text
        # OpenShift's image triggers fill in a blank one.
        if not isinstance(image.value, str) or not image.text.strip() or is_placeholder(image.value):
            continue
        fault = _fault_of(image.text[:MAX_IMAGE_CHARS])
        is_incomplete = re.search(rf"{UNSET}|(^|/)[:/]|[:@]$", image.text)
        if fault and not (is_incomplete and context.may_be_partial):
            can_show = len(image.text) < 200 and not re.search(r"[`\n]|[:/].*@.*/", image.text)
            shown = f" `{image.text}`" if can_show else ""
            message = f"The image{shown} of container `{name}` is no valid reference: {fault}. Its pods cannot start."
            yield Violation("image/invalid", "high", image.path, message, f"{name}: {fault}", in_plan="failure")


def unreadable_tags(values: Resource) -> Iterator[Violation]:
    """For a chart that was not rendered. Nearly all of them put `image.tag` after a colon."""
    for section in sections(values):
        tag = section.node.at("tag")
        is_image = section.node.key.lower().endswith("image") and isinstance(tag.value, str)
        # Some charts take a bare digest there.
        if not is_image or not tag or is_placeholder(tag.value) or tag.text.startswith(("sha256:", "@")):
            continue
        if fault := _fault_of(f"image:{tag.text[:MAX_IMAGE_CHARS]}"):
            message = f"The tag in {section.label} gives no valid image reference: {fault}."
            yield Violation("image/invalid", "high", tag.path, message, f"{section.name}: {fault}")


def _fault_of(image: str) -> str | None:
    if re.search(UNSET, image):
        return "a value that its template uses is not set, or is not text"
    if re.search(STAND_IN, image):
        return None
    if "://" in image:
        return "it must not start with a scheme"
    rest, has_digest, digest = image.partition("@")
    name, tag = rest.rsplit(":", 1) if ":" in rest.rpartition("/")[2] else (rest, None)
    if tag is not None and (fault := _fault_of_tag(tag)):
        return fault
    if has_digest and not re.fullmatch(DIGEST, digest):
        return "a digest is `sha256:` and 64 hexadecimal digits"
    first, _, others = name.partition("/")
    has_host = others and re.fullmatch(HOST, first) and (re.search(r"[.:A-Z]", first) or first == "localhost")
    parts = (others if has_host else name).split("/")
    if all(re.fullmatch(COMPONENT, part) for part in parts):
        return None
    if all(re.fullmatch(COMPONENT, part.lower()) for part in parts):
        return "its name must be in lower case"
    return "it has two tags" if ":" in parts[-1] else "its name has an empty part, or a character that is not allowed"


def _fault_of_tag(tag: str) -> str | None:
    if not tag:
        return "its tag is empty"
    if re.fullmatch(r"[0-9.]+e\+[0-9]+", tag):
        return "its tag was read as a number, and needs quotes"
    return None if re.fullmatch(TAG, tag) else "a tag is at most 128 letters, digits, `_`, `.` and `-`"


RULES = RuleSet(
    "kubernetes",
    {"image/invalid": "An image reference cannot be read, as when its tag is empty or became a number."},
    context=[unreadable_image],
)
