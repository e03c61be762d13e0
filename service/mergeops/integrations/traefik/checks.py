"""Checks that Traefik itself has loaded an object as it was planned.

`expectations` works out from the object what Traefik must have loaded. The object may be only the part that a patch
sets.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import Field, JsonValue

from mergeops.apps.live_values import is_live_as
from mergeops.contracts.check import Check, CheckContext, ObjectCheck, Observation
from mergeops.contracts.fields import PlanData
from mergeops.core.clusters import Endpoint
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.traefik.client import ABSENT, Loaded, LoadedConfiguration, qualified, read_configuration
from mergeops.integrations.traefik.objects import (
    BackendEntry,
    groups_of,
    middlewares_in,
    mirrors_of,
    name_of,
    reference_to,
    router_name,
    rules_of,
)
from mergeops.kube.rollouts import weighted_service_of

# These hold no secret, and Traefik's API gives them back as they were written.
COMPARED = {
    "rateLimit": ("average", "burst"),
    "inFlightReq": ("amount",),
    "ipAllowList": ("sourceRange",),
    "buffering": ("maxRequestBodyBytes",),
    "redirectScheme": ("scheme", "permanent"),
    "stripPrefix": ("prefixes",),
    "basicAuth": (),
    "forwardAuth": (),
    "headers": (),
    "redirectRegex": (),
    "replacePathRegex": (),
}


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
        return Observation("unready", "; ".join(faults) + ".", faults=tuple(faults))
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


def expectations(
    before: Resource | None, after: Resource, beside: list[Resource], where: dict[str, Any]
) -> Iterator[Check]:
    if items := traefik_items(after):
        # Argo Rollouts sets the weights of the service that a Rollout names.
        if any(weighted_service_of(each) == after.name for each in beside):
            items = [each.model_copy(update={"weights": {}}) for each in items]
        yield TraefikLoaded(**where, items=items)


def traefik_items(resource: Resource) -> list[TraefikItem]:
    """Nothing for another project's object."""
    if resource.group != "traefik.io":
        return []
    name = name_of(reference_to(resource))
    match resource.kind:
        case "IngressRoute" | "IngressRouteTCP":
            return list(_routers(resource))
        case "TraefikService":
            is_weighted = dig(resource.body, "spec", "weighted") is not None
            weights = _numbers(groups_of(resource)[0].entries, "weight") if is_weighted else {}
            return [TraefikItem(name=name, weights=weights, percents=_numbers(mirrors_of(resource), "percent"))]
        case "Middleware":
            return [TraefikItem(name=name, settings=_settings(dig(resource.body, "spec")))]
    return []


def _routers(route: Resource) -> Iterator[TraefikItem]:
    for (_, rule), group in zip(rules_of(route), groups_of(route), strict=True):
        if _is_known(rule):
            is_http = route.kind == "IngressRoute"
            yield TraefikItem(
                name=router_name(route, dig(rule, "match")),
                middlewares=[name_of(each) for each in middlewares_in(route, rule) if is_http],
                weights=_numbers(group.entries, "weight") if is_http and len(group.entries) > 1 else {},
            )


def _numbers(entries: Sequence[BackendEntry], key: str) -> dict[str, int]:
    """Only those that are written: Argo Rollouts fills in the others."""
    return {
        name_of(each.backend, *([each.port] if each.backend.kind == "Service" else [])): number
        for each in entries
        if isinstance(number := dig(each.written, key), int) and (each.port or each.backend.kind != "Service")
    }


def _settings(spec: Any) -> dict[str, Any]:
    return {
        kind: {key: value for key in keys if (value := dig(spec, kind, key)) is not None and _is_known(value)}
        for kind, keys in COMPARED.items()
        if dig(spec, kind)
    }


def _is_known(value: Any) -> bool:
    """Flux fills in `${name}` from objects that may not be in git."""
    return "${" not in json.dumps(value, default=str)
