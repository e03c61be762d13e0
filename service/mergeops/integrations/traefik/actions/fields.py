"""The fields that Traefik's ops share."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from mergeops.apps.edit.app_objects import ObjectName
from mergeops.integrations.traefik.objects import Object, present

Host = Annotated[str, Field(pattern=r"^(\*\.)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?$", max_length=253)]
UrlPath = Annotated[str, Field(pattern=r"^/\S*$", max_length=1000)]
Port = Annotated[int, Field(ge=1, le=65535)] | Annotated[str, Field(pattern=r"^[0-9-]*[a-z][a-z0-9-]*$")]
Word = Annotated[str, Field(pattern=r"^[\w-]+$", max_length=100)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Tls(Part):
    """One of the two."""

    secret_name: ObjectName | None = None
    """An existing Secret in the app's namespace."""
    cert_resolver: Word | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.secret_name) == bool(self.cert_resolver):
            raise ValueError("give exactly one of secret_name and cert_resolver")
        return self

    @property
    def spec(self) -> Object:
        return present({"secretName": self.secret_name, "certResolver": self.cert_resolver})
