"""Finds Services that can be reached from outside the cluster, and allow-lists that let more of the world in."""

import re
from collections.abc import Iterable, Iterator
from ipaddress import IPv4Network, IPv6Network, ip_network

from mergeops.contracts.node import Node, annotations, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity

ADMIN_PORTS = {
    "22": "SSH", "23": "Telnet", "445": "SMB", "1433": "SQL Server", "1521": "Oracle", "2181": "ZooKeeper",
    "2375": "Docker", "2376": "Docker", "2379": "etcd", "2380": "etcd", "3306": "MySQL", "3389": "RDP",
    "5432": "PostgreSQL", "5900": "VNC", "5984": "CouchDB", "5985": "WinRM", "5986": "WinRM", "6379": "Redis",
    "6443": "the Kubernetes API", "9042": "Cassandra", "9200": "Elasticsearch", "9300": "Elasticsearch",
    "10250": "the kubelet", "11211": "Memcached", "15672": "RabbitMQ's console", "27017": "MongoDB",
}  # fmt: skip
ALLOW_LIST_ANNOTATION = re.compile(
    r"(?:whitelist|allowlist)-source-range$|load-balancer-source-ranges$|/inbound-cidrs$"
)
INTERNAL_ANNOTATION = re.compile(r"internal(?:-load-balancer)?$", re.IGNORECASE)
# These hand out addresses from a pool on the local network, unless one is named that is public.
LOCAL_POOL_ANNOTATION = re.compile(r"metallb|cilium|kube-vip|purelb")


def exposed_service(resource: Resource) -> Iterator[Violation]:
    if (resource.group, resource.kind) == ("", "Service"):
        spec = body(resource).at("spec")
        ports = [port.at(key) for port in spec.at("ports") for key in ("port", "targetPort")]
        yield from exposure(spec, annotations(resource), ports, "The Service")


def exposure(spec: Node, notes: Node, ports: Iterable[Node], label: str, type_key: str = "type") -> Iterator[Violation]:
    kind = spec.at(type_key)
    if kind.text == "NodePort":
        message = f"{label} opens a port on every node, where anyone who reaches a node can connect."
        yield Violation("exposure/node-port", "medium", kind.path, message, label)
    for address in spec.at("externalIPs") if isinstance(spec.at("externalIPs").value, list) else ():
        message = f"{label} takes the traffic that reaches the nodes for `{address.text}`."
        yield Violation("exposure/external-ip", "medium", address.path, message, f"{label}:{address.text}")
    if kind.text != "LoadBalancer":
        return
    if _is_internal(spec, notes):
        message = f"{label} gets a load balancer, so it can be reached from the private network."
        yield Violation("exposure/load-balancer", "low", kind.path, message, label)
        return
    allowed = allow_list(spec, notes)
    is_open = not allowed or any(map(_is_world, allowed))
    message = f"{label} gets a load balancer that {'anyone' if is_open else 'the listed sources'} can reach."
    yield Violation("exposure/load-balancer", "medium", kind.path, message, label)
    admin_ports = {port.text: port for port in reversed(list(ports)) if is_open and port.text in ADMIN_PORTS}
    for number, port in admin_ports.items():
        message = f"{label} opens port {number} ({ADMIN_PORTS[number]}) to the world through a load balancer."
        yield Violation("exposure/admin-port", "high", port.path, message, f"{label}:{number}")


def source_ranges(step: Transition) -> Iterator[Violation]:
    if not step.before or not step.after:
        return
    old, new = body(step.before).at("spec"), body(step.after).at("spec")
    if step.after.kind == "Ingress" or old.at("type").text == new.at("type").text == "LoadBalancer":
        yield from widened(allow_list(old, annotations(step.before)), allow_list(new, annotations(step.after)))


def allow_list(spec: Node, notes: Node) -> list[Node]:
    in_notes = [
        Node(source.strip(), note.path)
        for note in notes
        if ALLOW_LIST_ANNOTATION.search(note.key)
        for source in note.text.split(",")
    ]
    return [source for source in (*spec.at("loadBalancerSourceRanges"), *in_notes) if source.text]


def widened(old: list[Node], new: list[Node]) -> Iterator[Violation]:
    if not old or any(map(_is_world, old)):
        return
    if not new:
        field = old[0].path if isinstance(old[0].path[-1], str) else old[0].path[:-1]
        yield Violation("exposure/source-ranges", "high", field, "The allow-list is gone, so any address can connect.")
    for source in new:
        if not any(_contains(known, source) for known in old):
            severity: Severity = "high" if _is_world(source) else "medium"
            message = f"The allow-list now lets `{source.text}` connect."
            yield Violation("exposure/source-ranges", severity, source.path, message, source.text)


def _is_internal(spec: Node, notes: Node) -> bool:
    pools = [note for note in notes if LOCAL_POOL_ANNOTATION.search(note.key)]
    named = [_network(address) for node in (spec.at("loadBalancerIP"), *pools) for address in node.text.split(",")]
    if addresses := [address for address in named if address]:
        return all(address.is_private for address in addresses)
    return (
        bool(pools)
        or spec.at("loadBalancerClass").text == "tailscale"
        or any(INTERNAL_ANNOTATION.search(note.key) and note.text and not note.is_false for note in notes)
        or any(note.key.endswith(("-scheme", "-type")) and note.text.lower() == "internal" for note in notes)
    )


def _network(text: str) -> IPv4Network | IPv6Network | None:
    try:
        return ip_network(text.strip(), strict=False)
    except ValueError:
        return None


def _is_world(source: Node) -> bool:
    network = _network(source.text)
    # Two halves make a whole, too.
    return network is not None and network.prefixlen <= 1


def _contains(outer: Node, inner: Node) -> bool:
    wide, narrow = _network(outer.text), _network(inner.text)
    if wide is None or narrow is None:
        return outer.text == inner.text
    return narrow.network_address in wide and narrow.broadcast_address in wide


RULES = RuleSet(
    "kubernetes",
    {
        "exposure/load-balancer": "A Service gets a load balancer.",
        "exposure/node-port": "A Service opens a port on every node.",
        "exposure/external-ip": "A Service claims an external address.",
        "exposure/admin-port": "An administration or database port is open to the world.",
        "exposure/source-ranges": "An allow-list of source addresses is widened or removed.",
    },
    state=[exposed_service],
    change=[source_ranges],
)
