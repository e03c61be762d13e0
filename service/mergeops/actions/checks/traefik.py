"""That Traefik itself has taken up an object."""

from typing import Literal

from pydantic import Field, JsonValue

from mergeops.actions.checks.base import Data, ObjectCheck


class TraefikItem(Data):
    """A router, a service or a middleware. All names are Traefik's own."""

    name: str
    middlewares: list[str] = Field([])
    weights: dict[str, int] = Field({})
    percents: dict[str, int] = Field({})
    settings: dict[str, JsonValue] = Field({})


class TraefikLoaded(ObjectCheck):
    type: Literal["traefik.loaded"] = "traefik.loaded"
    items: list[TraefikItem]

    @property
    def name(self) -> str:
        weights = ", with the planned weights" if any(each.weights or each.percents for each in self.items) else ""
        return f"Traefik has loaded {self.ref} without errors{weights}"
