"""Gateway API's routes and Gateways, and OpenShift's Routes."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from mergeops.contracts.node import Node, body
from mergeops.contracts.references import (
    PLACEHOLDER,
    Claim,
    Provided,
    Reference,
    ReferenceTable,
    created,
    each_at,
    itself,
    named,
    names_in,
    to,
)
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.references.ingresses import (
    NO_ANSWER,
    ONE_ROUTE_WINS,
    WRONG_CERTIFICATE,
    annotated_issuer,
    asks_for_certificates,
)

API = "gateway.networking.k8s.io/v1"
ROUTES = "HTTPRoute GRPCRoute TLSRoute TCPRoute UDPRoute"
CERTIFICATES = "spec.listeners.*.tls.certificateRefs.*"


class Granted(NamedTuple):
    """A ReferenceGrant lets one kind in one namespace refer to an object."""

    from_kind: str
    from_namespace: str
    to_kind: str
    to_name: str

    def objection(self, terms: Any) -> str | None:
        spec = Node(terms)
        origins = [(each.at("kind").text, each.at("namespace").text) for each in spec.at("from")]
        ends = [(each.at("kind").text, each.at("name").text or self.to_name) for each in spec.at("to")]
        if (self.from_kind, self.from_namespace) in origins and (self.to_kind, self.to_name) in ends:
            return None
        return f"does not let it use {self.to_kind}/{self.to_name} from {self.from_namespace}"


class Attached(NamedTuple):
    """A Gateway has a listener that takes a route from its namespace, and for one of its hosts."""

    section: str
    is_from_other_namespace: bool
    hosts: tuple[str, ...]

    def objection(self, terms: Any) -> str | None:
        listeners = [each for each in Node(terms) if self.section in ("", each.at("name").text)]
        if not listeners:
            return None
        if self.is_from_other_namespace:
            listeners = [each for each in listeners if _takes_other_namespaces(each)]
            if not listeners:
                return "takes routes there only from its own namespace"
        served = [each.at("hostname").text for each in listeners]
        if self.hosts and not any(_overlap(host, other) for host in self.hosts for other in served):
            return f"has no listener there for `{self.hosts[0]}`"
        return None


def _takes_other_namespaces(listener: Node) -> bool:
    return listener.at("allowedRoutes", "namespaces", "from").text not in ("", "Same")


def _overlap(host: str, listener_host: str) -> bool:
    if not listener_host or host == listener_host or PLACEHOLDER.search(host + listener_host):
        return True
    pairs = ((host, listener_host), (listener_host, host))
    return any(wildcard.startswith("*.") and other.endswith(wildcard[1:]) for wildcard, other in pairs)


def parents(route: Resource) -> Iterator[Reference]:
    hosts = tuple(body(route).at("spec", "hostnames").texts)
    for node in body(route).at("spec", "parentRefs"):
        parent = named(route, node, f"{API}/Gateway", "It will get no traffic from there.")
        if parent.kind == "Gateway":
            section = node.at("sectionName")
            is_foreign = bool(route.namespace) and parent.namespace != route.namespace
            yield parent.with_part("listener", section)
            yield replace(parent, condition=Attached(section.text, is_foreign, hosts))


def backends(route: Resource) -> Iterator[Reference]:
    for path in ("spec.rules.*.backendRefs.*", "spec.rules.*.filters.*.requestMirror.backendRef"):
        for node in each_at(body(route), path):
            backend = named(
                route, node, "Service", NO_ANSWER, need="optional" if node.at("weight").text == "0" else "required"
            )
            if backend.kind == "Service":
                yield backend.with_part("port", node.at("port"))
                yield from _grant(route, node, backend)


def listener_certificates(gateway: Resource) -> Iterator[Reference]:
    for node in each_at(body(gateway), CERTIFICATES):
        secret = named(gateway, node, "Secret", WRONG_CERTIFICATE, need="expected")
        yield secret
        yield from _grant(gateway, node, secret)


def _grant(referrer: Resource, node: Node, used: Reference) -> Iterator[Reference]:
    if referrer.namespace and used.namespace != referrer.namespace:
        yield Reference(
            "ReferenceGrant",
            "",
            used.namespace,
            node.at("namespace").path,
            f"Without one it may not use {used.kind}/{used.name}.",
            need="expected",
            api_version="gateway.networking.k8s.io/v1beta1",
            selector={},
            condition=Granted(referrer.kind, referrer.namespace, used.kind, used.name),
        )


def gateway_and_certificates(gateway: Resource) -> Iterator[Provided]:
    listeners = body(gateway).at("spec", "listeners")
    yield from itself(gateway, parts={"listener": names_in(each_at(listeners, "*.name"))}, terms=listeners.value)
    if asks_for_certificates(gateway):
        yield from (created(gateway, "Secret", name) for name in each_at(body(gateway), f"{CERTIFICATES}.name"))


def grant(resource: Resource) -> list[Provided]:
    return itself(resource, terms=resource.body.get("spec"))


def hosts_and_matches(route: Resource) -> Iterator[Claim]:
    spec = body(route).at("spec")
    matches = [match for rule in spec.at("rules") for match in rule.at("matches") or [Node({})]]
    for parent in spec.at("parentRefs"):
        namespace = parent.at("namespace").text or route.namespace
        listener = (namespace, *(parent.at(key).text for key in ("name", "sectionName", "port")))
        for host in spec.at("hostnames"):
            for match in matches:
                kind, path = match.at("path", "type").text or "PathPrefix", match.at("path", "value").text or "/"
                others = json.dumps([match.at(key).value for key in ("method", "headers", "queryParams")], default=str)
                key = (listener, host.text, kind, path, others)
                yield Claim(key, host.text, f"`{host.text}{path}`", host.path, ONE_ROUTE_WINS)


def openshift_backends(route: Resource) -> Iterator[Reference]:
    spec = body(route).at("spec")
    port = spec.at("port", "targetPort")
    for node in (spec.at("to"), *spec.at("alternateBackends")):
        service = named(route, node, "Service", NO_ANSWER)
        yield service
        if port.text.isdecimal():
            # A number is that of the pods' port, which the Service may know only by a name.
            yield replace(service, need="presumed").with_part("target port", port)
        else:
            yield service.with_part("port", port)


def openshift_host(route: Resource) -> Iterator[Claim]:
    host, path = body(route).at("spec", "host"), body(route).at("spec", "path").text
    if host:
        yield Claim(
            (host.text, path), host.text, f"`{host.text}{path}`", host.path, "The router admits only the older."
        )


TABLE = ReferenceTable(
    refers={
        ROUTES: [parents, backends],
        "Gateway": [
            to(f"{API}/GatewayClass", "spec.gatewayClassName", "No controller will serve it."),
            listener_certificates,
            annotated_issuer,
        ],
        "Route": [openshift_backends],
    },
    provides={"Gateway": gateway_and_certificates, "GatewayClass": itself, "ReferenceGrant": grant},
    claims={"HTTPRoute": hosts_and_matches, "Route": openshift_host},
    live_referrers={"Service": [f"{API}/HTTPRoute"]},
)
