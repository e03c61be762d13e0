"""Says what a reference lacks, what will come of that, and which name may have been meant."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from mergeops.contracts.node import Node
from mergeops.contracts.references import ANY, HASH, Provided, Reference
from mergeops.core.resources import Resource
from mergeops.review.references.inventory import Resolution
from mergeops.review.references.matching import lacks_part, objection

MAX_SLIP_CHARS = 2
MIN_NAME_CHARS = 4
MAX_LISTED = 6


def describe(referrer: Resource, reference: Reference, resolution: Resolution, qualifier: str = "") -> str:
    """`qualifier` ends the first sentence about a missing object, as in ", as far as git shows"."""
    label = f"The release {referrer.name}" if referrer.family == "values" else referrer.label
    effect = "It is optional, so nothing will fail." if reference.need == "optional" else reference.effect
    if resolution.found:
        provided = resolution.found.provided
        sentences = [_shortfall(label, reference, provided), effect, _other_parts(reference, provided)]
    else:
        sentences = [f"{_absence(label, reference)}{qualifier}.", effect, _nearest(reference, resolution)]
    return " ".join(filter(None, sentences))


def intended_name(reference: Reference, resolution: Resolution) -> str | None:
    """The one name that exists and is only a slip of the hand away."""
    if resolution.found:
        part = reference.part
        names = resolution.found.provided.parts.get(part.noun, ()) if part else ()
        slips = {each for each in names if part and is_slip(part.name, each)}
    else:
        slips = {each for each in _names(resolution.others) if is_slip(reference.name, each) and HASH not in each}
    return slips.pop() if len(slips) == 1 else None


def is_slip(one: str, other: str) -> bool:
    """Whether two names differ in a letter or two, side by side. Names that differ in a number are both meant."""
    if re.sub(r"\d", "", one) == re.sub(r"\d", "", other) or max(len(one), len(other)) < MIN_NAME_CHARS:
        return False
    start = _shared_start(one, other)
    end = _shared_start(one[start:][::-1], other[start:][::-1])
    return max(len(one), len(other)) - start - end <= MAX_SLIP_CHARS or one.lower() == other.lower()


def _shared_start(one: str, other: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _absence(label: str, reference: Reference) -> str:
    place = f" in {reference.namespace}" if reference.namespace not in (None, ANY) else ""
    if reference.selector:
        noun = "pod" if reference.kind == "Pod" else reference.kind
        return f"{label} selects `{_selector_text(reference)}`, which matches no {noun}{place}"
    if not reference.name:
        return f"{label} needs a {reference.kind}{place}, and there is none"
    return f"{label} uses {reference.kind}/{reference.name}, which does not exist{place}"


def _shortfall(label: str, reference: Reference, provided: Provided) -> str:
    holder, part = f"{provided.kind}/{provided.name.removesuffix(HASH)}", reference.part
    if not part or not lacks_part(reference, provided):
        return f"{label} uses {holder}, which {objection(reference, provided)}."
    if provided.kind == "Pod":
        return f"{label} uses the port {part.name}, which the pods of {provided.name} do not declare."
    if provided.kind == "Service":
        return f"{label} gives {holder} the {part.noun} {part.name}, which it does not have."
    return f"{label} uses the {part.noun} `{part.name}`, which {holder} does not have."


def _other_parts(reference: Reference, provided: Provided) -> str:
    if not reference.part or not lacks_part(reference, provided):
        return ""
    names = list(provided.parts[reference.part.noun])
    if close := get_close_matches(reference.part.name, names, n=1):
        return f"The nearest is `{close[0]}`."
    # A message that names no effect is kept to one sentence.
    if reference.effect and 0 < len(names) <= MAX_LISTED:
        return f"It has: {', '.join(names)}."
    return ""


def _nearest(reference: Reference, resolution: Resolution) -> str:
    if reference.selector:
        return _nearest_labels(reference, resolution.others)
    names = _names(resolution.others)
    if reference.name + HASH in names:
        return "Kustomize adds a hash to that name, and does not rewrite it here."
    if namesake := resolution.namesake:
        place = f" in {namesake.namespace}" if namesake.namespace else ""
        return f"There is a {namesake.kind} of that name{place}."
    # Where there is only one of the kind, that is the nearest however it is spelt.
    close = get_close_matches(reference.name, names, n=1, cutoff=0 if len(names) == 1 else 0.6)
    return f"The nearest is `{close[0].removesuffix(HASH)}`." if close and reference.name else ""


def _nearest_labels(reference: Reference, others: Iterable[Provided]) -> str:
    wanted = {each.key: each.text for each in Node(reference.selector).at("matchLabels")}

    def likeness(provided: Provided) -> tuple[int, int]:
        shared = wanted.keys() & provided.labels.keys()
        return sum(provided.labels[key] == wanted[key] for key in shared), len(shared)

    nearest = max(others, key=likeness, default=None)
    if not nearest or not any(likeness(nearest)):
        return ""
    labels = ",".join(f"{key}={nearest.labels[key]}" for key in wanted if key in nearest.labels)
    return f"The nearest, {nearest.name}, has `{labels}`."


def _selector_text(reference: Reference) -> str:
    selector = Node(reference.selector)
    labels = [f"{each.key}={each.text}" for each in selector.at("matchLabels")]
    expressions = [
        " ".join([each.at("key").text, each.at("operator").text, *each.at("values").texts])
        for each in selector.at("matchExpressions")
    ]
    return ",".join([*labels, *expressions])


def _names(provided: Iterable[Provided]) -> list[str]:
    return sorted({each.name for each in provided if ANY not in each.name})
