"""Runs the rules on both sides of a change, and keeps what the change introduces or worsens."""

from collections import Counter
from collections.abc import Iterator

from mergeops.apps.resources import Resource
from mergeops.core.severity import rank
from mergeops.review.rule import RuleSet, Transition, Violation
from mergeops.review.rules import charts, flux, kubernetes, terraform, values, workflows

RULE_SETS: tuple[RuleSet, ...] = (
    *kubernetes.RULE_SETS,
    *values.RULE_SETS,
    *terraform.RULE_SETS,
    charts.RULES,
    flux.RULES,
    workflows.RULES,
)
BROKEN_RENDER = "render/broken"
MODEL_RULE = "playbook/judgement"
DESCRIPTIONS = {
    **{rule: description for each in reversed(RULE_SETS) for rule, description in each.ids.items()},
    BROKEN_RENDER: "A target no longer renders.",
    MODEL_RULE: "The model's judgement, from the security playbook.",
}


def new_violations(transition: Transition) -> Iterator[Violation]:
    resource = transition.after or transition.before
    for rules in (each for each in RULE_SETS if resource and each.family == resource.family):
        yield from _worse(_broken(rules, transition.before), _broken(rules, transition.after))
        yield from (violation for rule in rules.change for violation in rule(transition))


def _broken(rules: RuleSet, resource: Resource | None) -> list[Violation]:
    return [violation for rule in rules.state for violation in rule(resource)] if resource else []


def _worse(old: list[Violation], new: list[Violation]) -> Iterator[Violation]:
    worst: Counter[tuple[str, str]] = Counter()
    for each in old:
        worst[each.rule, each.subject] = max(worst[each.rule, each.subject], 1 + rank(each.severity))
    return (each for each in new if 1 + rank(each.severity) > worst[each.rule, each.subject])
