"""The ops that route HTTP requests or TCP connections to a Service."""

from typing import Literal, Self

from pydantic import Field, model_validator

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import with_object
from mergeops.contracts.app_objects import AppObjectsAction, ObjectName
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.traefik.actions.base import (
    Host,
    Port,
    Tls,
    UrlPath,
    Word,
    named,
    only_port,
    with_new,
    with_part,
)
from mergeops.integrations.traefik.matching import all_of, host_matcher, matcher, normal
from mergeops.integrations.traefik.objects import Object, new_object, present, rules_of


class Route(AppObjectsAction):
    """Add a rule to an IngressRoute, creating that if need be. A rule for the same host and path is updated."""

    op: Literal["traefik.route"] = "traefik.route"
    name: ObjectName
    host: Host
    path: UrlPath | None = None
    """A prefix."""
    service: ObjectName | None = None
    """Leave it out to keep an existing rule's backends."""
    port: Port | None = None
    """By default the Service's only one."""
    middlewares: list[str] | None = None
    """Names, in order. By default an existing rule keeps its own."""
    entry_points: list[Word] = Field(default_factory=list)
    """For the whole IngressRoute, as is `tls`. By default Traefik's default ones."""
    tls: Tls | None = None

    def describe(self) -> str:
        return f"Route {self.host}{self.path or ''} to {self.service or 'its backends'} of {self.place}"

    def written(self, draft: Draft) -> Draft:
        existing = named(draft, "IngressRoute", self.name)
        match = all_of(host_matcher(self.host), self.path and matcher("PathPrefix", self.path))
        rules = [rule for _, rule in rules_of(existing)] if existing else []
        at = next((at for at, rule in enumerate(rules) if normal(dig(rule, "match")) == normal(match)), len(rules))
        rules[at : at + 1] = [self._rule(draft, dig(rules, at) or {"kind": "Rule", "match": match})]
        spec = present({"entryPoints": self.entry_points, "routes": rules, "tls": self._tls(existing)})
        if not existing:
            return with_object(draft, new_object("IngressRoute", self.name, spec))
        if self.tls and dig(existing.body, "spec", "tls") is None:
            draft = draft.warning(f"With TLS, no rule of IngressRoute/{self.name} answers plain HTTP any more.")
        return with_part(draft, existing, ("spec",), (existing.body.get("spec") or {}) | spec)

    def _rule(self, draft: Draft, old: Object) -> Object:
        rule = dict(old)
        if self.middlewares is not None:
            known = {dig(each, "name"): each for _, each in items_at(old, "middlewares")}
            rule["middlewares"] = [known.get(name, {"name": name}) for name in self.middlewares]
        if self.service:
            kept = {dig(each, "name"): each for _, each in items_at(old, "services")}.get(self.service, {})
            port = self.port or kept.get("port") or only_port(draft, self.service)
            rule["services"] = [present(kept | {"name": self.service, "port": port, "weight": None})]
        elif "services" not in old:
            raise InputError(f"IngressRoute/{self.name} has no rule {old['match']} yet, so give a `service`.")
        return present(rule)

    def _tls(self, existing: Resource | None) -> Object | None:
        """Its options stay, since they may ask for client certificates."""
        old = (dig(existing.body, "spec", "tls") if existing else None) or {}
        return present(old | {"secretName": None, "certResolver": None} | self.tls.spec) if self.tls else None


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
