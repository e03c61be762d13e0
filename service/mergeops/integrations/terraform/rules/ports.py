"""Ports that the whole internet can reach, by each cloud's firewall rules."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import FieldPath, Resource
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.rules.arguments import (
    blocks,
    find,
    integer,
    is_false,
    is_true,
    is_worldwide,
    kind_of,
    values,
)

ALL_PORTS = (0, 65535)
AWS_SOURCES = ("cidr_blocks", "ipv6_cidr_blocks", "cidr_ipv4", "cidr_ipv6", "cidrs")
AZURE_WORLD = ("*", "0.0.0.0", "internet", "any")
# The rules of the security-group module have names such as `ssh-tcp`.
NAMED_PORTS = {
    "ssh": 22,
    "rdp": 3389,
    "winrm": 5985,
    "docker": 2377,
    "kubernetes": 6443,
    "etcd": 2379,
    "nfs": 2049,
    "mysql": 3306,
    "postgresql": 5432,
    "mssql": 1433,
    "oracle": 1521,
    "redshift": 5439,
    "mongodb": 27017,
    "redis": 6379,
    "memcached": 11211,
    "elasticsearch": 9200,
    "cassandra": 9042,
    "kafka": 9092,
    "zookeeper": 2181,
    "http": 80,
    "https": 443,
}
MODULE_RULE_MAPS = (
    "cluster_security_group_additional_rules",
    "node_security_group_additional_rules",
    "security_group_additional_rules",
    "security_group_rules",
    "security_group_ingress_rules",
    "ingress_rules",
)

Ports = tuple[int, int]

MAX_SINGLED_OUT = 10
WEB_PORTS = (80, 443)
ADMIN_PORTS = {
    22: "SSH",
    3389: "RDP",
    23: "Telnet",
    135: "RPC",
    445: "SMB",
    5900: "VNC",
    5985: "WinRM",
    5986: "WinRM",
    2375: "Docker",
    2376: "Docker",
    2377: "Docker Swarm",
    2379: "etcd",
    2380: "etcd",
    10250: "the kubelet",
    6443: "the Kubernetes API",
}
DATA_PORTS = {
    5432: "PostgreSQL",
    3306: "MySQL",
    1433: "SQL Server",
    1521: "Oracle",
    5439: "Redshift",
    27017: "MongoDB",
    6379: "Redis",
    11211: "Memcached",
    9200: "Elasticsearch",
    9300: "Elasticsearch",
    9042: "Cassandra",
    5984: "CouchDB",
    26257: "CockroachDB",
    9092: "Kafka",
    2181: "ZooKeeper",
    2049: "NFS",
}


class Opening(NamedTuple):
    field: FieldPath
    """Where the source is given."""
    source: str
    ports: Ports


def openings(resource: Resource) -> Iterator[Opening]:
    kind, body = kind_of(resource), resource.body
    match kind:
        case "aws_security_group" | "aws_default_security_group":
            for at, rule in blocks(body, "ingress"):
                yield from _aws(rule, at)
        case "aws_security_group_rule" | "aws_vpc_security_group_ingress_rule":
            yield from _aws(body, ())
        case "aws_lightsail_instance_public_ports":
            for at, rule in blocks(body, "port_info"):
                yield from _aws(rule, at)
        case "google_compute_firewall":
            yield from _google(body)
        case "azurerm_network_security_rule" | "azurerm_network_security_group":
            for at, rule in (((), body), *blocks(body, "security_rule")):
                yield from _azure(rule, at)
        case _ if kind.startswith("module/"):
            yield from _module(body, preset=kind.partition("security-group/")[2])


def _aws(rule: dict[str, Any], at: FieldPath) -> Iterator[Opening]:
    ports = _aws_ports(rule)
    if ports and rule.get("type", "ingress") == "ingress":
        for argument in AWS_SOURCES:
            yield from _from_world(rule, argument, at, ports)


def _aws_ports(rule: dict[str, Any]) -> Ports | None:
    protocol = str(rule.get("protocol", rule.get("ip_protocol", "tcp"))).lower()
    if "rule" in rule:
        return _named(rule["rule"])
    if protocol in ("-1", "all"):
        return ALL_PORTS
    low, high = integer(rule.get("from_port")), integer(rule.get("to_port", rule.get("from_port")))
    return (low, high) if protocol in ("tcp", "udp", "6", "17") and low is not None and high is not None else None


def _named(rule: Any) -> Ports | None:
    if rule in ("all-all", "all-tcp", "all-udp"):
        return ALL_PORTS
    service, *details = rule.split("-") if isinstance(rule, str) else [""]
    port = next(filter(None, map(integer, details)), NAMED_PORTS.get(service))
    return (port, port) if port else None


def _module(body: dict[str, Any], preset: str) -> Iterator[Opening]:
    for argument in MODULE_RULE_MAPS:
        for at, rule in blocks(body, f"{argument}.*"):
            yield from _aws(rule, at)
    for ports in filter(None, map(_named, [preset, *values(body, "ingress_rules")])):
        for argument in ("ingress_cidr_blocks", "ingress_ipv6_cidr_blocks"):
            yield from _from_world(body, argument, (), ports)
    for sources in ("cidr_blocks", "ipv6_cidr_blocks"):
        for at, rule in blocks(body, f"ingress_with_{sources}"):
            yield from _aws(rule, at)
            if sources not in rule and (listed := _aws_ports(rule)):
                yield from _from_world(body, f"ingress_{sources}", (), listed)


def _from_world(holder: dict[str, Any], argument: str, at: FieldPath, ports: Ports) -> Iterator[Opening]:
    for field, sources in find(holder, argument, at):
        for source in sources.replace(" ", "").split(",") if isinstance(sources, str) else ():
            if is_worldwide(source):
                yield Opening(field, source, ports)


def _google(firewall: dict[str, Any]) -> Iterator[Opening]:
    if firewall.get("direction", "INGRESS") != "INGRESS" or is_true(firewall.get("disabled")):
        return
    for _, allow in blocks(firewall, "allow"):
        if str(allow.get("protocol")).lower() in ("tcp", "udp", "all", "6", "17"):
            for ports in filter(None, map(_range, values(allow, "ports") or ["*"])):
                yield from _from_world(firewall, "source_ranges", (), ports)


def _azure(rule: dict[str, Any], at: FieldPath) -> Iterator[Opening]:
    direction, access, protocol = (str(rule.get(name)).lower() for name in ("direction", "access", "protocol"))
    if (direction, access) != ("inbound", "allow") or protocol not in ("tcp", "udp", "*"):
        return
    ranges = values(rule, "destination_port_range") + values(rule, "destination_port_ranges")
    for field, source in (*find(rule, "source_address_prefix", at), *find(rule, "source_address_prefixes", at)):
        if is_worldwide(source) or str(source).lower() in AZURE_WORLD:
            yield from (Opening(field, source, ports) for ports in filter(None, map(_range, ranges)))


def _range(text: Any) -> Ports | None:
    start, _, end = str(text).partition("-")
    low, high = integer(start), integer(end or start)
    return ALL_PORTS if text == "*" else None if low is None or high is None else (low, high)


def open_ports(resource: Resource) -> Iterator[Violation]:
    for field, source, (low, high) in openings(resource):
        severity, what = _judged(low, high)
        message = f"{what} open to the whole internet (`{source}`)."
        yield Violation("exposure/open-port", severity, field, message, f"{low}-{high}:{source}")


def open_network_acls(resource: Resource) -> Iterator[Violation]:
    """An ACL has to let wide ranges in, for replies. So only a rule that singles out a delicate port counts."""
    for at, rule in _inbound_acl_rules(resource):
        ports = _aws_ports(rule)
        if not ports or ports[1] - ports[0] > MAX_SINGLED_OUT or rule.get("rule_action", rule.get("action")) != "allow":
            continue
        severity, what = _judged(*ports)
        for argument in ("cidr_block", "ipv6_cidr_block") if severity in ("high", "critical") else ():
            for field, source, (low, high) in _from_world(rule, argument, at, ports):
                message = f"{what} open to the whole internet (`{source}`), so only security groups guard the subnet."
                yield Violation("exposure/open-port", "high", field, message, f"{low}-{high}:{source}")


def _inbound_acl_rules(resource: Resource) -> Iterator[tuple[FieldPath, dict[str, Any]]]:
    if resource.kind == "aws_network_acl_rule" and is_false(resource.body.get("egress", False)):
        yield (), resource.body
    elif resource.kind in ("aws_network_acl", "aws_default_network_acl"):
        yield from blocks(resource.body, "ingress")
    elif kind_of(resource) == "module/vpc":
        for argument in resource.body:
            yield from blocks(resource.body, argument) if argument.endswith("_inbound_acl_rules") else ()


def _judged(low: int, high: int) -> tuple[Severity, str]:
    if low <= 1 and high >= 65535:
        return "critical", "Every port is"
    services = [name for port, name in (ADMIN_PORTS | DATA_PORTS).items() if low <= port <= high]
    if low == high:
        if services:
            return "critical" if low in ADMIN_PORTS else "high", f"Port {low} ({services[0]}) is"
        return "low" if low in WEB_PORTS else "medium", f"Port {low} is"
    if services:
        return "high", f"Ports {low} to {high}, which include that of {services[0]}, are"
    return "medium", f"Ports {low} to {high} are"


RULES = RuleSet(
    "terraform", {"exposure/open-port": "A port is open to the whole internet."}, state=[open_ports, open_network_acls]
)
