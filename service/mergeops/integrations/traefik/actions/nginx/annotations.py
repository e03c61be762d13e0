"""Keeps account of an Ingress's annotations, so that each is either carried over or named as lost."""

import re

from mergeops.core.resources import Resource, items_at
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
