"""Turns an NGINX Ingress's annotations into Traefik middleware.

`Annotations` keeps the account. An annotation is marked as carried over only once its value was understood, and every
other one is reported as lost.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from pydantic import ValidationError

from mergeops.core.resources import Resource, items_at
from mergeops.integrations.traefik.actions.middleware import AllowList, BasicAuth, ForwardAuth, RateLimit, Redirect
from mergeops.integrations.traefik.objects import Object, present
from mergeops.secrets.places import LAST_APPLIED

PREFIX = "nginx.ingress.kubernetes.io/"
CLASS = "kubernetes.io/ingress.class"
OF_A_CONTROLLER = re.compile(r"[^/]*(nginx|ingress|f5\.com)|kubernetes\.io/ingress")
# Any other annotation of an ingress controller may keep someone out, as a snippet can.
KEEPS_NOBODY_OUT = re.compile(
    r"proxy-(\w+-timeout|buffer.*|.*buffering|.*buffers-size|max-temp-file-size|next-upstream.*|http-version"
    r"|cookie-\w+|redirect-\w+)|client-body-buffer-size|affinity.*|session-cookie-.*|load-balance|upstream-hash-by.*"
    r"|cors-.*|enable-(cors|access-log|rewrite-log|opentelemetry|opentracing)|custom-http-errors|default-backend"
    r"|app-root|from-to-www-redirect|server-alias|service-upstream|connection-proxy-header|http2-push-preload"
    r"|limit-(whitelist|allowlist|burst-multiplier|rate|rate-after)|auth-(realm|signin.*|cache-.*|keepalive.*)"
    r"|preserve-trailing-slash|x-forwarded-prefix"
)
CONSEQUENCES = {
    "cert-manager.io/": "cert-manager renews the certificate only while the Ingress exists",
    "kubernetes.io/tls-acme": "the certificate is renewed only while the Ingress exists",
    "external-dns.": "the DNS record still follows the Ingress",
    f"{PREFIX}auth-signin": "someone who is not signed in gets 401, and no redirect",
}

Named = Iterator[tuple[str, Object]]

DEFAULT_BURST_MULTIPLIER = 5
CORS_METHODS = "GET, PUT, POST, DELETE, PATCH, OPTIONS"
CORS_HEADERS = (
    "DNT,Keep-Alive,User-Agent,X-Requested-With,If-Modified-Since,Cache-Control,Content-Type,Range,Authorization"
)
CORS_SECONDS = 1_728_000
SIZE = re.compile(r"([0-9]{1,12})([kmg]?)", re.IGNORECASE)
GROUP = re.compile(r"\$([1-9])")
# Go would read `$1x` as one name. Other groups get no braces, which Flux would take for a variable.
GROUP_BEFORE_WORD = re.compile(r"\$([1-9])(?=\w)")
BY_CLIENT_ADDRESS = {"sourceCriterion": {"ipStrategy": {"depth": 0}}}


class Annotations:
    """Names are given without ingress-nginx's prefix."""

    def __init__(self, ingress: Resource) -> None:
        found = items_at(ingress.body, "metadata", "annotations")
        self._values = {str(path[-1]): str(value).strip() for path, value in found}
        self._carried = {CLASS, LAST_APPLIED}

    def get(self, name: str, default: str = "") -> str:
        return self._values.get(PREFIX + name) or default

    def listed(self, name: str, default: str = "") -> list[str]:
        return [each.strip() for each in self.get(name, default).split(",") if each.strip()]

    def switch(self, name: str) -> bool | None:
        """None if it is not set, or is neither true nor false."""
        return {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}.get(self.get(name).lower())

    def number(self, name: str) -> int | None:
        return int(self.get(name)) if re.fullmatch(r"[0-9]{1,9}", self.get(name)) else None

    def carry(self, *names: str) -> None:
        self._carried.update(PREFIX + name for name in names)

    @property
    def lost(self) -> list[str]:
        return sorted(self._values.keys() - self._carried)


def may_control_access(key: str) -> bool:
    return bool(OF_A_CONTROLLER.match(key)) and not KEEPS_NOBODY_OUT.fullmatch(key.partition("/")[2])


def consequence(key: str) -> str | None:
    return next((text for start, text in CONSEQUENCES.items() if key.startswith(start)), None)


def middlewares_for(notes: Annotations, namespace: str | None) -> dict[str, Object]:
    """By the ending of their names, in order. CORS comes before auth, since a preflight has no credentials."""
    steps = (_allow_list(notes), _limits(notes), _cors(notes), _auth(notes, namespace), _redirect(notes), _body(notes))
    return {ending: spec for step in steps for ending, spec in step}


def rewrite_for(notes: Annotations, path: str | None) -> Object | None:
    """NGINX replaces the whole path, and not only the part that matched."""
    target = notes.get("rewrite-target")
    if not target.startswith("/") or re.search(r"[$?]", GROUP.sub("", target)):
        return None
    notes.carry("rewrite-target")
    if path in (None, target):
        return None
    return {"replacePathRegex": {"regex": f"(?i)^(?:{path}).*", "replacement": GROUP_BEFORE_WORD.sub(r"${\1}", target)}}


def backend_settings(notes: Annotations) -> Object:
    schemes = {"HTTP": None, "GRPC": "h2c", "HTTPS": "https", "GRPCS": "https"}
    if (protocol := notes.get("backend-protocol").upper()) in schemes:
        notes.carry("backend-protocol")
    sticky = None
    if notes.get("affinity") == "cookie":
        notes.carry("affinity", "session-cookie-name")
        sticky = {"cookie": {"name": notes.get("session-cookie-name", "INGRESSCOOKIE"), "httpOnly": True}}
    return present({"scheme": schemes.get(protocol), "sticky": sticky})


def _allow_list(notes: Annotations) -> Named:
    for name in ("allowlist-source-range", "whitelist-source-range"):
        with suppress(ValidationError):
            spec = AllowList(ranges=notes.listed(name)).spec
            notes.carry(name)
            yield "allow", spec
            return


def _limits(notes: Annotations) -> Named:
    multiplier = notes.number("limit-burst-multiplier")
    for name, seconds in (("limit-rps", 1), ("limit-rpm", 60)):
        if rate := notes.number(name):
            notes.carry(name, *(["limit-burst-multiplier"] if multiplier else []))
            burst = rate * (multiplier or DEFAULT_BURST_MULTIPLIER)
            yield name, RateLimit(requests=rate, per_seconds=seconds, burst=burst).spec
    if amount := notes.number("limit-connections"):
        notes.carry("limit-connections")
        yield "connections", {"inFlightReq": {"amount": amount, **BY_CLIENT_ADDRESS}}


def _cors(notes: Annotations) -> Named:
    if not notes.switch("enable-cors"):
        return
    notes.carry("enable-cors", "cors-max-age", "cors-expose-headers")
    notes.carry(*(f"cors-allow-{each}" for each in ("origin", "methods", "headers", "credentials")))
    origins = notes.listed("cors-allow-origin", "*")
    patterns = [each for each in origins if "*" in each and each != "*"]
    seconds = notes.number("cors-max-age")
    headers = {
        "accessControlAllowOriginList": [each for each in origins if each not in patterns],
        "accessControlAllowOriginListRegex": [
            "^" + "[A-Za-z0-9-]+".join(map(re.escape, each.split("*"))) + "$" for each in patterns
        ],
        "accessControlAllowMethods": notes.listed("cors-allow-methods", CORS_METHODS),
        "accessControlAllowHeaders": notes.listed("cors-allow-headers", CORS_HEADERS),
        "accessControlExposeHeaders": notes.listed("cors-expose-headers"),
        "accessControlAllowCredentials": notes.switch("cors-allow-credentials") is not False,
        "accessControlMaxAge": CORS_SECONDS if seconds is None else seconds,
        "addVaryHeader": True,
    }
    yield "cors", {"headers": present(headers)}


def _auth(notes: Annotations, namespace: str | None) -> Named:
    if notes.get("satisfy") == "all":
        notes.carry("satisfy")
    if notes.get("auth-type") == "basic" and notes.get("auth-secret-type", "auth-file") == "auth-file":
        with suppress(ValidationError):
            spec = BasicAuth(secret_name=notes.get("auth-secret").removeprefix(f"{namespace}/")).spec
            notes.carry("auth-type", "auth-secret", "auth-secret-type", "auth-realm")
            yield "auth", {"basicAuth": present(spec["basicAuth"] | {"realm": notes.get("auth-realm") or None})}
    # Traefik does not fill in NGINX's variables, such as $host.
    if "$" not in notes.get("auth-url"):
        with suppress(ValidationError):
            spec = ForwardAuth(
                address=notes.get("auth-url"), response_headers=notes.listed("auth-response-headers")
            ).spec
            notes.carry("auth-url", "auth-response-headers")
            yield "forward-auth", spec


def _redirect(notes: Annotations) -> Named:
    for name in ("temporal-redirect", "permanent-redirect"):
        url = notes.get(name).removesuffix("$request_uri")
        if "://" in url and "$" not in url:
            with suppress(ValidationError):
                spec = Redirect(to=url, keep_path=url != notes.get(name), permanent=name.startswith("permanent")).spec
                notes.carry(name)
                yield "redirect", spec
                return


def _body(notes: Annotations) -> Named:
    if size := SIZE.fullmatch(notes.get("proxy-body-size")):
        notes.carry("proxy-body-size")
        if limit := int(size[1]) * 1024 ** ["", "k", "m", "g"].index(size[2].lower()):
            yield "body-size", {"buffering": {"maxRequestBodyBytes": limit}}
