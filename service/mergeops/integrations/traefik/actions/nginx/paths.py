"""An Ingress's hosts and paths as Traefik's rules, which win over one another as NGINX's locations do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.traefik.matching import all_of, host_matcher, matcher
from mergeops.integrations.traefik.objects import Object

# Lookarounds, atomic groups, back references and possessive repeats.
NOT_IN_GO = re.compile(r"\(\?<?[=!]|\(\?>|\\[1-9]|(?<!\\)[*+?]\+")
WILDCARD_PRIORITY = 10


@dataclass(frozen=True)
class Location:
    host: str | None
    path: str | None
    """None for the default backend."""
    path_type: str
    backend: Object

    @property
    def match(self) -> str:
        return all_of(self.host and host_matcher(self.host), self._path_matcher)

    @property
    def priority(self) -> int:
        """On the scale of Traefik's default, a rule's length, so that a later rule for a longer path still wins."""
        rank = len(self._stem) + (self.path_type == "Exact") if self.path else 0
        if not self.host or self.host.startswith("*"):
            return 1 + rank + (WILDCARD_PRIORITY if self.host else 0)
        return len(all_of(host_matcher(self.host), self.path and matcher("PathPrefix", ""))) + rank

    @property
    def _stem(self) -> str:
        return ((self.path or "").rstrip("/") if self.path_type == "Prefix" else self.path) or "/"

    @property
    def _path_matcher(self) -> str | None:
        if not self.path:
            return None
        if self.path_type == "Regex":
            return matcher("PathRegexp", f"(?i)^{self.path}")
        if self.path_type == "Prefix" and self._stem != "/":
            # Traefik's own prefix would also match /apiary for /api.
            return f"({matcher('Path', self._stem)} || {matcher('PathPrefix', self._stem + '/')})"
        return matcher("Path" if self.path_type == "Exact" else "PathPrefix", self._stem)


def locations_of(ingress: Resource, *, is_regex: bool, settings: Object) -> Iterator[Location]:
    """`settings` go to each backend."""
    rules = [each for _, each in items_at(ingress.body, "spec", "rules")]
    for rule in rules:
        for _, entry in items_at(rule, "http", "paths"):
            path, path_type = str(dig(entry, "path") or "/"), "Regex" if is_regex else str(dig(entry, "pathType"))
            if is_regex and NOT_IN_GO.search(path):
                raise InputError(f"Traefik's regular expressions cannot express the path {path} of {ingress.label}.")
            yield Location(_host(rule), path, path_type, _backend(ingress, dig(entry, "backend")) | settings)
    if default := dig(ingress.body, "spec", "defaultBackend"):
        # It catches every host only in an Ingress that has no rules.
        for host in dict.fromkeys(map(_host, rules)) or [None]:
            yield Location(host, None, "Default", _backend(ingress, default) | settings)


def tls_of(ingress: Resource, host: str | None) -> Object | None:
    """Empty for the default certificate, and None for a host without TLS."""
    for name in (host, "*." + (host or "").partition(".")[2], None):
        for _, entry in items_at(ingress.body, "spec", "tls"):
            if name in (dig(entry, "hosts") or [None]):
                return {"secretName": secret} if (secret := dig(entry, "secretName")) else {}
    return None


def _host(rule: Any) -> str | None:
    return str(dig(rule, "host") or "") or None


def _backend(ingress: Resource, written: Any) -> Object:
    service = dig(written, "service")
    name, port = dig(service, "name"), dig(service, "port", "number") or dig(service, "port", "name")
    if not name or not port:
        raise InputError(f"A backend of {ingress.label} is not a Service with a port, so Traefik cannot route to it.")
    return {"name": name, "port": port}
