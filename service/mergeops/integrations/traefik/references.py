"""What Traefik's objects refer to, and the requests that each route takes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mergeops.contracts.node import Node, body
from mergeops.contracts.references import Claim, Reference, ReferenceTable, itself, without_hash
from mergeops.core.resources import FieldPath, Resource, leaves
from mergeops.integrations.traefik import objects
from mergeops.integrations.traefik.matching import normal

RULE = "traefik/backend"
HOST = re.compile(r"Host(?:SNI)?\(`([^`*]+)`")


def backends_and_middlewares(resource: Resource) -> Iterator[Reference]:
    for entry in objects.entries_of(resource):
        if not entry.backend.is_foreign:
            backend = _reference(resource, entry.backend, path=(*entry.path, "name"))
            port = Node(entry.port, (*entry.path, "port"))
            yield backend.with_part("port", port) if backend.kind == "Service" else backend
    yield from (_reference(resource, each) for each in objects.middlewares_of(resource) if not each.is_foreign)


def secrets(resource: Resource) -> Iterator[Reference]:
    return (replace(_reference(resource, each), need="presumed") for each in objects.secrets_of(resource))


def _reference(resource: Resource, used: objects.ObjectReference, path: FieldPath = ()) -> Reference:
    fields = (each for each, value in leaves(resource.body.get("spec"), ("spec",)) if value == used.name)
    is_placed = resource.namespace or used.namespace != "default"
    return Reference(
        used.kind,
        without_hash(used.kind, used.name),
        used.namespace if is_placed else None,
        path or next(fields, ("spec",)),
        api_version=used.api_version,
        rule=RULE,
        is_strict=True,
    )


def matches(route: Resource) -> Iterator[Claim]:
    spec = body(route).at("spec")
    for rule in spec.at("routes"):
        match = rule.at("match")
        if host := HOST.search(normal(match.text)):
            for entry_point in spec.at("entryPoints").texts or [""]:
                has_tls = spec.at("tls").value is not None
                key = (route.kind, entry_point, has_tls, normal(match.text), rule.at("priority").text)
                effect = "Only one of them will get the requests."
                yield Claim(key, host[1], f"the same requests for `{host[1]}`", match.path, effect)


_ROUTE, _TCP_ROUTE, _SERVICE, _MIDDLEWARE = (
    f"{objects.API_VERSION}/{kind}" for kind in ("IngressRoute", "IngressRouteTCP", "TraefikService", "Middleware")
)
TABLE = ReferenceTable(
    refers={"*": [backends_and_middlewares, secrets]},
    provides={"TraefikService Middleware MiddlewareTCP": itself},
    claims={"IngressRoute IngressRouteTCP": matches},
    live_referrers={
        "Service": [_ROUTE, _TCP_ROUTE, _SERVICE, _MIDDLEWARE],
        "TraefikService": [_ROUTE, _SERVICE],
        "Middleware": [_ROUTE, _MIDDLEWARE],
        "Secret": [_ROUTE, _TCP_ROUTE, _MIDDLEWARE],
    },
)
