"""What Traefik's ops share: the types of their fields, finding an app's routes, and rewriting one part of an object."""

from copy import deepcopy
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of, one_object, with_object, with_patch
from mergeops.apps.merge_patch import patch_between
from mergeops.contracts.app_objects import AppObjectsAction, ObjectName
from mergeops.contracts.fields import PlanData
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import FieldPath, Resource, dig, items_at
from mergeops.integrations.traefik.matching import literal
from mergeops.integrations.traefik.objects import Object, groups_of, is_traefik, new_object, ports_of, present, rules_of

Host = Annotated[str, Field(pattern=r"^(\*\.)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?$", max_length=253)]
UrlPath = Annotated[str, Field(pattern=r"^/\S*$", max_length=1000)]
Port = Annotated[int, Field(ge=1, le=65535)] | Annotated[str, Field(pattern=r"^[0-9-]*[a-z][a-z0-9-]*$")]
Word = Annotated[str, Field(pattern=r"^[\w-]+$", max_length=100)]


class Tls(PlanData):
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


class RulesAction(AppObjectsAction):
    route: ObjectName | None = None
    """By default, every IngressRoute of the app."""
    path: UrlPath | None = None
    """Only the rules whose match has exactly this path."""

    def chosen_rules(self, draft: Draft) -> list[tuple[Resource, int]]:
        routes = [one_object(draft, "IngressRoute", self.route)] if self.route else objects_of(draft, "IngressRoute")
        matches = {
            (route, at): str(dig(rule, "match"))
            for route in filter(is_traefik, routes)
            for at, (_, rule) in enumerate(rules_of(route))
        }
        if not matches:
            raise InputError(f"{draft.target.label} has no IngressRoute. Add one, or migrate its Ingress, first.")
        if chosen := [rule for rule, match in matches.items() if not self.path or literal(self.path) in match]:
            return chosen
        raise ChoiceNeededError(f"No rule has the path {self.path}. Which do you mean?", sorted(set(matches.values())))


def named(draft: Draft, kind: str, name: str) -> Resource | None:
    return next((each for each in objects_of(draft, kind) if each.name == name), None)


def service_behind(draft: Draft, resource: Resource, group_index: int = 0) -> Resource | None:
    """The app's TraefikService, if that is all that a group holds."""
    backends = [each.backend for each in groups_of(resource)[group_index].entries]
    return (
        named(draft, "TraefikService", backends[0].name) if [b.kind for b in backends] == ["TraefikService"] else None
    )


def only_port(draft: Draft, service: str, otherwise: Any = None) -> Any:
    found = named(draft, "Service", service)
    if found and len(list(items_at(found.body, "spec", "ports"))) == 1 and ports_of(found):
        return ports_of(found)[0]
    if otherwise:
        return otherwise
    problem = "has no single port" if found else f"is not in {draft.target.label}"
    raise InputError(f"The Service {service} {problem}. Give its `port`.")


def with_part(draft: Draft, resource: Resource, path: FieldPath, value: Any) -> Draft:
    now = one_object(draft, resource.kind, resource.name)
    wanted = deepcopy(now.body)
    dig(wanted, *path[:-1])[path[-1]] = value
    return with_patch(draft, now, patch_between(now.body, wanted))


def with_new(draft: Draft, kind: str, name: str, spec: Object) -> Draft:
    """For a name that code chose, which must not take the place of someone's own object."""
    body, existing = new_object(kind, name, spec), named(draft, kind, name)
    if existing and existing.body.get("spec") != body["spec"]:
        raise InputError(f"{draft.target.label} already has a different {kind}/{name}. Rename or remove it first.")
    return with_object(draft, body)
