"""Turns an Ingress's hosts and paths into Traefik's routes, with the same precedence as NGINX's locations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.traefik.actions.middleware import Redirect
from mergeops.integrations.traefik.actions.nginx.annotations import (
    Annotations,
    backend_settings,
    middlewares_for,
    rewrite_for,
)
from mergeops.integrations.traefik.matching import all_of, host_matcher, matcher
from mergeops.integrations.traefik.objects import Object, present

# Lookarounds, atomic groups, back references and possessive repeats.
NOT_IN_GO = re.compile(r"\(\?<?[=!]|\(\?>|\\[1-9]|(?<!\\)[*+?]\+")
WILDCARD_PRIORITY = 10

DIFFERENCES = {
    "ipAllowList": "Traefik must see clients' own addresses for the allow-list to tell them apart.",
    "rateLimit": "Over a rate limit, Traefik answers 429 where NGINX answered 503.",
    "buffering": "To limit a body's size, Traefik buffers requests and responses, which delays streamed ones.",
    "forwardAuth": "Traefik tells the auth service the URL in X-Forwarded-Host and -Uri, and sends no X-Original-URL.",
}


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


def _tls_of(ingress: Resource, host: str | None) -> Object | None:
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


@dataclass(frozen=True)
class Translation:
    middlewares: dict[str, Object]
    routes: dict[str, Object]
    """Each is a `spec` by its object's name."""
    locations: list[Location]
    lost: list[str]
    """The annotations that were not carried over."""

    @property
    def differences(self) -> Iterator[str]:
        yield from (text for key, text in DIFFERENCES.items() if any(key in each for each in self.middlewares.values()))
        if any(each.backend.get("scheme") == "https" for each in self.locations):
            yield "Traefik verifies a backend's certificate, which NGINX did not. It may need a ServersTransport."
        if any(not each.host for each in self.locations):
            yield "A rule with no host answers for every host that reaches Traefik."


def translate(ingress: Resource, entry_points: Sequence[str] = ()) -> Translation:
    notes, name = Annotations(ingress), ingress.name
    notes.carry(
        *(each for each in ("use-regex", "ssl-redirect", "force-ssl-redirect") if notes.switch(each) is not None)
    )
    is_regex = bool(notes.switch("use-regex") or notes.get("rewrite-target"))
    locations = list(locations_of(ingress, is_regex=is_regex, settings=backend_settings(notes)))
    shared = {f"{name}-{ending}": spec for ending, spec in middlewares_for(notes, ingress.namespace).items()}
    rewrites: dict[str | None, str] = {}
    middlewares, plain = dict(shared), []
    secure: dict[str | None, list[Object]] = {}
    for location in locations:
        names = list(shared)
        if rewrite := rewrite_for(notes, location.path):
            names.append(rewrites.setdefault(location.path, _numbered(f"{name}-rewrite", len(rewrites))))
            middlewares[names[-1]] = rewrite
        if (tls := _tls_of(ingress, location.host)) is not None:
            secure.setdefault(tls.get("secretName"), []).append(_rule(location, names))
        if notes.switch("force-ssl-redirect") or (tls is not None and notes.switch("ssl-redirect") is not False):
            # The others stay behind it: an entry point that brings its own TLS passes straight through a redirect.
            names.insert(0, f"{name}-https")
            middlewares[names[0]] = Redirect(to="https", permanent=True).spec
        plain.append(_rule(location, names))
    # An IngressRoute has one certificate, and answers either TLS or plain HTTP.
    where = {"entryPoints": list(entry_points)}
    routes = {
        _numbered(name, at): where | {"routes": rules, "tls": present({"secretName": secret})}
        for at, (secret, rules) in enumerate(secure.items())
    }
    routes[f"{name}-http" if secure else name] = where | {"routes": plain}
    return Translation(middlewares, routes, locations, notes.lost)


def _rule(location: Location, middlewares: Sequence[str]) -> Object:
    rule = {"kind": "Rule", "match": location.match, "priority": location.priority}
    return present(rule | {"middlewares": [{"name": each} for each in middlewares], "services": [location.backend]})


def _numbered(name: str, index: int) -> str:
    return f"{name}-{index + 1}" if index else name
