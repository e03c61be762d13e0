"""An Ingress's backends and certificates, and the hosts and paths that it takes."""

from collections.abc import Iterator

from mergeops.contracts.node import annotations, body
from mergeops.contracts.references import Claim, Provided, Reference, created, each_at, itself, named, to
from mergeops.core.resources import Resource

NO_ANSWER = "Requests to it will fail."
WRONG_CERTIFICATE = "Clients will not get its certificate."
ONE_ROUTE_WINS = "Only one of them will get the requests."
ISSUER_ANNOTATIONS = {"cert-manager.io/issuer": "Issuer", "cert-manager.io/cluster-issuer": "ClusterIssuer"}
# With one of these, several Ingresses are meant to share a host and a path.
SHARING_ANNOTATIONS = ("/canary", "/mergeable-ingress-type", "alb.ingress.kubernetes.io/conditions.")


def backends(ingress: Resource) -> Iterator[Reference]:
    spec = body(ingress).at("spec")
    for service in (*each_at(spec, "defaultBackend.service"), *each_at(spec, "rules.*.http.paths.*.backend.service")):
        port = service.at("port", "number") or service.at("port", "name")
        # AWS' load balancer controller reads such a backend from an annotation.
        if port.text != "use-annotation":
            yield named(ingress, service, "Service", NO_ANSWER).with_part("port", port)


def annotated_issuer(resource: Resource) -> Iterator[Reference]:
    notes = annotations(resource)
    for key, kind in ISSUER_ANNOTATIONS.items():
        if not notes.at("cert-manager.io/issuer-kind") and not notes.at("cert-manager.io/issuer-group"):
            effect = "No certificate will be issued."
            yield named(resource, notes.at(key), f"cert-manager.io/v1/{kind}", effect, need="expected")


def asks_for_certificates(resource: Resource) -> bool:
    return any(annotations(resource).at(key) for key in (*ISSUER_ANNOTATIONS, "kubernetes.io/tls-acme"))


def certificates(ingress: Resource) -> Iterator[Provided]:
    yield from itself(ingress)
    if asks_for_certificates(ingress):
        yield from (created(ingress, "Secret", name) for name in each_at(body(ingress), "spec.tls.*.secretName"))


def hosts_and_paths(ingress: Resource) -> Iterator[Claim]:
    notes, spec = annotations(ingress), body(ingress).at("spec")
    if any(mark in note.key and not note.is_false for note in notes for mark in SHARING_ANNOTATIONS):
        return
    served_by = (
        spec.at("ingressClassName").text or notes.at("kubernetes.io/ingress.class").text,
        notes.at("traefik.ingress.kubernetes.io/router.entrypoints").text,
        notes.at("traefik.ingress.kubernetes.io/router.priority").text,
        notes.at("alb.ingress.kubernetes.io/group.name").text,
        notes.at("alb.ingress.kubernetes.io/listen-ports").text,
        notes.at("alb.ingress.kubernetes.io/scheme").text,
    )
    for rule in spec.at("rules"):
        host = rule.at("host")
        for entry in rule.at("http", "paths") if host else ():
            path, is_exact = entry.at("path").text or "/", entry.at("pathType").text == "Exact"
            key = (served_by, host.text, path if is_exact else path.rstrip("/"), is_exact)
            yield Claim(key, host.text, f"`{host.text}{path}`", host.path, ONE_ROUTE_WINS)


OTHER_REFERENCES = [
    to("Secret", "spec.tls.*.secretName", WRONG_CERTIFICATE, need="expected"),
    # Some controllers take a class by its name alone.
    to("networking.k8s.io/v1/IngressClass", "spec.ingressClassName", "No controller will serve it.", need="expected"),
    annotated_issuer,
]
