"""The kinds of middleware that can be asked for, each with the `spec` that it becomes."""

from ipaddress import ip_network
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from mergeops.apps.edit.app_objects import ObjectName
from mergeops.integrations.traefik.actions.fields import Part, Word
from mergeops.integrations.traefik.objects import Object, present
from mergeops.secrets.names import SECRET_MEANINGS, meaning_of

URL = r"^https?://[^\s/@]+(/\S*)?$"

Url = Annotated[str, Field(pattern=URL, max_length=1000)]
HeaderValue = Annotated[str, Field(pattern=r"^[^\x00-\x1f]*$", max_length=2000)]


def is_credential(header: str) -> bool:
    return meaning_of(header) in SECRET_MEANINGS


class RateLimit(Part):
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


class BasicAuth(Part):
    type: Literal["basic_auth"] = "basic_auth"
    secret_name: ObjectName
    """An existing Secret whose only key holds htpasswd lines."""

    @property
    def spec(self) -> Object:
        return {"basicAuth": {"secret": self.secret_name}}


class ForwardAuth(Part):
    type: Literal["forward_auth"] = "forward_auth"
    address: Url
    response_headers: list[Word] = Field(default_factory=list)
    """Passed on from its answer to the backend."""

    @property
    def spec(self) -> Object:
        return {"forwardAuth": present({"address": self.address, "authResponseHeaders": self.response_headers})}


class AllowList(Part):
    type: Literal["allow_list"] = "allow_list"
    ranges: list[str] = Field(min_length=1)

    @field_validator("ranges")
    @classmethod
    def _are_networks(cls, ranges: list[str]) -> list[str]:
        return [str(ip_network(each, strict=False)) for each in ranges]

    @property
    def spec(self) -> Object:
        return {"ipAllowList": {"sourceRange": self.ranges}}


class Headers(Part):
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


class Redirect(Part):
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
