"""Finds topology spread constraints that do not count the pods which they are written on."""

from collections.abc import Iterator

from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.kube.pod_specs import pod_spec_path

UNMATCHED_SPREAD = "effect/unmatched-spread"


def idle_constraints(resource: Resource) -> Iterator[Violation]:
    if not (path := pod_spec_path(resource)):
        return
    labels = body(resource).at(*path[:-1], "metadata", "labels")
    for constraint in body(resource).at(*path, "topologySpreadConstraints"):
        selector = constraint.at("labelSelector")
        opening = f"The spread over `{constraint.at('topologyKey').text}`"
        if selector.value is None:
            message = f"{opening} has no `labelSelector`, so it counts no pods and spreads nothing."
            yield Violation(UNMATCHED_SPREAD, "medium", constraint.path, message, opening, in_plan="warning")
        elif wrong := next((each for each in selector.at("matchLabels") if _differs(each, labels.at(each.key))), None):
            message = (
                f"{opening} selects `{wrong.key}={wrong.text}`, but the pods of {resource.label} have "
                f"`{labels.at(wrong.key).text}` there, so they are not spread among themselves."
            )
            yield Violation(UNMATCHED_SPREAD, "medium", wrong.path, message, opening, in_plan="warning")


def _differs(wanted: Node, own: Node) -> bool:
    """A label that the template lacks may come from a controller or a webhook."""
    return bool(own.text) and own.text != wanted.text and not (own.is_placeholder or wanted.is_placeholder)


RULES = RuleSet(
    "kubernetes",
    {UNMATCHED_SPREAD: "A topology spread constraint does not select its own pods."},
    state=[idle_constraints],
)
