"""How much traffic a Rollout puts on a new revision at once."""

from collections.abc import Iterator
from itertools import takewhile
from math import ceil
from typing import Any, TypeGuard

from mergeops.contracts.context import Context
from mergeops.contracts.rule import RuleSet, Violation, failure, needs_approval, warning
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.rollouts.client import API_VERSION, Rollout
from mergeops.kube.cluster import Ref
from mergeops.kube.rollouts import has_gate, is_gate, is_rollout, steps_of

MAX_PERCENT = 50
MAX_MIRRORED_PERCENT = 20


def large_steps(resource: Resource, context: Context) -> Iterator[Violation]:
    if not is_rollout(resource):
        return
    whole = _whole(resource)
    for step in steps_of(resource):
        shares = (dig(each, "weight") for _, each in items_at(step, "experiment", "templates"))
        weights: list[Any] = [each for each in (dig(step, "setWeight"), *shares) if each is not None]
        if not all(map(_is_weight, weights)) or sum(weights) > whole:
            yield failure(
                "rollouts/weight",
                ("spec", "strategy"),
                f"A weight in the steps of {resource.label} is not a number from 0 to {whole}.",
            )
        elif (percent := ceil(100 * sum(weights) / whole)) > MAX_PERCENT:
            yield _above(f"{resource.label} has a canary step of {percent}%", percent)
        # A route with no match is being removed. One with no percentage mirrors everything.
        if dig(step, "setMirrorRoute", "match"):
            mirrored = dig(step, "setMirrorRoute", "percentage")
            if (percent := ceil(mirrored) if _is_weight(mirrored) else 100) > MAX_MIRRORED_PERCENT:
                reason = f"{resource.label} mirrors {percent}% of its requests, which is above {MAX_MIRRORED_PERCENT}%."
                yield needs_approval("traffic/mirror", ("spec", "strategy"), reason, f"{percent}%", severity="medium")


def large_promotions(resource: Resource, context: Context) -> Iterator[Violation]:
    """`rollouts.promote` states its outcome as a status, and no spec."""
    weight = dig(resource.body, "status", "canary", "weights", "canary", "weight")
    if is_rollout(resource) and "spec" not in resource.body and _is_weight(weight) and weight > MAX_PERCENT:
        yield _above(f"This lets the new revision of {resource.label} go to {weight}% of the traffic", ceil(weight))


def lost_pauses(resource: Resource, context: Context) -> Iterator[Violation]:
    """With other steps, an update that is under way starts again, and runs to the first manual pause."""
    if not is_rollout(resource) or not context.before:
        return
    was, now = (dig(each.body, "spec", "strategy") for each in (context.before, resource))
    if not now or was == now:
        return
    live = context.find_live(Ref(API_VERSION, "Rollout", resource.name, resource.namespace))
    if has_gate(resource):
        weights = (dig(each, "setWeight") for each in takewhile(lambda each: not is_gate(each), steps_of(resource)))
        percent = ceil(100 * max(filter(_is_weight, weights), default=0) / _whole(resource))
        if live and (running := Rollout(live.body)).is_updating and percent > max(MAX_PERCENT, running.weight):
            yield _above(
                f"With these steps, the update of {resource.label} that is under way goes to {percent}%", percent
            )
    elif steps_of(context.before) and not steps_of(resource):
        yield _above(f"With no steps left, {resource.label} takes each update straight to 100%", 100)
    elif has_gate(context.before) and live and Rollout(live.body).is_updating:
        yield _above(f"With no manual pause left, the update of {resource.label} that is under way goes to 100%", 100)
    elif has_gate(context.before):
        yield warning(
            "rollouts/lost-pause",
            ("spec", "strategy"),
            f"{resource.label} has no manual pause left, so each update goes to 100% by itself.",
        )


def _above(what: str, percent: int) -> Violation:
    words = (f"{percent}%", *(("fully", "full") if percent == 100 else ()))
    return needs_approval(
        "traffic/large-shift", ("spec", "strategy"), f"{what}, which is above {MAX_PERCENT}%.", *words
    )


def _whole(rollout: Resource) -> float:
    whole = dig(rollout.body, "spec", "strategy", "canary", "trafficRouting", "maxTrafficWeight")
    return whole if _is_weight(whole) and whole else 100


def _is_weight(value: Any) -> TypeGuard[float]:
    return type(value) in (int, float) and 0 <= value < 2**31


RULES = RuleSet(
    "kubernetes",
    {
        "rollouts/weight": "A canary step has a weight that is out of range.",
        "rollouts/lost-pause": "A Rollout loses its last manual pause.",
    },
    context=[large_steps, large_promotions, lost_pauses],
)
