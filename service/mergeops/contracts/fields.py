"""Types for the fields of actions and tools."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints
from pydantic.json_schema import SkipJsonSchema

from mergeops.kube.discovery import NAMESPACE_NAME

MAX_REPLICAS = 10_000

T = TypeVar("T")


Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.:@-]{0,252}$")]


Namespace = Annotated[str, StringConstraints(pattern=f"^{NAMESPACE_NAME.pattern}$")]


Pinned = SkipJsonSchema[T | None]
"""Planning fills it in, so the model is not offered it."""


class PlanData(BaseModel):
    """A part of an action or a check. It is frozen, and refuses keys that it does not know."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
