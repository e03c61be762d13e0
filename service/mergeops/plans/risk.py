"""How much a plan puts at stake, and why."""

from collections.abc import Iterator, Sequence

from mergeops.contracts.action import Level
from mergeops.contracts.policy import Effect
from mergeops.core.environments import Environments
from mergeops.core.resources import dig
from mergeops.core.severity import rank
from mergeops.plans.effects import why_production
from mergeops.plans.plan import Risk
from mergeops.review.result import Review

MAX_REASONS = 20
HOLDS_DATA = frozenset({"PersistentVolumeClaim", "PersistentVolume", "StatefulSet", "Secret"})


def assess(
    declared: Sequence[tuple[Level, str]],
    effects: Sequence[Effect],
    review: Review,
    environments: Environments,
    denials: Sequence[str],
) -> Risk:
    if denials:
        return Risk(level="high", denied=True, reasons=list(dict.fromkeys(denials))[:MAX_REASONS])
    found = [
        *declared,
        *(reason for each in effects for reason in risks_of_effect(each, environments)),
        *_of_review(review, environments),
    ]
    ranked = sorted(dict.fromkeys(found), key=lambda each: -rank(each[0]))
    if not ranked:
        return Risk(level="low", reasons=["It touches nothing in production, and removes nothing."])
    return Risk(level=ranked[0][0], reasons=[reason for _, reason in ranked[:MAX_REASONS]])


def risks_of_effect(effect: Effect, environments: Environments) -> Iterator[tuple[Level, str]]:
    touch = effect.touch
    if reason := why_production(effect, environments):
        yield "high", reason
    if effect.deletes:
        yield "high" if touch.kind in HOLDS_DATA or touch.verb == "force-delete" else "medium", f"It deletes {effect}."
    elif effect.is_in_cluster and not touch.namespace:
        yield "medium", f"It changes {effect}, which is cluster-wide."
    elif dig(touch.body, "spec", "replicas") == 0:
        yield "medium", f"It leaves {effect} with no pods."


def _of_review(review: Review, environments: Environments) -> Iterator[tuple[Level, str]]:
    for finding in (each for each in review.findings if each.severity != "low"):
        yield "medium" if finding.severity == "medium" else "high", finding.message
    for gap in (each for each in review.not_reviewed if each.deploys):
        unknown = f"The effect of {gap.path} could not be fully rendered"
        if not gap.environments:
            yield "high", f"{unknown}, and it may reach production."
        elif any(map(environments.is_production, gap.environments)):
            yield "high", f"{unknown}, and it reaches production."
        else:
            yield "medium", f"{unknown}."
    if len({(each.app, each.environment, each.cluster) for each in review.changes}) > 1:
        yield "medium", "It changes more than one target."
