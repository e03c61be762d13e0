"""Whether something that is provided is what a reference asks for. Whatever a placeholder hides may match."""

from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

from mergeops.apps.render.rendered import SHAPE_ERRORS
from mergeops.contracts.node import Node
from mergeops.contracts.references import ANY, PLACEHOLDER, Provided, Reference
from mergeops.kube.selectors import selects


def is_in_reach(reference: Reference, provided: Provided, *, is_beside: bool) -> bool:
    """Of the right kind, in the right namespace. Within one target, a namespace that is left out may be any."""
    if not (provided.kind.endswith(reference.kind) if reference.is_kind_guessed else provided.kind == reference.kind):
        return False
    namespaces = (reference.namespace, provided.namespace)
    if ANY in namespaces or (is_beside and None in namespaces):
        return True
    return _may_be(provided.namespace or "default", reference.namespace or "default")


def is_meant(reference: Reference, provided: Provided) -> bool:
    """By its name or its labels."""
    if reference.selector is None:
        return _may_be(provided.name, reference.name)
    return _may_select(reference.selector, provided.labels)


def lacks_part(reference: Reference, provided: Provided) -> bool:
    part = reference.part
    if not part or (names := provided.parts.get(part.noun)) is None:
        return False
    if reference.need == "presumed" and not names:
        return False
    return not any(_may_be(each, part.name) for each in names)


def objection(reference: Reference, provided: Provided) -> str | None:
    return reference.condition.objection(provided.terms) if reference.condition and provided.terms else None


def satisfies(reference: Reference, provided: Provided) -> bool:
    return not lacks_part(reference, provided) and not objection(reference, provided)


def _may_be(provided: str, wanted: str) -> bool:
    pattern = PLACEHOLDER.sub(ANY, provided)
    return fnmatchcase(wanted, pattern) if ANY in pattern else provided == wanted


def _may_select(selector: Mapping[str, Any], labels: Mapping[str, Any]) -> bool:
    wanted = {each.key: each.text for each in Node(selector).at("matchLabels")}
    texts = {each.key: each.text for each in Node(labels)}
    if not all(key in texts and _may_be(texts[key], value) for key, value in wanted.items()):
        return False
    expressions = Node(selector).at("matchExpressions")
    if not any(PLACEHOLDER.search(texts.get(each.at("key").text, "")) for each in expressions):
        # A malformed selector is an invalid object, which is not for this rule to report.
        with suppress(*SHAPE_ERRORS):
            return selects({"matchExpressions": expressions.value}, texts)
    return True
