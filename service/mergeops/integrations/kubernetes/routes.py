"""The checks of Ingresses and HTTPRoutes: those that a change touches, and those whose Services it affects."""

from collections.abc import Iterator, Sequence
from typing import Any

from mergeops.contracts.check import ObjectCheck, about
from mergeops.contracts.health import Surroundings, TouchedObject, Unprovable, live_ref
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.checks.services import BackendServes
from mergeops.kube.cluster import Ref
from mergeops.kube.objects import Object, each_at

ROUTE_KINDS = (("networking.k8s.io/v1", "Ingress"), ("gateway.networking.k8s.io/v1", "HTTPRoute"))


def route_checks(
    touched: Sequence[TouchedObject], services: Sequence[Ref], around: Surroundings
) -> Iterator[ObjectCheck]:
    own = [each for each in touched if each.ref.kind in ("Ingress", "HTTPRoute")]
    for each in own:
        if _requests_of(each.before) - _requests_of(each.now):
            yield lost_requests(each.ref, around)
        if each.now and each.ref.kind == "Ingress" and not dig(each.now, "status", "loadBalancer", "ingress"):
            claim, reason = f"A controller serves {each.ref}", "none has given it an address."
            yield Unprovable(**about(each.ref, around.cluster), claim=claim, reason=reason)

    namespaces = dict.fromkeys(each.namespace for each in services)
    near = [route for namespace in namespaces for kind in ROUTE_KINDS for route in around.all(*kind, namespace)]
    whole = [each.now for each in own if each.now]
    for route in (*whole, *near):
        for service, port in _backends(route):
            if route in whole or service in services:
                yield BackendServes(**about(live_ref(route), around.cluster), service=service, port=port)


def lost_requests(route: Ref, around: Surroundings) -> Unprovable:
    return Unprovable(
        **about(route, around.cluster),
        claim=f"No client still needs what {route} used to match",
        reason="one of its rules is gone or matches other requests, and mergeops cannot see who sent them.",
    )


def _backends(route: Object) -> Iterator[tuple[Ref, Any]]:
    namespace, rules = route["metadata"]["namespace"], each_at(route, "spec", "rules")
    if route["kind"] == "Ingress":
        paths = (path for rule in rules for path in each_at(rule, "http", "paths"))
        for backend in (dig(route, "spec", "defaultBackend"), *(each.get("backend") for each in paths)):
            port = dig(backend, "service", "port", "number") or dig(backend, "service", "port", "name")
            # AWS' load balancer controller reads such a backend from an annotation.
            if port and port != "use-annotation":
                yield Ref("v1", "Service", dig(backend, "service", "name"), namespace), port
        return
    for backend in (each for rule in rules for each in each_at(rule, "backendRefs")):
        if backend.get("kind", "Service") == "Service" and backend.get("weight") != 0:
            yield Ref("v1", "Service", backend["name"], backend.get("namespace", namespace)), backend.get("port")


def _requests_of(route: Object | None) -> set[tuple[Any, Any]]:
    """Each host with each of its paths."""
    found = set()
    for rule in each_at(route, "spec", "rules"):
        paths = [dig(each, "path") for each in each_at(rule, "http", "paths")]
        paths += [dig(each, "path", "value") for each in each_at(rule, "matches")]
        hosts = each_at(route, "spec", "hostnames") or [dig(rule, "host")]
        found |= {(host, path or "/") for host in hosts for path in paths or [None]}
    return found
