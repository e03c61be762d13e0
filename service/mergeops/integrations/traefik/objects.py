"""Traefik's objects, what each refers to, and what Traefik calls the things that it makes from them.

An object may have any shape, since rules read it before an API server has validated it.
"""

import re
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any, NamedTuple

from mergeops.contracts.context import Context
from mergeops.core.resources import FieldPath, Resource, dig, items_at
from mergeops.kube.cluster import Ref
from mergeops.secrets.names import SECRET_MEANINGS, meaning_of

API_VERSION = "traefik.io/v1alpha1"
GROUPS = ("traefik.io", "traefik.containo.us")
ROUTE_KINDS = ("IngressRoute", "IngressRouteTCP", "IngressRouteUDP")
ACCESS_CONTROLS = frozenset({"basicAuth", "digestAuth", "forwardAuth", "ipAllowList", "ipWhiteList"})

Object = dict[str, Any]

RULE_HASH_CHARS = 20


class ObjectReference(NamedTuple):
    kind: str
    name: str
    namespace: str

    @property
    def api_version(self) -> str:
        return "v1" if self.kind in ("Service", "Secret") else API_VERSION

    @property
    def ref(self) -> Ref:
        return Ref(self.api_version, *self)

    @property
    def is_foreign(self) -> bool:
        """Another of Traefik's providers defines it, as in `auth@file`."""
        return "@" in self.name

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}"


Find = Callable[[ObjectReference], Resource | None]


class BackendEntry(NamedTuple):
    """A mention of a backend."""

    backend: ObjectReference
    written: Any
    path: FieldPath = ()

    @property
    def port(self) -> Any:
        return dig(self.written, "port")

    @property
    def weight(self) -> int | None:
        """None if it is not a whole number."""
        return _whole(dig(self.written, "weight"), default=1)

    @property
    def percent(self) -> int | None:
        return _whole(dig(self.written, "percent"), default=0)


class BackendGroup(NamedTuple):
    """Backends that share the same requests."""

    path: FieldPath
    """Of their list, or of the only one."""
    entries: list[BackendEntry]


def finder(context: Context) -> Find:
    return lambda reference: context.find(reference.ref)


def is_traefik(resource: Resource, *kinds: str) -> bool:
    return resource.group in GROUPS and (not kinds or resource.kind in kinds)


def new_object(kind: str, name: str, spec: Object) -> Object:
    return {"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": present(spec)}


def present(fields: Object) -> Object:
    return {key: each for key, each in fields.items() if each is not None and each != []}


def reference_to(resource: Resource) -> ObjectReference:
    return ObjectReference(resource.kind, resource.name, resource.namespace or "default")


def rules_of(route: Resource) -> list[tuple[FieldPath, Any]]:
    return list(items_at(route.body, "spec", "routes"))


def groups_of(resource: Resource) -> list[BackendGroup]:
    """One for each rule of a route, or that of a TraefikService. Mirrors and fallbacks are in none."""
    if resource.kind in ROUTE_KINDS:
        return [_listed(resource, *path, "services") for path, _ in rules_of(resource)]
    # Of several types, Traefik takes the first in this order.
    for path in (
        ("weighted", "services"),
        ("mirroring",),
        ("highestRandomWeight", "services"),
        ("failover", "service"),
    ):
        if dig(resource.body, "spec", path[0]) is not None:
            return [(_listed if path[-1] == "services" else _single)(resource, "spec", *path)]
    return []


def mirrors_of(resource: Resource) -> list[BackendEntry]:
    return _listed(resource, "spec", "mirroring", "mirrors").entries


def entries_of(resource: Resource) -> Iterator[BackendEntry]:
    yield from (entry for group in groups_of(resource) for entry in group.entries)
    yield from mirrors_of(resource)
    for path in (("spec", "failover", "fallback"), ("spec", "errors", "service")):
        if dig(resource.body, *path):
            yield from _single(resource, *path).entries


def middlewares_in(resource: Resource, holder: Any) -> list[ObjectReference]:
    """Those that a rule, a backend or a chain lists."""
    kind = "MiddlewareTCP" if resource.kind == "IngressRouteTCP" else "Middleware"
    return [_reference(resource, kind, each) for _, each in items_at(holder, "middlewares")]


def middlewares_of(resource: Resource) -> list[ObjectReference]:
    holders = [*(rule for _, rule in rules_of(resource)), *(each.written for each in entries_of(resource))]
    holders.append(dig(resource.body, "spec", "chain"))
    return [each for holder in holders for each in middlewares_in(resource, holder)]


def secrets_of(resource: Resource) -> list[ObjectReference]:
    paths = (("tls", "secretName"), ("basicAuth", "secret"), ("digestAuth", "secret"))
    names = filter(None, (dig(resource.body, "spec", *path) for path in paths))
    return [_reference(resource, "Secret", {"name": name}) for name in names]


def types_of(middleware: Resource) -> list[str]:
    return [str(key) for (_, key), _ in items_at(middleware.body, "spec")]


def ports_of(service: Resource) -> list[Any]:
    """Its numbers, and then its names."""
    ports = [each for _, each in items_at(service.body, "spec", "ports")]
    return [dig(each, key) for key in ("port", "name") for each in ports if dig(each, key)]


def lacks_port(service: Resource, entry: BackendEntry) -> bool:
    return dig(service.body, "spec", "type") != "ExternalName" and entry.port not in ports_of(service)


def _listed(resource: Resource, *path: str | int) -> BackendGroup:
    return BackendGroup(path, [_entry(resource, at) for at, _ in items_at(resource.body, *path)])


def _single(resource: Resource, *path: str) -> BackendGroup:
    return BackendGroup(path, [_entry(resource, path)] if dig(resource.body, *path, "name") else [])


def _entry(resource: Resource, path: FieldPath) -> BackendEntry:
    written = dig(resource.body, *path)
    kind = "TraefikService" if dig(written, "kind") == "TraefikService" else "Service"
    return BackendEntry(_reference(resource, kind, written), written, path)


def _reference(resource: Resource, kind: str, written: Any) -> ObjectReference:
    namespace = dig(written, "namespace") or resource.namespace or "default"
    return ObjectReference(kind, str(dig(written, "name") or ""), str(namespace))


def _whole(value: Any, default: int) -> int | None:
    return default if value is None else value if type(value) is int and value >= 0 else None


def name_of(reference: ObjectReference, *more: object) -> str:
    if reference.is_foreign:
        return reference.name
    parts = (reference.namespace, reference.name, *more)
    return "-".join(re.findall(r"[^\W_]+", "-".join(map(str, parts))))


def router_name(route: Resource, match: object) -> str:
    namespace, digest = route.namespace or "default", sha256(str(match).encode()).hexdigest()[:RULE_HASH_CHARS]
    if route.kind == "IngressRouteTCP":
        return f"{namespace}-{route.name}-{digest}"
    return name_of(ObjectReference(route.kind, route.name, namespace), digest)


def is_credential(header: str) -> bool:
    return meaning_of(header) in SECRET_MEANINGS
