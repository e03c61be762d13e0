"""`traefik.middleware`, and the kinds of middleware that can be asked for, each with the `spec` that it becomes."""

from ipaddress import ip_network
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import with_object, with_patch
from mergeops.contracts.app_objects import ObjectName
from mergeops.contracts.fields import PlanData
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.traefik.actions.base import RulesAction, Word, named, with_part
from mergeops.integrations.traefik.objects import (
    Object,
    is_credential,
    middlewares_in,
    new_object,
    present,
    reference_to,
    rules_of,
    types_of,
)

URL = r"^https?://[^\s/@]+(/\S*)?$"

Url = Annotated[str, Field(pattern=URL, max_length=1000)]
HeaderValue = Annotated[str, Field(pattern=r"^[^\x00-\x1f]*$", max_length=2000)]


class RateLimit(PlanData):
    """For each client address, and each Traefik replica."""

    type: Literal["rate_limit"] = "rate_limit"
    requests: int = Field(ge=1)
    per_seconds: int = Field(1, ge=1, le=86_400)
    burst: int | None = Field(None, ge=1)
    """By default `requests`."""

    @property
    def spec(self) -> Object:
        rate = {"average": self.requests, "period": f"{self.per_seconds}s", "burst": self.burst or self.requests}
        return {"rateLimit": rate}


class BasicAuth(PlanData):
    type: Literal["basic_auth"] = "basic_auth"
    secret_name: ObjectName
    """An existing Secret whose only key holds htpasswd lines."""

    @property
    def spec(self) -> Object:
        return {"basicAuth": {"secret": self.secret_name}}


class ForwardAuth(PlanData):
    type: Literal["forward_auth"] = "forward_auth"
    address: Url
    response_headers: list[Word] = Field(default_factory=list)
    """Passed on from its answer to the backend."""

    @property
    def spec(self) -> Object:
        return {"forwardAuth": present({"address": self.address, "authResponseHeaders": self.response_headers})}


class AllowList(PlanData):
    type: Literal["allow_list"] = "allow_list"
    ranges: list[str] = Field(min_length=1)

    @field_validator("ranges")
    @classmethod
    def _are_networks(cls, ranges: list[str]) -> list[str]:
        return [str(ip_network(each, strict=False)) for each in ranges]

    @property
    def spec(self) -> Object:
        return {"ipAllowList": {"sourceRange": self.ranges}}


class Headers(PlanData):
    """An empty value removes the header."""

    type: Literal["headers"] = "headers"
    request: dict[Word, HeaderValue] = Field(default_factory=dict)
    response: dict[Word, HeaderValue] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _sets_no_credential(self) -> Self:
        headers = [*self.request.items(), *self.response.items()]
        if not headers:
            raise ValueError("give a request or a response header")
        if name := next((name for name, value in headers if value and is_credential(name)), None):
            raise ValueError(f"{name} holds a credential, which a plan never does")
        return self

    @property
    def spec(self) -> Object:
        headers = {"customRequestHeaders": self.request or None, "customResponseHeaders": self.response or None}
        return {"headers": present(headers)}


class Redirect(PlanData):
    type: Literal["redirect"] = "redirect"
    to: Literal["https"] | Url
    keep_path: bool = False
    """Appends the request's path and query to the URL."""
    permanent: bool = False

    @property
    def spec(self) -> Object:
        if self.to == "https":
            return {"redirectScheme": {"scheme": "https", "permanent": self.permanent}}
        target = self.to.replace("$", "$$")
        replacement = target.rstrip("/") + "$1" if self.keep_path else target
        return {
            "redirectRegex": {"regex": "^[^/]+//[^/]+(.*)", "replacement": replacement, "permanent": self.permanent}
        }


Behaviour = Annotated[RateLimit | BasicAuth | ForwardAuth | AllowList | Headers | Redirect, Field(discriminator="type")]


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
