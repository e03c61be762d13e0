"""Exposes a Service over TCP."""

from typing import Literal, Self

from pydantic import Field, model_validator

from mergeops.apps.edit.app_objects import AppObjectsAction, ObjectName
from mergeops.apps.edit.draft import Draft
from mergeops.integrations.traefik.actions.editing import only_port, with_new
from mergeops.integrations.traefik.actions.fields import Host, Port, Tls, Word
from mergeops.integrations.traefik.matching import host_matcher


class TcpRoute(AppObjectsAction):
    """Add an IngressRouteTCP. The request must ask for TCP."""

    op: Literal["traefik.tcp_route"] = "traefik.tcp_route"
    name: ObjectName
    entry_points: list[Word] = Field(min_length=1)
    service: ObjectName
    port: Port | None = None
    host: Host | None = None
    """The TLS server name. With none, it takes every connection to the entry points."""
    tls: Tls | Literal["passthrough"] | None = None

    @model_validator(mode="after")
    def _can_see_host(self) -> Self:
        if self.host and not self.tls:
            raise ValueError("only TLS tells a connection's host, so give tls or leave host out")
        return self

    def describe(self) -> str:
        return f"Route TCP on {', '.join(self.entry_points)} to {self.service} of {self.place}"

    def written(self, draft: Draft) -> Draft:
        backend = {"name": self.service, "port": self.port or only_port(draft, self.service)}
        rule = {"match": host_matcher(self.host or "*", "HostSNI"), "services": [backend]}
        tls = {"passthrough": True} if self.tls == "passthrough" else self.tls and self.tls.spec
        spec = {"entryPoints": self.entry_points, "routes": [rule], "tls": tls}
        if not self.host:
            draft = draft.warning("A TCP route with no host comes before every HTTP route on its entry points.")
        return with_new(draft, "IngressRouteTCP", self.name, spec)
