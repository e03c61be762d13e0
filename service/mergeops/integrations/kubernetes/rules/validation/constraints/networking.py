"""Ingresses and NetworkPolicies."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.rules.validation.checks import (
    Format,
    Table,
    any_of,
    at_most_one_of,
    exactly_one_of,
    exceeding,
    fields,
    not_blank,
    one_of,
    required,
    when,
)
from mergeops.integrations.kubernetes.rules.validation.constraints.containers import PROTOCOL
from mergeops.integrations.kubernetes.rules.validation.constraints.metadata import SERVICE_NAME_START
from mergeops.integrations.kubernetes.rules.validation.constraints.pods import at_most_items
from mergeops.integrations.kubernetes.rules.validation.formats import (
    ABSOLUTE_PATH,
    CIDR,
    DNS_LABEL,
    DNS_NAME,
    HOST,
    PORT,
    PORT_NAME,
    PORT_OR_NAME,
    PORT_OR_UNSET,
    SUBDOMAIN,
    address,
    matching,
    network,
)
from mergeops.integrations.kubernetes.schemas.problems import Problem

RULE_HOST = Format(HOST.wanted, lambda value: HOST.accepts(value) and address(value) is None)
PLAIN_PATH = Format(
    "a path that starts with `/`, and has no `//`, `%2F`, `.` or `..` in it",
    lambda value: str(value).startswith("/") and not re.search(r"//|%2[fF]|/\.\.?(/|$)", str(value)),
)


def one_backend_port(service: Node) -> Iterator[Problem]:
    name, number = service.at("port", "name"), service.at("port", "number")
    if name and number:
        yield Problem("value", number, "must not be set together with `name`")
    elif not name and not number:
        yield Problem("required", service.at("port"), "needs `name` or `number`")


def port_range(port: Node) -> Iterator[Problem]:
    start, end = port.at("port"), port.at("endPort")
    if end.value is not None and not isinstance(start.value, int | float):
        yield Problem("value", end, "needs a `port` that is a number", rests_on=(start,))
    else:
        yield from exceeding(start, end, "`endPort`")


def exceptions_inside(block: Node) -> Iterator[Problem]:
    whole = network(block.at("cidr").text)
    for each in block.at("except"):
        part = network(each.text)
        if whole and part and (part.network_address not in whole or part.prefixlen <= whole.prefixlen):
            yield Problem("value", each, "must be a smaller range inside `cidr`", shows_value=True)


TABLE: Table = {
    "networking.Ingress": [required("spec")],
    "networking.IngressSpec": [
        any_of("rules", "defaultBackend"),
        fields(ingressClassName=DNS_NAME),
        not_blank("ingressClassName"),
    ],
    "networking.IngressRule": [fields(host=RULE_HOST)],
    "networking.IngressTLS": [fields(hosts=HOST, secretName=DNS_NAME)],
    "networking.HTTPIngressPath": [
        fields(pathType=one_of("Prefix Exact ImplementationSpecific")),
        when("pathType", "Prefix Exact", required("path"), fields(path=PLAIN_PATH)),
        when("pathType", "ImplementationSpecific", fields(path=ABSOLUTE_PATH)),
    ],
    "networking.IngressBackend": [exactly_one_of("service", "resource")],
    "networking.IngressServiceBackend": [fields(name=DNS_LABEL), fields(name=SERVICE_NAME_START), one_backend_port],
    "networking.ServiceBackendPort": [fields(name=PORT_NAME, number=PORT_OR_UNSET)],
    "networking.IngressClass": [required("spec.controller")],
    "networking.IngressClassSpec": [
        fields(controller=matching(rf"{SUBDOMAIN}/\S+", "a domain and a path, such as `example.com/ingress`"))
    ],
    "networking.NetworkPolicySpec": [fields(policyTypes=one_of("Ingress Egress")), at_most_items("policyTypes", 2)],
    "networking.NetworkPolicyPort": [
        fields(protocol=PROTOCOL, port=PORT_OR_NAME, endPort=PORT),
        not_blank("protocol", "port"),
        port_range,
    ],
    "networking.NetworkPolicyPeer": [
        any_of("podSelector", "namespaceSelector", "ipBlock"),
        at_most_one_of("podSelector", "ipBlock"),
        at_most_one_of("namespaceSelector", "ipBlock"),
    ],
    "networking.IPBlock": [fields(**{"cidr": CIDR, "except": CIDR}), exceptions_inside],
}
