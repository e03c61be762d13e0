"""Writes an NGINX Ingress anew for Traefik, beside the old one."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Literal

from pydantic import Field

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of, one_object
from mergeops.contracts.action import Level
from mergeops.contracts.app_objects import AppObjectsAction, ObjectName
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.traefik.actions.base import Word, named, with_new
from mergeops.integrations.traefik.actions.nginx.annotations import CLASS, Annotations, consequence, may_control_access
from mergeops.integrations.traefik.actions.nginx.translation import Location, Translation, locations_of, translate

LITERAL_START = re.compile(r"[\w/-]*")


class MigrateIngress(AppObjectsAction):
    """Write IngressRoutes and Middlewares that do what an NGINX Ingress of the app does. The Ingress stays."""

    op: Literal["traefik.migrate_ingress"] = "traefik.migrate_ingress"
    ingress: ObjectName | None = None
    entry_points: list[Word] = Field(default_factory=list)
    """For both HTTP and HTTPS. By default Traefik's default ones."""
    without: list[str] = Field(default_factory=list)
    """Annotations that may control access and cannot be carried over. Only those that the person agreed to lose."""

    def describe(self) -> str:
        return f"Migrate the Ingress {f'{self.ingress} ' if self.ingress else ''}of {self.place} to Traefik"

    def risks(self) -> list[tuple[Level, str]]:
        return [("high", f"Traefik will serve it without {key}, which may control access.") for key in self.without]

    def written(self, draft: Draft) -> Draft:
        ingress = one_object(draft, "Ingress", self.ingress)
        translation = translate(ingress, self.entry_points)
        self._refuse_if_opened(draft, ingress, translation)
        for kind, specs in (("Middleware", translation.middlewares), ("IngressRoute", translation.routes)):
            for name, spec in specs.items():
                draft = with_new(draft, kind, name, spec)
        return draft.warning(*_warnings(ingress, translation))

    def _refuse_if_opened(self, draft: Draft, ingress: Resource, translation: Translation) -> None:
        if not translation.locations:
            raise InputError(f"{ingress.label} routes nothing.")
        if Annotations(ingress).switch("canary"):
            raise InputError(f"{ingress.label} is a canary. Migrate the main Ingress, and then split its traffic.")
        if unknown := [key for key in self.without if key not in translation.lost]:
            raise InputError(f"`without` names {', '.join(unknown)}, which {ingress.label} would not lose.")
        if dropped := [key for key in translation.lost if may_control_access(key) and key not in self.without]:
            raise InputError(
                f"These annotations of {ingress.label} cannot be carried over, and may control access: "
                f"{', '.join(dropped)}. To migrate it all the same, the person must agree to go `without` each."
            )
        its_class = dig(ingress.body, "spec", "ingressClassName") or dig(ingress.body, "metadata", "annotations", CLASS)
        if its_class not in (None, "nginx") and not self.entry_points:
            raise InputError(
                f"{ingress.label} has the class {its_class}, which may not be public. "
                "Name the `entry_points` that the same clients reach."
            )
        for other in objects_of(draft, "Ingress"):
            if other is not ingress and not named(draft, "IngressRoute", other.name) and _is_under(other, translation):
                raise InputError(
                    f"Ingress/{other.name} may guard a path under those of {ingress.label}, which Traefik would then "
                    f"serve without that guard. Migrate {other.name} first."
                )


def _is_under(other: Resource, translation: Translation) -> bool:
    """Whether it may control access to something that the new routes would answer for."""
    if not any(map(may_control_access, Annotations(other).lost)):
        return False
    inner = locations_of(other, is_regex=False, settings={})
    return any(_covers(outer, each) for each in inner for outer in translation.locations)


def _covers(outer: Location, inner: Location) -> bool:
    start, inner_path = LITERAL_START.findall(outer.path or "")[0].lower(), (inner.path or "").lower()
    is_same_host = fnmatchcase(inner.host or "", outer.host or "*")
    is_narrower = inner.priority > outer.priority or inner.host != outer.host
    return is_same_host and is_narrower and inner_path.startswith(start)


def _warnings(ingress: Resource, translation: Translation) -> Iterator[str]:
    for key in translation.lost:
        yield f"Not carried over: {key}" + (f"; {text}." if (text := consequence(key)) else ".")
    yield from translation.differences
    yield (
        f"Only {ingress.label} is carried over: not what NGINX's ConfigMap sets, such as a global allow-list, nor "
        "another app's Ingress for the same host. Clients reach Traefik once their DNS or load balancer points at it."
    )
