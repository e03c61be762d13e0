"""Finds a host name that is none, in the custom kinds whose CRDs mostly come with the cluster and are not in git."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node, annotations, body
from mergeops.contracts.references import each_at
from mergeops.contracts.rule import RuleSet, Violation, failure, warning
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.validation.formats import HOST

# By API group: where its kinds hold the host names that the API server checks.
CHECKED_HOSTS = {
    "gateway.networking.k8s.io": ("spec.hostnames.*", "spec.listeners.*.hostname"),
    "route.openshift.io": ("spec.host",),
}
ANY_HOST_ALLOWED = "route.openshift.io/allow-non-dns-compliant-host"
FILLED_IN_LATER = re.compile(r"[$<{]|ENC\[")
SCHEME_PATH_OR_PORT = re.compile(r"/|^[^:]+:\d+$")


def invalid_hosts(resource: Resource) -> Iterator[Violation]:
    if annotations(resource).at(ANY_HOST_ALLOWED).is_true:
        return
    for host in _hosts(resource, *CHECKED_HOSTS.get(resource.group, ())):
        if not HOST.accepts(host.text):
            message = f"`{host.key}` has `{host.text}`, but must be {HOST.wanted}."
            yield failure("invalid/value", host.path, f"{message} The API server rejects {resource.label}.")


def invalid_certificate_names(resource: Resource) -> Iterator[Violation]:
    """cert-manager accepts any text, and a private issuer signs a name with upper case or `_` that works."""
    if (resource.group, resource.kind) != ("cert-manager.io", "Certificate"):
        return
    for host in _hosts(resource, "spec.dnsNames.*"):
        if SCHEME_PATH_OR_PORT.search(host.text):
            message = (
                f"`dnsNames` has `{host.text}`, but must be a host name with no scheme, port or path. "
                f"{resource.label} will not be issued, or will not be valid for that host."
            )
            yield warning("invalid/value", host.path, message, "high")


def _hosts(resource: Resource, *paths: str) -> Iterator[Node]:
    hosts = (each for path in paths for each in each_at(body(resource), path))
    return (each for each in hosts if each.text and not FILLED_IN_LATER.search(each.text))


RULES = RuleSet("kubernetes", state=[invalid_hosts, invalid_certificate_names])
