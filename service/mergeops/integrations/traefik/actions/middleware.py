"""Puts a middleware in front of an app's routes."""

from typing import Literal

from pydantic import Field

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import with_object, with_patch
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.traefik.actions.editing import RulesAction, named, with_part
from mergeops.integrations.traefik.middleware_types import Behaviour
from mergeops.integrations.traefik.objects import Object, middlewares_in, new_object, reference_to, rules_of, types_of


class Middleware(RulesAction):
    """Create a Middleware, or change the given settings of one, and add it to each chosen rule."""

    op: Literal["traefik.middleware"] = "traefik.middleware"
    name: str = Field(pattern=r"^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$|^[\w.-]+@\w+$", max_length=253)
    does: Behaviour | None = None
    """Leave it out to attach one that exists, which may be another provider's: `sso@file`."""

    def describe(self) -> str:
        what = self.does.type.replace("_", " ") if self.does else "middleware"
        return f"Put the {what} {self.name} in front of {self.place}"

    def written(self, draft: Draft) -> Draft:
        if self.does:
            draft = self._defined(draft, self.does.spec)
        for route, at in self.chosen_rules(draft):
            path, rule = rules_of(route)[at]
            if reference_to(route)._replace(kind="Middleware", name=self.name) not in middlewares_in(route, rule):
                listed = list(dig(rule, "middlewares") or [])
                # Or a login would ask for its password over plain HTTP first.
                is_first = self.does and "redirectScheme" in self.does.spec
                listed.insert(0 if is_first else len(listed), {"name": self.name})
                draft = with_part(draft, route, (*path, "middlewares"), listed)
        return draft

    def _defined(self, draft: Draft, spec: Object) -> Draft:
        if "@" in self.name:
            raise InputError(f"{self.name} belongs to another of Traefik's providers. It can only be attached.")
        if not (existing := named(draft, "Middleware", self.name)):
            return with_object(draft, new_object("Middleware", self.name, spec))
        if types_of(existing) != list(spec):
            raise InputError(f"{existing.label} is a {' and '.join(types_of(existing))} already. Choose another name.")
        return with_patch(draft, existing, {"spec": spec})
