"""A route must lead somewhere, and does not lose its guards unnoticed."""

from collections.abc import Iterator

from mergeops.contracts.context import Context
from mergeops.contracts.rule import RuleSet, Violation, failure, plan_note, warning
from mergeops.core.resources import Resource, dig
from mergeops.integrations.traefik.matching import normal
from mergeops.integrations.traefik.objects import (
    ACCESS_CONTROLS,
    Find,
    ObjectReference,
    entries_of,
    finder,
    groups_of,
    is_traefik,
    lacks_port,
    middlewares_in,
    middlewares_of,
    mirrors_of,
    rules_of,
    secrets_of,
    types_of,
)
from mergeops.integrations.traefik.traffic import MAX_DEPTH, Traffic


def unusable_weights(resource: Resource, context: Context) -> Iterator[Violation]:
    if not is_traefik(resource):
        return
    for group in groups_of(resource):
        weights = [each.weight for each in group.entries]
        if None in weights:
            yield failure(
                "traefik/weights", group.path, f"A weight in {resource.label} is not a whole number from 0 up."
            )
        elif group.path[-1] == "services" and not any(weights) and (weights or resource.kind == "TraefikService"):
            yield failure(
                "traefik/weights", group.path, f"The weights in {resource.label} are all zero, so nothing would answer."
            )
    if any(each.percent is None for each in mirrors_of(resource)):
        yield failure(
            "traefik/weights", ("spec",), f"A mirror's percent in {resource.label} is not a whole number from 0 up."
        )
    if resource.kind == "TraefikService" and Traffic(finder(context)).of_service(resource).is_endless:
        yield failure(
            "traefik/weights",
            ("spec",),
            f"{resource.label} leads round in a circle, or through more than {MAX_DEPTH} TraefikServices.",
        )


def incomplete_references(resource: Resource, context: Context) -> Iterator[Violation]:
    """What the table in `references` cannot say: a name or a port that is left out, and what a plan warns of."""
    if not is_traefik(resource):
        return
    for each in (*(entry.backend for entry in entries_of(resource)), *middlewares_of(resource)):
        if not each.name:
            yield failure("traefik/backend", ("spec",), f"{resource.label} uses a {each.kind} with no name.")
        elif each.is_foreign:
            yield plan_note(f"{resource.label} uses {each}, and whether that exists could not be told.")
    # A controller, such as cert-manager, may be about to make it.
    for each in (each for each in secrets_of(resource) if context.presence(each.ref) != "present"):
        yield plan_note(f"{resource.label} needs {each}, which was not seen in git or in the cluster.")
    for entry in entries_of(resource):
        backend = entry.backend
        if entry.port is None and backend.kind == "Service" and backend.name and not backend.is_foreign:
            service = context.find(backend.ref)
            if service and lacks_port(service, entry):
                yield failure("traefik/backend", (*entry.path, "port"), f"{resource.label} gives {backend} no port.")


def lost_access_controls(resource: Resource, context: Context) -> Iterator[Violation]:
    if not is_traefik(resource, "IngressRoute"):
        return
    routes = (each for each in context.earlier.objects if is_traefik(each, "IngressRoute"))
    earlier = {each.identity: _guards(each, finder(context.earlier)) for each in routes}
    was, now = earlier.get(resource.identity, {}), _guards(resource, finder(context))
    for match, guards in now.items():
        # A new rule takes its requests from those that are gone, and from those whose match it narrows.
        gone = (each for old, each in was.items() if old not in now)
        wider = (
            each
            for rules in earlier.values()
            for old, each in rules.items()
            if match.startswith(old.removesuffix("`)"))
        )
        for guard in sorted((was[match] if match in was else set().union(*gone, *wider)) - guards):
            yield warning(
                "traefik/access-control",
                ("spec", "routes"),
                f"A rule of {resource.label} lacks {guard}, which its requests had to pass before.",
                "high",
            )


def _guards(route: Resource, find: Find) -> dict[str, set[str]]:
    def guards_in(references: list[ObjectReference], seen: set[ObjectReference]) -> Iterator[str]:
        for each in (each for each in references if each not in seen):
            seen.add(each)
            if each.is_foreign or not (middleware := find(each)):
                yield str(each)
                continue
            yield from (f"the {kind} of {each}" for kind in types_of(middleware) if kind in ACCESS_CONTROLS)
            yield from guards_in(middlewares_of(middleware), seen)

    return {
        normal(dig(rule, "match")): set(guards_in(middlewares_in(route, rule), set())) for _, rule in rules_of(route)
    }


RULES = RuleSet(
    "kubernetes",
    {
        "traefik/weights": "A split's weights are invalid, all zero, or lead round in a circle.",
        "traefik/backend": "A route names a Service, a port or a middleware that does not exist.",
        "traefik/access-control": "Requests no longer pass through an authenticating or allow-listing middleware.",
    },
    context=[unusable_weights, incomplete_references, lost_access_controls],
)
