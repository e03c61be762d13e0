"""Finds the settings of an Ingress, a route or a probe that contradict each other. The API server accepts them all."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from mergeops.contracts.node import Node, annotations, body
from mergeops.contracts.references import each_at
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.core.severity import Severity
from mergeops.integrations.kubernetes.rules.conflicts import Conflict, Setting, introduced
from mergeops.integrations.kubernetes.rules.listening_ports import PROBES
from mergeops.integrations.kubernetes.rules.pod_parts import pod_of

CERTIFICATE_HOST = "harm/certificate-host"
PROTOCOL = "harm/backend-protocol"
NO_BACKEND = "harm/no-backend"
REWRITE = "harm/rewrite"
NGINX = "nginx.ingress.kubernetes.io/"
TLS_PORT, PLAIN_PORT = re.compile(r"443|8443|(.*-)?https(-.*)?"), re.compile(r"80|8080|(.*-)?http(-.*)?")


def uncovered_hosts(objects: Sequence[Resource]) -> Iterator[Conflict]:
    certificates = {
        (each.namespace, body(each).at("spec", "secretName").text): each
        for each in objects
        if each.group == "cert-manager.io"
    }
    for ingress in (each for each in objects if each.kind == "Ingress"):
        tls = body(ingress).at("spec", "tls")
        hosts = [each for each in each_at(body(ingress), "spec.rules.*.host") if each.text]
        listed = list(each_at(tls, "*.hosts.*"))
        if any(each.is_placeholder for each in (*hosts, *listed)):
            continue
        is_each_listed = bool(tls) and all(each.at("hosts") for each in tls)
        unused = [name for name in listed if not any(_covers(name.text, each.text) for each in hosts)]
        for host in hosts if is_each_listed else ():
            if not any(_covers(each.text, host.text) for each in listed):
                message = f"`tls` of {ingress.label} lacks the host `{host.text}`, which may get a wrong certificate."
                severity: Severity = "medium" if unused else "low"
                settings = [Setting(ingress, each.path) for each in (host, *unused, tls)]
                yield Conflict(CERTIFICATE_HOST, severity, message, f"{ingress.name}:{host.text}", settings)
        for entry in tls:
            if certificate := certificates.get((ingress.namespace, entry.at("secretName").text)):
                yield from _missing_from(certificate, ingress, entry)


def _missing_from(certificate: Resource, ingress: Resource, entry: Node) -> Iterator[Conflict]:
    names = body(certificate).at("spec", "dnsNames")
    known = [*names, body(certificate).at("spec", "commonName")]
    for host in () if any(each.is_placeholder for each in known) else entry.at("hosts"):
        if not any(_covers(each.text, host.text) for each in known):
            message = (
                f"{ingress.label} serves `{host.text}` with {certificate.label}, which is not valid for that host."
            )
            settings = [Setting(ingress, host.path), Setting(certificate, names.path)]
            yield Conflict(CERTIFICATE_HOST, "medium", message, f"{certificate.name}:{host.text}", settings)


def _covers(name: str, host: str) -> bool:
    return name in (host, f"*.{host.partition('.')[2]}")


def wrong_protocol(step: Transition) -> Iterator[Violation]:
    """A port's name or number only suggests what it speaks, so it counts only if the two used to agree."""
    old, new = _backend(step.before), _backend(step.after)
    if (
        not old
        or not new
        or not step.after
        or _speaks_tls(old[2]) is not old[0]
        or _speaks_tls(new[2]) in (None, new[0])
    ):
        return
    uses_tls, setting, ports = new
    message = (
        f"{step.after.label} now sends {'TLS' if uses_tls else 'plain HTTP'} to the port `{ports[0].text}`, "
        f"which seems to expect {'plain HTTP' if uses_tls else 'TLS'}. Requests are likely to fail."
    )
    field = setting if uses_tls != old[0] else ports[0]
    yield Violation(PROTOCOL, "medium", field.path, message, in_plan="warning")


def _backend(route: Resource | None) -> tuple[bool, Node, list[Node]] | None:
    """Whether a route speaks TLS to its backends, the field that says so, and their ports."""
    spec = body(route).at("spec")
    if route and route.group == "route.openshift.io":
        termination = spec.at("tls", "termination")
        return termination.text in ("reencrypt", "passthrough"), termination, [spec.at("port", "targetPort")]
    notes = annotations(route)
    served_by = spec.at("ingressClassName").text + notes.at("kubernetes.io/ingress.class").text
    if route and route.kind == "Ingress" and ("nginx" in served_by or any(NGINX in each.key for each in notes)):
        protocol = notes.at(f"{NGINX}backend-protocol")
        uses_tls = protocol.text.upper() in ("HTTPS", "GRPCS") or notes.at(f"{NGINX}ssl-passthrough").is_true
        return uses_tls, protocol, list(each_at(spec, "rules.*.http.paths.*.backend.service.port.*"))
    return None


def _speaks_tls(ports: Sequence[Node]) -> bool | None:
    if ports and all(TLS_PORT.fullmatch(each.text) for each in ports):
        return True
    return False if ports and all(PLAIN_PORT.fullmatch(each.text) for each in ports) else None


def wrong_probe_schemes(step: Transition) -> Iterator[Violation]:
    """The same for a probe. Its scheme also cannot change alone, while the container serves as it did."""
    earlier = {name: (probe, serving) for name, probe, serving in _probes(step.before)}
    for name, probe, serving in (each for each in _probes(step.after) if each[0] in earlier):
        old, served = earlier[name]
        drops_tls = (
            old.at("scheme").text == "HTTPS" != probe.at("scheme").text and probe.at("port").text == old.at("port").text
        )
        if (_agrees(old) and _agrees(probe) is False) or (drops_tls and serving == served and "tls" in serving.lower()):
            field = probe.at("port" if probe.at("port").text != old.at("port").text else "scheme")
            scheme = probe.at("scheme").text or "HTTP"
            message = f"The {name} now sends {scheme} to the port `{probe.at('port').text}`, and is likely to fail."
            yield Violation(PROTOCOL, "medium", field.path, message, name, in_plan="warning")


def _probes(workload: Resource | None) -> Iterator[tuple[str, Node, str]]:
    """Each with its name, and with the settings that decide how its container serves."""
    pod = pod_of(workload) if workload else None
    for container, probe in product(pod.containers if pod else (), PROBES):
        serving = [container.node.at(key).value for key in ("image", "command", "args", "env", "volumeMounts")]
        yield f"`{probe}` of container `{container.name}`", container.node.at(probe, "httpGet"), str(serving)


def _agrees(probe: Node) -> bool | None:
    speaks_tls = _speaks_tls([probe.at("port")])
    return None if speaks_tls is None else speaks_tls == (probe.at("scheme").text == "HTTPS")


def weightless_backends(route: Resource) -> Iterator[Violation]:
    for backends in each_at(body(route), "spec.rules.*.backendRefs") if route.kind.endswith("Route") else ():
        if backends and all(each.at("weight").text == "0" for each in backends):
            message = "Every backend of this rule has the weight 0, so its requests get an error."
            subject = backends.at(0, "name").text
            yield Violation(NO_BACKEND, "high", backends.at(0, "weight").path, message, subject, in_plan="warning")


def empty_rewrites(resource: Resource) -> Iterator[Violation]:
    rewrite = annotations(resource).at(f"{NGINX}rewrite-target")
    group = max(map(int, re.findall(r"\$(\d)", rewrite.text)), default=0)
    paths = list(each_at(body(resource), "spec.rules.*.http.paths.*.path")) if resource.kind == "Ingress" else []
    if paths and all(len(re.findall(r"(?<!\\)\((?!\?[:=!i])", each.text)) < group for each in paths):
        message = (
            f"`rewrite-target` uses `${group}`, but the path `{paths[0].text}` has no such group, "
            "so that part of every request's path is lost."
        )
        yield Violation(REWRITE, "medium", paths[0].path, message, str(group), in_plan="warning")


RULES = RuleSet(
    "kubernetes",
    {
        CERTIFICATE_HOST: "An Ingress serves a host that its `tls` section or its Certificate does not name.",
        PROTOCOL: "A route or a probe speaks plain HTTP to a TLS port, or the reverse.",
        NO_BACKEND: "A route's backends all have the weight 0.",
        REWRITE: "An Ingress rewrites to a group that its path does not capture.",
    },
    state=[empty_rewrites, weightless_backends],
    change=[introduced(uncovered_hosts, {"Ingress", "Certificate"}), wrong_protocol, wrong_probe_schemes],
)
