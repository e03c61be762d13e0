"""The Services that settings name by their address in the cluster, such as `http://api` or `db.shop.svc:5432`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mergeops.contracts.node import body
from mergeops.contracts.references import Part, Reference, ReferenceTable
from mergeops.core.resources import FieldPath, Resource, leaves

LISTENING_PORT = "listening port"
NO_ANSWER = "Requests to that address will fail."
LABEL = r"[a-z](?:[a-z0-9-]{0,61}[a-z0-9])?"
END = r"(?::(?P<port>\d{1,5}))?(?![\w.:@${-])"
SCHEME = r"(?:(?P<scheme>[a-z][a-z0-9+]{1,15})://(?:[^\s/@]{1,200}@)?)"
FULL_NAME = re.compile(
    rf"{SCHEME}?(?<![\w.${{}})-])(?:{LABEL}\.)?(?P<name>{LABEL})\.(?P<namespace>{LABEL})\.svc(?:\.cluster\.local\.?)?{END}"
)
SHORT_URL = re.compile(rf"{SCHEME}(?P<name>{LABEL})(?:\.(?P<namespace>{LABEL}))?{END}")
SHORT_HOST = re.compile(rf"(?P<scheme>)(?P<name>{LABEL})(?:\.(?P<namespace>{LABEL}))?{END}")
HOST_KEY = re.compile(r"(host|hostname|addr|address|server|endpoint|upstream)$", re.IGNORECASE)
DEFAULT_PORTS = {"http": "80", "https": "443", "ws": "80", "wss": "443"}
# A host with one of these after its only dot is on the internet, and not in a namespace.
OUTSIDE = frozenset({"com", "org", "net", "io", "sh", "gov", "edu", "info", "local", "internal", "lan"})
# The names in these are no addresses to call, or are judged where they take effect.
WITHOUT_ADDRESSES = frozenset(
    {"Secret", "Certificate", "CustomResourceDefinition", "Application", "ApplicationSet", "AppProject", "HelmRelease"}
)
MAX_TEXT_CHARS = 100_000


def called_services(resource: Resource) -> Iterator[Reference]:
    """A short name may be any host's, so it counts only where it once was a Service's."""
    if resource.kind in WITHOUT_ADDRESSES:
        return
    for path, text in leaves(resource.body):
        if not isinstance(text, str) or path[:1] == ("metadata",) or len(text) > MAX_TEXT_CHARS:
            continue
        if ".svc" in text:
            yield from (_reference(resource, path, each) for each in FULL_NAME.finditer(text))
        short = list(SHORT_URL.finditer(text)) if "://" in text else []
        if (host := SHORT_HOST.fullmatch(text)) and _is_for_a_host(resource, path):
            short.append(host)
        for each in short:
            # In nginx's config, such a host may be the name of a group of servers.
            is_upstream = f"upstream {each['name']} " in text
            if each["name"] != "localhost" and each["namespace"] not in OUTSIDE and not is_upstream:
                yield replace(_reference(resource, path, each), need="presumed")


def _is_for_a_host(resource: Resource, path: FieldPath) -> bool:
    """By the setting's key, or by the name of its variable."""
    name = body(resource).at(*path[:-1], "name").text if path[-1] == "value" else str(path[-1])
    return bool(HOST_KEY.search(name))


def _reference(resource: Resource, path: FieldPath, address: re.Match[str]) -> Reference:
    port = address["port"] or DEFAULT_PORTS.get(address["scheme"])
    namespace = address["namespace"] or resource.namespace
    part = Part(LISTENING_PORT, port, path) if port else None
    return Reference("Service", address["name"], namespace, path, NO_ANSWER, "expected", part=part, is_in_text=True)


TABLE = ReferenceTable(refers={"*": [called_services]})
