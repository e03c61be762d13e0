"""All that an Ingress becomes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mergeops.core.resources import Resource
from mergeops.integrations.traefik.actions.nginx.annotations import Annotations
from mergeops.integrations.traefik.actions.nginx.middlewares import backend_settings, middlewares_for, rewrite_for
from mergeops.integrations.traefik.actions.nginx.paths import Location, locations_of, tls_of
from mergeops.integrations.traefik.middleware_types import Redirect
from mergeops.integrations.traefik.objects import Object, present

DIFFERENCES = {
    "ipAllowList": "Traefik must see clients' own addresses for the allow-list to tell them apart.",
    "rateLimit": "Over a rate limit, Traefik answers 429 where NGINX answered 503.",
    "buffering": "To limit a body's size, Traefik buffers requests and responses, which delays streamed ones.",
    "forwardAuth": "Traefik tells the auth service the URL in X-Forwarded-Host and -Uri, and sends no X-Original-URL.",
}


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
        if (tls := tls_of(ingress, location.host)) is not None:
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
