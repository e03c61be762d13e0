"""What Traefik has made of its configuration. Its API knows no namespaces, so look things up only by exact name."""

import re
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from mergeops.core.clusters import Endpoint
from mergeops.core.http_api import HttpApi
from mergeops.core.text import REDACTED

PROVIDER = "kubernetescrd"
ABSENT = "not loaded: Traefik leaves out what refers to a missing Secret, or to a Service with no ready pod"
# Traefik quotes the line of a Secret, or the rule, that it cannot parse.
QUOTED_INPUT = re.compile(
    r"(?<=error parsing BasicUser: ).*|(?<=error parsing DigestUser: ).*|(?<=parsing rule ).*", re.DOTALL
)


class Loaded(BaseModel):
    """A router, a service or a middleware."""

    model_config = ConfigDict(extra="allow")

    status: str = "unknown"
    error: list[str] = []
    service: str = ""
    middlewares: list[str] = []

    @property
    def settings(self) -> dict[str, Any]:
        """Never show these: they hold password hashes and headers."""
        return self.model_extra or {}

    @property
    def trouble(self) -> str | None:
        errors = "; ".join(QUOTED_INPUT.sub(REDACTED, each) for each in self.error)
        return f"{self.status}: {errors}" if errors else None if self.status == "enabled" else self.status


class LoadedConfiguration(BaseModel):
    routers: dict[str, Loaded] = {}
    middlewares: dict[str, Loaded] = {}
    services: dict[str, Loaded]
    tcp_routers: dict[str, Loaded] = Field({}, alias="tcpRouters")
    tcp_services: dict[str, Loaded] = Field({}, alias="tcpServices")

    def find(self, kind: str, name: str) -> Loaded | None:
        """By the kind of the object that it comes from."""
        sections = {"IngressRoute": self.routers, "IngressRouteTCP": self.tcp_routers, "Middleware": self.middlewares}
        return sections.get(kind, self.services).get(qualified(name))

    def service_of(self, kind: str, router: Loaded) -> Loaded | None:
        return (self.tcp_services if kind == "IngressRouteTCP" else self.services).get(qualified(router.service))


_CONFIGURATION = TypeAdapter(LoadedConfiguration)


def read_configuration(endpoint: Endpoint) -> LoadedConfiguration:
    return HttpApi("Traefik", endpoint).get("/api/rawdata", {}, _CONFIGURATION)


def qualified(name: str) -> str:
    return name if "@" in name else f"{name}@{PROVIDER}"


def probe(endpoint: Endpoint) -> None:
    read_configuration(endpoint)
