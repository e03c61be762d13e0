"""An Ingress whose backend is a Service, or a port of one, that does not exist."""

from collections.abc import Iterator

from mergeops.apps.fields import steps_to
from mergeops.core.resources import FieldPath, dig, items_at
from mergeops.investigate import facts
from mergeops.investigate.cause import Cause, FaultyField, Suspect
from mergeops.investigate.clues.services import concerns
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import hint, near_miss, some
from mergeops.kube.objects import Object, each_at, name_of, title_of

# With this port, AWS's controller reads the backend from an annotation.
BY_ANNOTATION = "use-annotation"


def missing_backend(signals: Signals) -> Iterator[Cause]:
    for ingress in signals.all("Ingress"):
        for route, path in _backends(ingress):
            backend = dig(ingress, *path)
            if not backend or dig(backend, "port", "name") == BY_ANNOTATION:
                continue
            opening = f"{title_of(ingress)} sends {route} to"
            if signals.lacks("Service", backend["name"]):
                yield from _missing_service(signals, ingress, path, opening)
            elif (service := signals.one("Service", backend["name"])) and (
                signals.is_subject(ingress) or concerns(signals, service)
            ):
                yield from _missing_port(service, ingress, path, opening)


def _backends(ingress: Object) -> Iterator[tuple[str, FieldPath]]:
    yield "all other requests", ("spec", "defaultBackend", "service")
    for at, rule in items_at(ingress, "spec", "rules"):
        for path, entry in items_at(ingress, *at, "http", "paths"):
            yield rule.get("host", "") + entry.get("path", "/"), (*path, "backend", "service")


def _missing_service(signals: Signals, ingress: Object, path: FieldPath, opening: str) -> Iterator[Cause]:
    name = dig(ingress, *path, "name")
    nearest = near_miss(name, signals.names_of("Service"))
    meant = signals.one("Service", nearest or name_of(ingress))
    if (
        signals.is_subject(ingress)
        or (meant and concerns(signals, meant))
        or any(each.name in (name, name_of(ingress)) for each in signals.names)
    ):
        yield Cause(
            "ingress-backend",
            title_of(ingress),
            f"{opening} Service/{name}, which does not exist.{hint(name_of(meant) if meant else None)}",
            [facts.absent(Query("Service", signals.namespace, name))],
            [FaultyField(ingress, steps_to(ingress, (*path, "name")), nearest)],
            [Suspect("Service", name, ())],
            origin=f"Service/{name}",
        )


def _missing_port(service: Object, ingress: Object, path: FieldPath, opening: str) -> Iterator[Cause]:
    by = "name" if dig(ingress, *path, "port", "name") else "number"
    wanted, entries = dig(ingress, *path, "port", by), each_at(service, "spec", "ports")
    offered = [found for each in entries if (found := each.get("name" if by == "name" else "port"))]
    if wanted not in offered and service["spec"].get("type") != "ExternalName":
        # The usual slip is to give the pods' port for the Service's.
        meant = [each["port"] for each in entries if each.get("targetPort") == wanted and by == "number"] or offered
        ports = some(offered or (each["port"] for each in entries))
        yield Cause(
            "ingress-backend",
            title_of(ingress),
            f"{opening} port {wanted} of {title_of(service)}, whose ports are {ports}.",
            [],
            [
                FaultyField(ingress, steps_to(ingress, (*path, "port", by)), meant[0] if len(meant) == 1 else None),
                FaultyField(service, ("spec", "ports")),
            ],
            origin=f"port {wanted} of {title_of(service)}",
        )
