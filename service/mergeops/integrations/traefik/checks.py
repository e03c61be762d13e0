"""Checks that Traefik itself has loaded an object as it was planned."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field, JsonValue

from mergeops.apps.live_values import is_live_as
from mergeops.contracts.check import CheckContext, ObjectCheck, Observation
from mergeops.contracts.fields import PlanData
from mergeops.core.clusters import Endpoint
from mergeops.core.resources import dig, items_at
from mergeops.integrations.traefik.client import ABSENT, Loaded, LoadedConfiguration, qualified, read_configuration


class TraefikItem(PlanData):
    """A router, a service or a middleware. All names are Traefik's own."""

    name: str
    middlewares: list[str] = Field([])
    weights: dict[str, int] = Field({})
    percents: dict[str, int] = Field({})
    settings: dict[str, JsonValue] = Field({})


class TraefikLoaded(ObjectCheck):
    awaits_arrival = True

    type: Literal["traefik.loaded"] = "traefik.loaded"
    items: list[TraefikItem]

    @property
    def name(self) -> str:
        weights = ", with the planned weights" if any(each.weights or each.percents for each in self.items) else ""
        return f"Traefik has loaded {self.ref} without errors{weights}"

    def observe(self, context: CheckContext) -> Observation:
        return look_at_traefik(self, context.reader.settings.traefik)


def look_at_traefik(check: TraefikLoaded, endpoint: Endpoint | None) -> Observation:
    if not endpoint:
        return Observation("skipped", "Not checked: the server's settings give no `traefik` address for this cluster.")
    return judge_traefik(check, read_configuration(endpoint))


def judge_traefik(check: TraefikLoaded, configuration: LoadedConfiguration) -> Observation:
    faults = [f"{item.name} {fault}" for item in check.items for fault in _faults(check.kind, item, configuration)]
    if faults:
        return Observation("unready", "; ".join(faults) + ".")
    numbers = [f"{name} {number}" for each in check.items for name, number in (each.weights | each.percents).items()]
    planned = f", with {', '.join(dict.fromkeys(numbers))}" if numbers else ""
    return Observation("ok", f"It is enabled without errors{planned}.")


def _faults(kind: str, item: TraefikItem, configuration: LoadedConfiguration) -> Iterator[str]:
    loaded = configuration.find(kind, item.name)
    if not loaded or loaded.trouble:
        yield f"is {loaded.trouble if loaded else ABSENT}"
        return
    # An entry point may put middleware of its own in front.
    wanted = list(map(qualified, item.middlewares))
    if [each for each in map(qualified, loaded.middlewares) if each in wanted] != wanted:
        yield f"is not behind {', '.join(item.middlewares)}"
    for type_, settings in item.settings.items():
        if type_ not in loaded.settings or not is_live_as(settings, loaded.settings[type_], ()):
            yield f"does not have the planned {type_}"
    service: Loaded | None = configuration.service_of(kind, loaded) if loaded.service else loaded
    if not service or service.trouble:
        yield f"has a service that is {service.trouble if service else ABSENT}"
        return
    yield from _other_numbers(item.weights, dig(service.settings, "weighted", "services"), "weight")
    yield from _other_numbers(item.percents, dig(service.settings, "mirroring", "mirrors"), "percent")


def _other_numbers(planned: dict[str, int], entries: Any, key: str) -> Iterator[str]:
    live = {qualified(each["name"]): each.get(key, 0) for _, each in items_at(entries)}
    for name, number in planned.items():
        if (found := live.get(qualified(name))) != number:
            yield f"gives {name} {f'no {key}' if found is None else f'the {key} {found}'}, not {number}"
