"""A Service's pods and endpoints, the ports that it offers, and the addresses that it takes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from mergeops.contracts.node import Node, annotations, body
from mergeops.contracts.references import (
    Claim,
    Provided,
    Reference,
    Refers,
    created,
    each_at,
    itself,
    named,
    names_in,
)
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.references.addresses import LISTENING_PORT
from mergeops.integrations.kubernetes.references.pods import selected_pods
from mergeops.kube.endpoints import SERVICE_LABEL

HAS_ADDRESS = "has an address"
# How Cilium, MetalLB and kube-vip are asked for an address, and told that it is shared.
ADDRESS_ANNOTATIONS = ("/lb-ipam-ips", "lbipam.cilium.io/ips", "/loadBalancerIPs", "/loadbalancerIPs")
SHARING_ANNOTATIONS = ("sharing-key", "/allow-shared-ip")


@dataclass(frozen=True)
class Headless:
    """Kubernetes promises each pod a DNS name only under a Service with no address of its own."""

    def objection(self, terms: Any) -> str | None:
        return "is not headless" if terms == HAS_ADDRESS else None


def service_targets(service: Resource) -> Iterator[Reference]:
    spec = body(service).at("spec")
    if spec.at("type").text == "ExternalName":
        return
    pods = selected_pods(service, spec.at("selector"), "Requests to it will fail.", need="expected")
    yield pods
    ports = list(spec.at("ports"))
    for port in ports:
        target = port.at("targetPort") or port.at("port")
        to_port = replace(pods.with_part("port", target), effect="Requests to that port will fail.")
        if target.text.isdecimal():
            yield replace(to_port, need="presumed")  # A container may listen on a port that it does not declare.
        else:
            # Charts list ports that only an option or an injected sidecar opens.
            yield replace(to_port, need="required" if len(ports) == 1 else "expected")


def service_and_certificate(service: Resource) -> Iterator[Provided]:
    spec = body(service).at("spec")
    ports = [each for key in ("port", "name") for each in each_at(spec, f"ports.*.{key}")]
    targets = [*ports, *each_at(spec, "ports.*.targetPort")]
    parts = {"port": names_in(ports), "target port": names_in(targets)}
    if spec.at("clusterIP").text != "None":  # The name of a headless one leads straight to its pods, on any port.
        parts[LISTENING_PORT] = names_in(each_at(spec, "ports.*.port"))
    terms = None if spec.at("clusterIP").text == "None" or spec.at("clusterIP").is_placeholder else HAS_ADDRESS
    yield from itself(service, parts={} if spec.at("type").text == "ExternalName" else parts, terms=terms)
    for note in annotations(service):
        if note.key.endswith("openshift.io/serving-cert-secret-name"):
            yield created(service, "Secret", note)


def node_ports(service: Resource) -> Iterator[Claim]:
    for port in each_at(body(service), "spec.ports.*"):
        if number := port.at("nodePort"):
            effect = "The API server will reject the second."
            description = f"the node port {number.text}"
            yield Claim(number.text, number.text, description, number.path, effect, "conflict/node-port")


def asked_addresses(service: Resource) -> list[tuple[str, Node]]:
    """Those that it wants from a load balancer, each with its field."""
    spec = body(service).at("spec")
    notes = (each for each in annotations(service) if each.key.endswith(ADDRESS_ANNOTATIONS))
    fields = [*notes, spec.at("loadBalancerIP")] if spec.at("type").text == "LoadBalancer" else []
    written = ((address, node) for node in fields for address in node.text.replace(",", " ").split())
    return [(address, node) for address, node in written if address not in ("0.0.0.0", "::")]


def fixed_addresses(service: Resource) -> Iterator[Claim]:
    if any(each.key.endswith(SHARING_ANNOTATIONS) for each in annotations(service)):
        return
    inside = body(service).at("spec", "clusterIP")
    for address, node in (*asked_addresses(service), (inside.text, inside)):
        if address not in ("", "None"):
            effect = "The second will get no address."
            yield Claim(address, address, f"the address {address}", node.path, effect, "conflict/address")


def claims(service: Resource) -> list[Claim]:
    return [*node_ports(service), *fixed_addresses(service)]


def served_service(endpoints: Resource) -> Iterator[Reference]:
    """Endpoints that are written by hand belong to a Service by their name, and a slice by a label."""
    whole = body(endpoints)
    name = (
        whole.at("metadata", "name") if endpoints.kind == "Endpoints" else whole.at("metadata", "labels", SERVICE_LABEL)
    )
    service = named(endpoints, name, "Service", "Its addresses will get no traffic.", need="accessory")
    yield service
    for port in (*each_at(whole, "ports.*.name"), *each_at(whole, "subsets.*.ports.*.name")):
        yield service.with_part("port", port)


def called_by_api_server(path: str, effect: str) -> Refers:
    """A table's row for a webhook's or an extension API's Service, whose port is 443 unless it says otherwise."""

    def refers(resource: Resource) -> Iterator[Reference]:
        for node in each_at(body(resource), path):
            yield named(resource, node, "Service", effect).with_part("port", node.at("port") or Node(443, node.path))

    return refers
