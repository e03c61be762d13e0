"""Sends a copy of some requests to another Service."""

import json
from typing import Literal

from pydantic import Field

from mergeops.apps.edit.app_objects import ObjectName
from mergeops.apps.edit.draft import Draft
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.traefik.actions.editing import RulesAction, only_port, service_behind, with_new, with_part
from mergeops.integrations.traefik.actions.fields import Port
from mergeops.integrations.traefik.objects import Object, groups_of, mirrors_of, present, rules_of

# Traefik holds each mirrored body in memory, and by default without a bound.
MAX_BODY_BYTES = 1_048_576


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
