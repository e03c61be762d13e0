"""Routes and Rollouts that a plan leaves alone, while it takes away what they lead to."""

from collections.abc import Iterator, Sequence

from mergeops.actions.traefik.objects import API_VERSION as TRAEFIK
from mergeops.apps.resources import Resource
from mergeops.plans.limits.limit import Breach, Denied
from mergeops.plans.limits.world import World, place_of
from mergeops.systems.rollouts import API_VERSION as ARGO

BACKENDS = ("Service", "TraefikService", "Middleware", "AnalysisTemplate")
ROUTING = {
    **dict.fromkeys(("IngressRoute", "IngressRouteTCP", "TraefikService", "Middleware"), TRAEFIK),
    "Rollout": ARGO,
}


def is_altered_backend(old: Resource, new: Sequence[Resource]) -> bool:
    specs = (each.body.get("spec") for each in new if place_of(each) == place_of(old))
    return old.kind in BACKENDS and old.body.get("spec") not in specs


def stranded(namespace: str, was: World, now: World) -> Iterator[Breach]:
    judged = now.gone | set(map(place_of, now.objects))
    for route in (each for each in now.objects_in(namespace, ROUTING) if place_of(each) not in judged):
        known = was.breaches(route, route)
        yield from (each for each in now.breaches(route, route) if isinstance(each, Denied) and each not in known)
