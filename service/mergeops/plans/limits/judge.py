"""Applies every limit to what a plan leaves behind. What was already so before it is not the plan's doing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from mergeops.actions.action import Level
from mergeops.apps.comparison import Comparison
from mergeops.apps.render.rendered import as_resources
from mergeops.apps.resources import Resource
from mergeops.core.errors import InputError
from mergeops.plans.effects import Effect
from mergeops.plans.limits.limit import Breach, Caution, Denied, NeedsApproval
from mergeops.plans.limits.stranded import BACKENDS, is_altered_backend, stranded
from mergeops.plans.limits.world import World, place_of
from mergeops.plans.scope import Scope


@dataclass
class Judgement:
    refusals: list[str] = field(default_factory=list)
    risks: list[tuple[Level, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def judge_limits(comparison: Comparison, live: Sequence[Effect], scope: Scope, request: str) -> Judgement:
    judgement = Judgement()
    for breach in dict.fromkeys(_new_breaches(comparison, live, scope)):
        match breach:
            case Denied(reason):
                judgement.refusals.append(reason)
            case Caution(reason):
                judgement.warnings.append(reason)
            case NeedsApproval(reason) if breach.is_asked_for(request):
                judgement.risks.append(("high", f"{reason} That needs explicit approval."))
            case NeedsApproval(reason, words):
                judgement.refusals.append(f'{reason} That must be asked for, and the request does not say "{words}".')
    return judgement


def _new_breaches(comparison: Comparison, live: Sequence[Effect], scope: Scope) -> Iterator[Breach]:
    applied = [
        (resource, each.cluster)
        for each in live
        if each.touch.body and not each.deletes
        for resource in as_resources([each.touch.body], each.touch.namespace)
    ]
    deleted = {(each.touch.kind, each.touch.name, each.touch.namespace) for each in live if each.deletes}
    gone, left = set(deleted), [each for each, _ in applied]
    shaken = {(each.touch.namespace, each.cluster) for each in live if each.touch.kind in BACKENDS}
    for change in comparison.targets:
        cluster = None
        with suppress(InputError):
            cluster = scope.place(change.target, comparison.base.config).cluster
        old, new = (_objects(each.resources, change.target.namespace) for each in (change.was, change.now))
        removed = set(map(place_of, old)) - set(map(place_of, new))
        gone, left = gone | removed, [*left, *new]
        shaken |= {(each.namespace, cluster) for each in old if is_altered_backend(each, new)}
        was = World(comparison.base, old, set(), scope, cluster)
        now = World(comparison.head, [*new, *(each for each, _ in applied)], removed | deleted, scope, cluster, was)
        earlier = {each.identity: each for each in old}
        for resource in new:
            yield from _caused(resource, earlier.get(resource.identity), was, now)
    for resource, cluster in applied:
        now = World(comparison.head, [each for each, _ in applied], deleted, scope, cluster)
        before = now.live(resource.body["apiVersion"], resource.kind, resource.name, resource.namespace)
        was = World(comparison.base, [before] if before else [], set(), scope, cluster)
        yield from _caused(resource, before, was, replace(now, earlier=was))
    for namespace, cluster in sorted(shaken, key=str):
        was = World(comparison.base, [], set(), scope, cluster)
        yield from stranded(namespace or "default", was, World(comparison.head, left, gone, scope, cluster, was))


def _caused(resource: Resource, before: Resource | None, was: World, now: World) -> list[Breach]:
    known = was.breaches(before, None) if before else []
    return [each for each in now.breaches(resource, before) if each not in known]


def _objects(resources: Sequence[Resource], namespace: str | None) -> list[Resource]:
    """Also those inside the values of a chart that was not rendered, and inside Terraform's manifests."""
    inside = (body for each in resources if each.family != "kubernetes" for body in _manifests_in(each.body))
    return [*(each for each in resources if each.family == "kubernetes"), *as_resources(inside, namespace)]


def _manifests_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and "apiVersion" in value and "kind" in value:
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _manifests_in(member)
