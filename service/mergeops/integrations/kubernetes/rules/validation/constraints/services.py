"""Services and their endpoints."""

from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.rules.validation.checks import (
    Format,
    Table,
    any_of,
    fields,
    forbidden,
    inside,
    not_blank,
    one_of,
    required,
    unique,
    when,
)
from mergeops.integrations.kubernetes.rules.validation.constraints.containers import PROTOCOL
from mergeops.integrations.kubernetes.rules.validation.constraints.metadata import labels
from mergeops.integrations.kubernetes.rules.validation.formats import (
    CIDR,
    DNS_LABEL,
    IP_ADDRESS,
    LABEL_KEY,
    PORT,
    PORT_OR_NAME,
    PORT_OR_UNSET,
    SUBDOMAIN,
    address,
    between,
    matching,
)
from mergeops.integrations.kubernetes.schemas.problems import Problem

TRAFFIC_POLICY = one_of("Cluster Local")
CLUSTER_IP = Format("an IP address or `None`", lambda value: value == "None" or address(value) is not None)
EXTERNAL_NAME = matching(rf"{SUBDOMAIN}\.?", "a host name in lower case, with no scheme, port or path", 254)
SOURCE_RANGE = Format(CIDR.wanted, lambda value: CIDR.accepts(str(value).strip()))
TARGET_PORT = Format(PORT_OR_NAME.wanted, lambda value: value == 0 or PORT_OR_NAME.accepts(value))


def named_ports(holder: Node) -> Iterator[Problem]:
    ports = list(holder.at("ports"))
    for name in (port.at("name") for port in ports if len(ports) > 1):
        if not name:
            yield Problem("required", name, "is required when there are several ports")


def has_ports(spec: Node) -> Iterator[Problem]:
    addresses, service_type = (spec.at("clusterIP"), spec.at("clusterIPs", 0)), spec.at("type")
    is_headless = any(each.text == "None" for each in addresses)
    if not spec.at("ports") and not is_headless and service_type.text != "ExternalName":
        text = "is required, unless the Service is headless"
        yield Problem("required", spec.at("ports"), text, rests_on=(*addresses, service_type))


def no_outside_traffic(spec: Node) -> Iterator[Problem]:
    if not spec.at("externalIPs"):
        yield from forbidden("externalTrafficPolicy")(spec)


TABLE: Table = {
    "core.Service": [required("spec")],
    "core.ServiceSpec": [
        fields(type=one_of("ClusterIP NodePort LoadBalancer ExternalName"), sessionAffinity=one_of("None ClientIP")),
        fields(externalTrafficPolicy=TRAFFIC_POLICY, internalTrafficPolicy=TRAFFIC_POLICY),
        fields(clusterIP=CLUSTER_IP, clusterIPs=CLUSTER_IP, externalIPs=IP_ADDRESS),
        fields(ipFamilies=one_of("IPv4 IPv6"), ipFamilyPolicy=one_of("SingleStack PreferDualStack RequireDualStack")),
        fields(loadBalancerSourceRanges=SOURCE_RANGE, loadBalancerClass=LABEL_KEY, healthCheckNodePort=PORT_OR_UNSET),
        not_blank("ipFamilyPolicy", "internalTrafficPolicy", "loadBalancerClass"),
        labels("selector"),
        has_ports,
        named_ports,
        unique("ports", "name"),
        unique("ports", "port", protocol="TCP"),
        unique("ports", "nodePort", protocol="TCP"),
        unique("ipFamilies"),
        when("type", "ExternalName", required("externalName"), fields(externalName=EXTERNAL_NAME)),
        when("type", "ExternalName", forbidden("clusterIP", "ipFamilies", "ipFamilyPolicy")),
        when("type", "NodePort LoadBalancer", fields(clusterIP=IP_ADDRESS)),
        when(
            "type",
            "ClusterIP",
            inside("ports", fields(nodePort=Format("unset", lambda value: value == 0))),
            no_outside_traffic,
            default="ClusterIP",
        ),
        when(
            "type",
            "ClusterIP NodePort ExternalName",
            forbidden("loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts"),
            default="ClusterIP",
        ),
        when(
            "sessionAffinity",
            "ClientIP",
            inside("sessionAffinityConfig.clientIP", fields(timeoutSeconds=between(1, 86400))),
        ),
    ],
    "core.ServicePort": [
        fields(name=DNS_LABEL, port=PORT, targetPort=TARGET_PORT),
        fields(protocol=PROTOCOL, appProtocol=LABEL_KEY),
        not_blank("appProtocol"),
    ],
    "core.EndpointSubset": [any_of("addresses", "notReadyAddresses"), named_ports],
    "core.EndpointAddress": [fields(ip=IP_ADDRESS, hostname=DNS_LABEL)],
    "core.EndpointPort": [fields(name=DNS_LABEL, port=PORT, protocol=PROTOCOL)],
    "discovery.EndpointSlice": [
        fields(addressType=one_of("IPv4 IPv6 FQDN")),
        when("addressType", "IPv4 IPv6", inside("endpoints", fields(addresses=IP_ADDRESS))),
        unique("ports", "name"),
    ],
    "discovery.EndpointPort": [fields(name=DNS_LABEL, protocol=PROTOCOL), not_blank("protocol")],
}
