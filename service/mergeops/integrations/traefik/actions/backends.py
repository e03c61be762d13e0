"""The ops that share a route's traffic between Services, or send a copy of it to another."""

import json
from collections.abc import Iterator
from typing import Literal

from pydantic import Field, field_validator

from mergeops.apps.edit.draft import Draft
from mergeops.contracts.app_objects import ObjectName
from mergeops.contracts.fields import PlanData
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.traefik.actions.base import (
    Port,
    RulesAction,
    named,
    only_port,
    service_behind,
    with_new,
    with_part,
)
from mergeops.integrations.traefik.objects import (
    BackendEntry,
    BackendGroup,
    Object,
    groups_of,
    mirrors_of,
    present,
    rules_of,
)

# Beside these, a mirroring holds the fields of its main backend.
OF_MIRRORING = ("mirrors", "mirrorBody", "maxBodySize")
IDENTITY = ("name", "namespace", "kind", "port", "weight")

# Traefik holds each mirrored body in memory, and by default without a bound.
MAX_BODY_BYTES = 1_048_576


class Share(PlanData):
    service: ObjectName
    weight: int = Field(ge=0, le=10_000)
    port: Port | None = None


class Split(RulesAction):
    """Set the weights wherever the app's routes send traffic to one of these Services."""

    op: Literal["traefik.split"] = "traefik.split"
    backends: list[Share] = Field(min_length=1, max_length=10)
    """The whole split, with the stable Service first. Weights are relative."""

    @field_validator("backends")
    @classmethod
    def _has_no_repeat(cls, backends: list[Share]) -> list[Share]:
        if len({each.service for each in backends}) < len(backends):
            raise ValueError("name each Service once")
        return backends

    def describe(self) -> str:
        return f"Split {self.place}: {', '.join(f'{each.service} {each.weight}' for each in self.backends)}"

    def written(self, draft: Draft) -> Draft:
        seen: set[str] = set()
        rules = self.chosen_rules(draft)
        found = [each for route, at in rules for each in self._groups(draft, route, groups_of(route)[at], seen)]
        if not found:
            names = " or ".join(each.service for each in self.backends)
            raise InputError(f"No route of {draft.target.label} leads to {names}. List the present Service too.")
        for resource, group in found:
            draft = self._with_weights(draft, resource, group)
        return draft

    def _groups(
        self, draft: Draft, resource: Resource, group: BackendGroup, seen: set[str]
    ) -> Iterator[tuple[Resource, BackendGroup]]:
        """The outermost that name one of the backends."""
        if self._named_in(group):
            yield resource, group
            return
        for kind, name, _ in (each.backend for each in group.entries):
            if kind == "TraefikService" and name not in seen and (service := named(draft, kind, name)):
                seen.add(name)
                yield from (each for inner in groups_of(service) for each in self._groups(draft, service, inner, seen))

    def _named_in(self, group: BackendGroup) -> list[BackendEntry]:
        return [each for each in group.entries if each.backend.name in {share.service for share in self.backends}]

    def _with_weights(self, draft: Draft, resource: Resource, group: BackendGroup) -> Draft:
        entries = [self._entry(draft, share, self._named_in(group)) for share in self.backends]
        if resource.kind == "TraefikService" and (self.route or self.path):
            draft = draft.warning(f"The weights are in {resource.label}, so they hold for every rule that uses it.")
        if group.path[-1] == "services":
            return with_part(draft, resource, group.path, entries)
        name, old = f"{resource.name}-split", dig(resource.body, *group.path)
        draft = with_new(draft, "TraefikService", name, {"weighted": {"services": entries}})
        rest = {key: each for key, each in old.items() if key in OF_MIRRORING}
        return with_part(draft, resource, group.path, {"name": name, "kind": "TraefikService"} | rest)

    def _entry(self, draft: Draft, share: Share, present: list[BackendEntry]) -> Object:
        """A new backend is reached as the present one is: by the same scheme, and through the same middleware."""
        if same := next((each for each in present if each.backend.name == share.service), None):
            entry = {key: each for key, each in same.written.items() if key not in OF_MIRRORING}
            return entry | ({"port": share.port} if share.port else {}) | {"weight": share.weight}
        like = {key: each for key, each in present[0].written.items() if key not in (*IDENTITY, *OF_MIRRORING)}
        port = share.port or only_port(draft, share.service, present[0].port)
        return {"name": share.service, "port": port, **like, "weight": share.weight}


class Mirror(RulesAction):
    """Copy some of a route's requests to a Service, whose answers are thrown away."""

    op: Literal["traefik.mirror"] = "traefik.mirror"
    service: ObjectName
    port: Port | None = None
    percent: int = Field(ge=0, le=100)
    """0 stops it."""

    def describe(self) -> str:
        return f"Mirror {self.percent}% of {self.place} to {self.service}"

    def warnings(self) -> list[str]:
        text = f"{self.service} gets real requests with their credentials, and repeats any write that they cause."
        return [text] if self.percent else []

    def written(self, draft: Draft) -> Draft:
        rules = self.chosen_rules(draft)
        backends = [[each.written for each in groups_of(route)[at].entries] for route, at in rules]
        if len({json.dumps(each, sort_keys=True) for each in backends}) > 1:
            choices = [f"{route.name}: {dig(rules_of(route)[at][1], 'match')}" for route, at in rules]
            raise ChoiceNeededError("These rules have different backends. Which `route` or `path`?", choices)
        service = service_behind(draft, *rules[0])
        if service and dig(service.body, "spec", "mirroring"):
            if self.route or self.path:
                draft = draft.warning(f"The mirror is in {service.label}, so it holds for every rule that uses it.")
            return with_part(draft, service, ("spec", "mirroring", "mirrors"), self._mirrors(draft, service))
        if not self.percent or not backends[0]:
            raise InputError(f"{rules[0][0].label} has no {'backend' if self.percent else 'mirror to stop'}.")
        main, name = backends[0][0], f"{backends[0][0]['name'].partition('@')[0]}-mirrored"
        if len(backends[0]) > 1:
            draft = with_new(draft, "TraefikService", f"{name}-split", {"weighted": {"services": backends[0]}})
            main = {"name": f"{name}-split", "kind": "TraefikService"}
        mirroring = present(main | {"weight": None, "maxBodySize": MAX_BODY_BYTES, "mirrors": self._mirrors(draft)})
        draft = with_new(draft, "TraefikService", name, {"mirroring": mirroring})
        for route, at in rules:
            draft = with_part(draft, route, groups_of(route)[at].path, [{"name": name, "kind": "TraefikService"}])
        return draft

    def _mirrors(self, draft: Draft, service: Resource | None = None) -> list[Object]:
        mirrors = [each.written for each in mirrors_of(service)] if service else []
        at = next((at for at, each in enumerate(mirrors) if dig(each, "name") == self.service), len(mirrors))
        if not self.percent:
            return mirrors[:at] + mirrors[at + 1 :]
        old = dig(mirrors, at) or {"name": self.service}
        port = self.port or old.get("port") or only_port(draft, self.service)
        return [*mirrors[:at], old | {"port": port, "percent": self.percent}, *mirrors[at + 1 :]]
