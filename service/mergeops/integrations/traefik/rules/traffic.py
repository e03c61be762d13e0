"""How much traffic one change moves or copies, and what it exposes over TCP."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from mergeops.contracts.context import Context
from mergeops.contracts.rule import RuleSet, Violation, needs_approval
from mergeops.core.resources import Resource, dig
from mergeops.integrations.traefik.matching import normal
from mergeops.integrations.traefik.objects import (
    ROUTE_KINDS,
    ObjectReference,
    finder,
    groups_of,
    is_traefik,
    reference_to,
    rules_of,
)
from mergeops.integrations.traefik.traffic import Traffic, TrafficShares, percent, stable_backend

MAX_STEP = Fraction(50, 100)
MAX_MIRRORED = Fraction(20, 100)


def large_shifts(resource: Resource, context: Context) -> Iterator[Violation]:
    for old, new in flows_of(resource, context):
        yield from _shift(_by_new_names(old, new, context) if old else _all_on_stable(new), new)


def flows_of(resource: Resource, context: Context) -> Iterator[tuple[TrafficShares | None, TrafficShares]]:
    """Where the requests of each of its rules went before the change, if anywhere, and where they will go."""
    now, was = Traffic(finder(context)), Traffic(finder(context.earlier))
    if is_traefik(resource, *ROUTE_KINDS):
        for at, group in enumerate(groups_of(resource)):
            earlier = [was.of_group(groups_of(route)[index]) for route, index in _earlier_rules(resource, at, context)]
            yield from ((old, now.of_group(group)) for old in earlier)
            if not earlier:
                yield None, now.of_group(group)
    elif is_traefik(resource, "TraefikService"):
        before = _earlier_self(resource, context)
        if before or not _is_used(resource, context):
            yield was.of_service(before) if before else None, now.of_service(resource)


def heavy_mirroring(resource: Resource, context: Context) -> Iterator[Violation]:
    now, was = Traffic(finder(context)), Traffic(finder(context.earlier))
    if is_traefik(resource, "TraefikService"):
        yield from _mirroring(resource, now.of_service(resource))
    elif is_traefik(resource, *ROUTE_KINDS):
        # A rule that turns to a mirror which was there already. One that the plan changes is judged by itself.
        for at, group in enumerate(groups_of(resource)):
            earlier = (was.of_group(groups_of(route)[index]) for route, index in _earlier_rules(resource, at, context))
            if _copied(was.of_group(group)) > max(map(_copied, earlier), default=0):
                yield from _mirroring(resource, now.of_group(group))


def tcp_routes(resource: Resource, context: Context) -> Iterator[Violation]:
    if is_traefik(resource, "IngressRouteTCP") or resource.identity[:2] == ("gateway.networking.k8s.io", "TCPRoute"):
        if not context.before:
            yield needs_approval(
                "traefik/tcp-route",
                ("spec",),
                f"{resource.label} is a new TCP route, which no HTTP middleware protects.",
                "TCP",
            )
        elif context.before.body.get("spec") != resource.body.get("spec"):
            yield needs_approval("traefik/tcp-route", ("spec",), f"This changes the TCP route {resource.label}.", "TCP")


def _copied(flow: TrafficShares) -> Fraction:
    return sum(flow.copied.values(), Fraction())


def _mirroring(resource: Resource, flow: TrafficShares) -> Iterator[Violation]:
    if (total := _copied(flow)) > MAX_MIRRORED:
        to = " and ".join(each.name for each, share in flow.copied.items() if share)
        reason = f"{resource.label} mirrors {percent(total)} of its requests to {to}"
        yield needs_approval(
            "traffic/mirror",
            ("spec",),
            f"{reason}, which is above {percent(MAX_MIRRORED)}.",
            percent(total),
            severity="medium",
        )


def _shift(old: TrafficShares, new: TrafficShares) -> Iterator[Violation]:
    """Traffic may always go back to the stable backend."""
    stable = stable_backend(old)
    gaining = {each: share for each, share in new.served.items() if share > old.served.get(each, 0) and each != stable}
    moved = sum((share - old.served.get(each, 0) for each, share in gaining.items()), Fraction())
    most = {each: share for each, share in gaining.items() if share > MAX_STEP}
    if old.served and (most or moved > MAX_STEP):
        taking = most or gaining
        after = percent(sum(taking.values(), Fraction()))
        before = percent(sum((old.served.get(each, Fraction()) for each in taking), Fraction()))
        reason = f"{' and '.join(each.name for each in taking)} would go from {before} to {after} of the traffic"
        yield needs_approval("traffic/large-shift", ("spec",), f"{reason}, which is above {percent(MAX_STEP)}.", after)
    # Otherwise a new order, and then a step "back", would move all the traffic unasked.
    elif (heir := stable_backend(new)) and stable in new.served and heir != stable and new.served[heir] < MAX_STEP:
        reason = f"{heir.name} would become the stable backend, to which all traffic may move at once."
        yield needs_approval(
            "traffic/large-shift", ("spec",), f"{reason} List {stable.name} first to keep it so.", "stable"
        )


def _by_new_names(old: TrafficShares, new: TrafficShares, context: Context) -> TrafficShares:
    """No traffic moves if a Service is deleted, and a new one with its selector takes its place."""

    def selectors(backends: Iterable[ObjectReference], at: Context, absent_from: Context) -> dict[ObjectReference, Any]:
        only_here = (each for each in backends if each.kind == "Service" and not absent_from.find(each.ref))
        return {each: dig(found.body, "spec", "selector") for each in only_here if (found := at.find(each.ref))}

    deleted, added = selectors(old.served, context.earlier, context), selectors(new.served, context, context.earlier)
    renamed = {was: now for was in deleted for now in added if deleted[was] and deleted[was] == added[now]}
    shares = TrafficShares()
    for backend, share in old.served.items():
        shares.served[renamed.get(backend, backend)] += share
    return shares


def _all_on_stable(flow: TrafficShares) -> TrafficShares:
    """What a split with no past is taken to start from."""
    return TrafficShares({stable: Fraction(1)} if (stable := stable_backend(flow)) else {})


def _earlier_self(resource: Resource, context: Context) -> Resource | None:
    return next((each for each in context.earlier.objects if each.identity == resource.identity), None)


def _earlier_rules(route: Resource, at: int, context: Context) -> list[tuple[Resource, int]]:
    """Those that had the rule's requests: itself, the same match in another route, or the rule that it replaces."""
    matches, before = _matches(route), _earlier_self(route, context)
    old = _matches(before) if before else []
    if before and matches[at] in old:
        same = [index for index, match in enumerate(old) if match == matches[at]]
        return [(before, same[min(matches[:at].count(matches[at]), len(same) - 1)])]
    others = (each for each in context.earlier.objects if is_traefik(each, route.kind))
    if twins := [(each, _matches(each).index(matches[at])) for each in others if matches[at] in _matches(each)]:
        return twins
    return [(before, at)] if before and at < len(old) and old[at] not in matches else []


def _matches(route: Resource) -> list[str]:
    return [normal(dig(rule, "match")) for _, rule in rules_of(route)]


def _is_used(service: Resource, context: Context) -> bool:
    """Then it is judged as a part of what uses it."""
    groups = (group for each in context.objects if is_traefik(each) for group in groups_of(each))
    return any(entry.backend == reference_to(service) for group in groups for entry in group.entries)


RULES = RuleSet(
    "kubernetes",
    {
        "traffic/large-shift": "More than half of the traffic goes to another backend or revision in one step.",
        "traffic/mirror": "More than a fifth of the requests are mirrored.",
        "traefik/tcp-route": "A TCP route is added or changed. No HTTP middleware protects it.",
    },
    context=[large_shifts, heavy_mirroring, tcp_routes],
)
