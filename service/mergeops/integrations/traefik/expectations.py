"""What Traefik must have loaded once an object is delivered. The object may be only the part that a patch sets."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from mergeops.contracts.check import Check
from mergeops.core.resources import Resource, dig
from mergeops.integrations.traefik.checks import TraefikItem, TraefikLoaded
from mergeops.integrations.traefik.objects import (
    Entry,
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


def _numbers(entries: Sequence[Entry], key: str) -> dict[str, int]:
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
