"""Finds hosts that are newly served from outside the cluster, and those that lose TLS."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node, annotations, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource

ANY_HOST = "*"
TRAEFIK_HOSTS = re.compile(r"Host(?:SNI|Regexp)?\(([^)]{1,2000})\)")
BACKTICKED = re.compile(r"[`\"]([^`\"]+)[`\"]")
# With these the controller brings the certificate, and `spec.tls` is not needed.
TLS_ANNOTATIONS = ("/certificate-arn", "/managed-certificates", "/pre-shared-cert", "/router.tls", "/ssl-passthrough")


def new_hosts(step: Transition) -> Iterator[Violation]:
    if not step.after or not (hosts := _hosts(step.after)):
        return
    # A host that only moves, say from an Ingress to an HTTPRoute, is no more exposed than it was.
    gone = {resource.identity for resource in step.all_before} - {resource.identity for resource in step.all_after}
    moved = {host for resource in step.all_before if resource.identity in gone for host in _hosts(resource)}
    served = moved | set(_hosts(step.before) if step.before else ())
    for host, node in hosts.items():
        if host not in served:
            yield exposed_host(f"The {step.after.kind}", host, node)


def exposed_host(label: str, host: str, node: Node) -> Violation:
    what = "any host name" if host == ANY_HOST else f"`{host}`"
    return Violation(
        "exposure/ingress", "medium", node.path, f"{label} serves {what} to clients outside the cluster.", host
    )


def lost_tls(step: Transition) -> Iterator[Violation]:
    if not step.before or not step.after:
        return
    if step.after.kind == "Gateway":
        yield from _plain_listeners(body(step.before), body(step.after))
    elif hosts := _hosts(step.after):
        lost = (_hosts_with_tls(step.before) & hosts.keys()) - _hosts_with_tls(step.after)
        for host in sorted(lost):
            if _has_secure_entry_point(step.after):
                message = f"`{host}` no longer asks for TLS, so it has it only if its entry point provides it."
                yield Violation("exposure/tls", "medium", ("spec", "tls"), message, host)
            else:
                message = f"`{host}` loses TLS, so its traffic can be read and changed on the way."
                yield Violation("exposure/tls", "high", ("spec", "tls"), message, host)
        for note in annotations(step.after):
            if note.key.endswith("ssl-redirect") and note.is_false and not body(step.before).at(*note.path).is_false:
                message = "Plain HTTP is no longer redirected to HTTPS, so clients can stay unencrypted."
                yield Violation("exposure/tls", "medium", note.path, message, note.key, fix='"true"')


def _hosts(route: Resource) -> dict[str, Node]:
    """Empty for whatever is no route."""
    spec = body(route).at("spec")
    match route.kind:
        case "Ingress":
            hosts = [rule.at("host") for rule in spec.at("rules")]
        case "HTTPRoute" | "GRPCRoute" | "TLSRoute" | "TCPRoute" | "UDPRoute":
            hosts = list(spec.at("hostnames"))
        case "IngressRoute" | "IngressRouteTCP" | "IngressRouteUDP":
            hosts = [host for rule in spec.at("routes") for host in _matched_hosts(rule.at("match"))]
        case "Route" if route.group == "route.openshift.io":
            hosts = [spec.at("host")]
        case "VirtualService" if set(spec.at("gateways").texts) - {"mesh"}:
            hosts = list(spec.at("hosts"))
        case _:
            return {}
    return {host.text or ANY_HOST: host for host in hosts} or {ANY_HOST: spec}


def _matched_hosts(rule: Node) -> list[Node]:
    names = [name for arguments in TRAEFIK_HOSTS.findall(rule.text) for name in BACKTICKED.findall(arguments)]
    return [Node(name, rule.path) for name in names or [ANY_HOST]]


def _hosts_with_tls(route: Resource) -> set[str]:
    hosts, tls = set(_hosts(route)), body(route).at("spec", "tls")
    if route.kind != "Ingress":
        return hosts if tls.value is not None else set()
    if any(note.key.endswith(TLS_ANNOTATIONS) and not note.is_false for note in annotations(route)):
        return hosts
    covered = {name for entry in tls for name in entry.at("hosts").texts or [ANY_HOST]}
    return {host for host in hosts if covered & {host, ANY_HOST, "*." + host.partition(".")[2]}}


def _has_secure_entry_point(route: Resource) -> bool:
    """Traefik can turn TLS on for a whole entry point, and its chart does so for `websecure`."""
    annotated = annotations(route).at("traefik.ingress.kubernetes.io/router.entrypoints").text
    names = body(route).at("spec", "entryPoints").texts or annotated.split(",")
    return all(name.strip() in ("websecure", "https") for name in names)


def _plain_listeners(old: Node, new: Node) -> Iterator[Violation]:
    def hosts(gateway: Node, *protocols: str) -> dict[str, Node]:
        listeners = [entry for entry in gateway.at("spec", "listeners") if entry.at("protocol").text in protocols]
        return {entry.at("hostname").text or ANY_HOST: entry.at("protocol") for entry in listeners}

    lost = hosts(old, "HTTPS", "TLS").keys() - hosts(new, "HTTPS", "TLS").keys()
    for host, protocol in hosts(new, "HTTP", "TCP").items():
        if host in lost:
            message = (
                f"The Gateway serves `{host}` only without TLS, so its traffic can be read and changed on the way."
            )
            yield Violation("exposure/tls", "high", protocol.path, message, host)


RULES = RuleSet(
    "kubernetes",
    {
        "exposure/ingress": "An Ingress or a route serves a new host.",
        "exposure/tls": "A host or a connection loses TLS.",
    },
    change=[new_hosts, lost_tls],
)
