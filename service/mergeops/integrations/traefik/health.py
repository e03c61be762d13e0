"""The checks of the routes that a change bears on: those that it touches, and those that use what it touches."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.check import ObjectCheck, about
from mergeops.contracts.health import Surroundings, TouchedObject, Unprovable, live_ref
from mergeops.core.resources import Resource, dig
from mergeops.integrations.kubernetes.checks.services import BackendServes
from mergeops.integrations.kubernetes.dependents import affected_services
from mergeops.integrations.kubernetes.routes import lost_requests
from mergeops.integrations.traefik import objects
from mergeops.integrations.traefik.checks import TraefikLoaded, traefik_items
from mergeops.integrations.traefik.matching import normal
from mergeops.integrations.traefik.objects import API_VERSION, BackendEntry, Find, Object, ObjectReference
from mergeops.integrations.traefik.traffic import MAX_DEPTH
from mergeops.kube.cluster import Ref

ROUTE_KINDS = ("IngressRoute", "IngressRouteTCP")
# Any other middleware may turn a request away, or send it elsewhere.
PASSING_EVERY_REQUEST = frozenset({"headers", "compress", "retry", "contentType", "chain"})


class Backend(NamedTuple):
    entry: BackendEntry
    gets_requests: bool
    is_mirror: bool


def health_checks(touched: Sequence[TouchedObject], around: Surroundings) -> Iterator[ObjectCheck]:
    own = {each.ref: each for each in touched if each.ref.api_version == API_VERSION}
    secrets = [each.ref for each in touched if each.ref.kind == "Secret" and each.is_changed]
    services, find = affected_services(touched, around), partial(_find, around)
    for each in own.values():
        if _requests_of(each.before) - _requests_of(each.now):
            yield lost_requests(each.ref, around)

    for namespace in dict.fromkeys(each.namespace for each in (*own, *secrets, *services)):
        listed = (route for kind in ROUTE_KINDS for route in around.all(API_VERSION, kind, namespace))
        for route in as_resources(listed, namespace):
            ref, backends = live_ref(route.body), list(_backends(route, find))
            middlewares = _middlewares(route, find)
            parts = [ref, *(each.entry.backend.ref for each in backends), *(each.ref for each in middlewares)]
            holders = filter(None, (route, *map(find, middlewares)))
            parts += [secret.ref for each in holders for secret in objects.secrets_of(each)]
            is_touched = any(each in own or each in secrets for each in parts)
            # Traefik drops a whole route for one backend with no endpoints, even if that has no weight.
            if is_touched or (around.reader.settings.traefik and any(each in services for each in parts)):
                yield TraefikLoaded(**about(ref, around.cluster), items=traefik_items(route))
            for entry, gets_requests, is_mirror in backends:
                service = entry.backend.ref
                if gets_requests and service.kind == "Service" and (is_touched or service in services):
                    place = about(ref, around.cluster)
                    yield BackendServes(**place, service=service, port=entry.port, is_mirror=is_mirror)
            yield from _of_new_gates(route, own, around)


def _of_new_gates(route: Resource, own: dict[Ref, TouchedObject], around: Surroundings) -> Iterator[ObjectCheck]:
    """Whether an allow-list, a login or a redirect lets the right clients through, only those clients can show."""
    ref, find = live_ref(route.body), partial(_find, around)
    was = next(iter(as_resources([own[ref].before if ref in own else route.body], route.namespace)), None)
    earlier = _gates_by_rule(was, find) if was else set()
    for match, each in sorted(_gates_by_rule(route, find)):
        if (match, each) not in earlier or (each.ref in own and own[each.ref].is_changed):
            yield Unprovable(
                **about(ref, around.cluster),
                claim=f"The right requests get through {each} of {ref}",
                reason="it may turn requests away or alter them, and mergeops sends none through Traefik.",
            )


def _gates_by_rule(route: Resource, find: Find) -> set[tuple[str, ObjectReference]]:
    def is_gate(reference: ObjectReference) -> bool:
        middleware = find(reference)
        return not middleware or not PASSING_EVERY_REQUEST.issuperset(objects.types_of(middleware))

    return {
        (normal(dig(rule, "match")), each)
        for _, rule in objects.rules_of(route)
        for each in filter(is_gate, _with_chains(objects.middlewares_in(route, rule), find))
    }


def _middlewares(route: Resource, find: Find) -> list[ObjectReference]:
    return _with_chains(objects.middlewares_of(route), find)


def _with_chains(references: list[ObjectReference], find: Find) -> list[ObjectReference]:
    found = list(references)
    for reference in found:
        if chain := find(reference):
            found += [each for each in objects.middlewares_of(chain) if each not in found]
    return found


def _backends(resource: Resource, find: Find, depth: int = 0) -> Iterator[Backend]:
    """Also those of the TraefikServices that it leads through."""
    own = [
        # Traefik ignores the weight of a backend that stands alone.
        Backend(entry, bool(entry.weight) or len(group.entries) == 1, is_mirror=False)
        for group in objects.groups_of(resource)
        for entry in group.entries
    ]
    own += [Backend(entry, bool(entry.percent), is_mirror=True) for entry in objects.mirrors_of(resource)]
    for outer in (each for each in own if not each.entry.backend.is_foreign):
        yield outer
        if outer.entry.backend.kind == "TraefikService" and depth < MAX_DEPTH and (inner := find(outer.entry.backend)):
            for entry, gets_requests, is_mirror in _backends(inner, find, depth + 1):
                yield Backend(entry, gets_requests and outer.gets_requests, is_mirror or outer.is_mirror)


def _requests_of(route: Object | None) -> set[tuple[str, str | None, bool]]:
    """Each rule's match, on each entry point, with or without TLS."""
    spec = dig(route, "spec") or {}
    matches = (normal(dig(rule, "match")) for rule in spec.get("routes") or ())
    entry_points = spec.get("entryPoints") or [None]
    return {(match, each, spec.get("tls") is not None) for match in matches for each in entry_points}


def _find(around: Surroundings, reference: ObjectReference) -> Resource | None:
    found = None if reference.is_foreign else around.one(reference.ref)
    return next(iter(as_resources([found], reference.namespace)), None)
