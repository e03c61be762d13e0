"""Shares a route's traffic between Services."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field, field_validator

from mergeops.apps.edit.app_objects import ObjectName
from mergeops.apps.edit.draft import Draft
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.traefik.actions.editing import RulesAction, named, only_port, with_new, with_part
from mergeops.integrations.traefik.actions.fields import Part, Port
from mergeops.integrations.traefik.objects import Entry, Group, Object, groups_of

# Beside these, a mirroring holds the fields of its main backend.
OF_MIRRORING = ("mirrors", "mirrorBody", "maxBodySize")
IDENTITY = ("name", "namespace", "kind", "port", "weight")


class Share(Part):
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
        self, draft: Draft, resource: Resource, group: Group, seen: set[str]
    ) -> Iterator[tuple[Resource, Group]]:
        """The outermost that name one of the backends."""
        if self._named_in(group):
            yield resource, group
            return
        for kind, name, _ in (each.backend for each in group.entries):
            if kind == "TraefikService" and name not in seen and (service := named(draft, kind, name)):
                seen.add(name)
                yield from (each for inner in groups_of(service) for each in self._groups(draft, service, inner, seen))

    def _named_in(self, group: Group) -> list[Entry]:
        return [each for each in group.entries if each.backend.name in {share.service for share in self.backends}]

    def _with_weights(self, draft: Draft, resource: Resource, group: Group) -> Draft:
        entries = [self._entry(draft, share, self._named_in(group)) for share in self.backends]
        if resource.kind == "TraefikService" and (self.route or self.path):
            draft = draft.warning(f"The weights are in {resource.label}, so they hold for every rule that uses it.")
        if group.path[-1] == "services":
            return with_part(draft, resource, group.path, entries)
        name, old = f"{resource.name}-split", dig(resource.body, *group.path)
        draft = with_new(draft, "TraefikService", name, {"weighted": {"services": entries}})
        rest = {key: each for key, each in old.items() if key in OF_MIRRORING}
        return with_part(draft, resource, group.path, {"name": name, "kind": "TraefikService"} | rest)

    def _entry(self, draft: Draft, share: Share, present: list[Entry]) -> Object:
        """A new backend is reached as the present one is: by the same scheme, and through the same middleware."""
        if same := next((each for each in present if each.backend.name == share.service), None):
            entry = {key: each for key, each in same.written.items() if key not in OF_MIRRORING}
            return entry | ({"port": share.port} if share.port else {}) | {"weight": share.weight}
        like = {key: each for key, each in present[0].written.items() if key not in (*IDENTITY, *OF_MIRRORING)}
        port = share.port or only_port(draft, share.service, present[0].port)
        return {"name": share.service, "port": port, **like, "weight": share.weight}
