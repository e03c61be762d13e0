"""The Traefik tools, which list routes, services and middleware without whatever may be a credential.

The objects come from Kubernetes, within the repository's scope. Traefik's own API knows no namespaces, so it is asked
only for the status of each.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from mergeops.apps.display import shown
from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.diagrams import flowchart
from mergeops.core.errors import InputError, UnreachableError
from mergeops.core.resources import Resource, dig, items_at, leaves
from mergeops.core.text import REDACTED
from mergeops.integrations.traefik.client import ABSENT, LoadedConfiguration, read_configuration
from mergeops.integrations.traefik.objects import (
    API_VERSION,
    BackendEntry,
    ObjectReference,
    entries_of,
    groups_of,
    is_credential,
    lacks_port,
    middlewares_in,
    middlewares_of,
    name_of,
    reference_to,
    router_name,
    rules_of,
    types_of,
)
from mergeops.integrations.traefik.traffic import Traffic, TrafficShares, percent
from mergeops.kube.cluster import Reader
from mergeops.secrets.redactor import Redactor

ENABLED = "enabled"
UNKNOWN = "unknown"

ROUTE_COLUMNS = ("NAMESPACE", "ROUTE", "MATCH", "PRIORITY", "ENTRY POINTS", "TLS", "MIDDLEWARE", "TRAFFIC", "STATUS")
STRING = r'`[^`]*`|"(?:[^"\\]|\\.)*"'
COMPARISON = re.compile(rf"((?:Headers?|Query)(?:Regexp)?\(\s*({STRING})\s*,\s*)(?:{STRING})", re.IGNORECASE)
MAX_RULES_DRAWN = 6


# A key can go by any name in these.
FREE_FORM = frozenset({"customRequestHeaders", "customResponseHeaders", "plugin", "users"})
URL_CREDENTIALS = re.compile(r"(?<=://)[^/@]*(?=@)|(?<=\?).+")


class Edge:
    """Traefik's objects in one cluster, each kind listed at most once, with what Traefik says of each."""

    def __init__(self, reader: Reader, namespace: str | None, configuration: LoadedConfiguration | None) -> None:
        self._reader, self._namespace, self._configuration = reader, namespace, configuration
        self._listed = cache(self._list)

    def objects(self, *kinds: str) -> list[Resource]:
        return [each for kind in kinds for each in self._listed(API_VERSION, kind, self._namespace).values()]

    def find(self, reference: ObjectReference) -> Resource | None:
        if not self._can_see(reference):
            return None
        namespace = self._namespace and reference.namespace
        return self._listed(reference.api_version, reference.kind, namespace).get(reference)

    def status(self, resource: Resource, name: str | None = None) -> str:
        if not self._configuration:
            return UNKNOWN
        loaded = self._configuration.find(resource.kind, name or name_of(reference_to(resource)))
        return (loaded.trouble or ENABLED) if loaded else ABSENT

    def gaps(self, entries: Sequence[BackendEntry], middlewares: Sequence[ObjectReference]) -> Iterator[str]:
        """What the cluster alone shows to be wrong. Traefik only logs these."""
        for each in dict.fromkeys([*(entry.backend for entry in entries), *middlewares]):
            if self._can_see(each) and not self.find(each):
                yield f"{each} does not exist"
        for entry in (each for each in entries if each.backend.kind == "Service"):
            if (service := self.find(entry.backend)) and lacks_port(service, entry):
                yield f"{entry.backend} has no port {entry.port}"

    def table_of(self, kind: str, column: str, details: Callable[[Resource], Iterable[str]]) -> str:
        """A row for each TraefikService or Middleware, with its `details` in the given column."""
        users = defaultdict[ObjectReference, list[str]](list)
        for user in self.objects("IngressRoute", "TraefikService", "Middleware"):
            for used in {*(entry.backend for entry in entries_of(user)), *middlewares_of(user)}:
                users[used].append(user.label)
        rows = []
        for each in self.objects(kind):
            used_by = ", ".join(users[reference_to(each)]) or "nothing in view"
            status = "; ".join(self.gaps(list(entries_of(each)), middlewares_of(each))) or self.status(each)
            types = ",".join(types_of(each))
            rows.append((each.namespace, each.name, types, ", ".join(details(each)), used_by, status))
        return table(("NAMESPACE", "NAME", "TYPE", column, "USED BY", "STATUS"), _with_troubles_first(rows))

    def source(self, what: str) -> str:
        return f"{self._reader.name}: Traefik {what}" + (f" in {self._namespace}" if self._namespace else "")

    def _can_see(self, reference: ObjectReference) -> bool:
        return not reference.is_foreign and self._reader.may_read(reference.namespace)

    def _list(self, api_version: str, kind: str, namespace: str | None) -> dict[ObjectReference, Resource]:
        found = self._reader.list(self._reader.kind(kind, api_version), namespace)
        return {reference_to(each): each for each in as_resources(found, namespace)}


class EdgeTool(ClusterTool):
    narrow_hint = "Ask for one `namespace`."

    namespace: str | None = None
    """By default, all in scope."""

    def edge(self, workspace: Workspace, output: Output) -> Edge:
        reader, endpoint = workspace.live.reader(self.cluster), workspace.live.cluster(self.cluster).traefik
        configuration = None
        if not endpoint:
            output.say("Traefik's API is not configured, so its own status and errors are unknown.")
        else:
            try:
                configuration = read_configuration(endpoint)
            except (UnreachableError, InputError) as error:
                output.unreachable(f"{error} Its own status and errors are unknown.")
        return Edge(reader, self.namespace, configuration)


def _called(reference: ObjectReference, beside: Resource) -> str:
    return reference.name if reference.namespace == beside.namespace else f"{reference.namespace}/{reference.name}"


def _with_troubles_first(rows: Sequence[tuple[object, ...]]) -> list[tuple[object, ...]]:
    """The last cell of a row is its status."""
    return sorted(rows, key=lambda row: row[-1] in (ENABLED, UNKNOWN))


class ListRoutes(EdgeTool):
    """Each rule of Traefik's HTTP and TCP IngressRoutes: its middleware, each Service's share, and its errors."""

    name = "traefik_routes"
    narrow_hint = "Give a `namespace`, or `contains`."
    contains: str = ""
    """Part of a route's name, host or path."""

    def run(self, workspace: Workspace, output: Output) -> None:
        edge = self.edge(workspace, output)
        traffic, rows, arrows = Traffic(edge.find), [], []
        for route in edge.objects("IngressRoute", "IngressRouteTCP"):
            for (_, rule), group in zip(rules_of(route), groups_of(route), strict=True):
                match = _shown(str(dig(rule, "match")))
                if self.contains.lower() not in f"{route.name} {match}".lower():
                    continue
                middlewares, shares = middlewares_in(route, rule), list(_shares(traffic.of_group(group), route))
                status = edge.status(route, router_name(route, dig(rule, "match")))
                entry_points = ",".join(str(each) for _, each in items_at(route.body, "spec", "entryPoints"))
                rows.append(
                    (
                        *(route.namespace, route.label, match, dig(rule, "priority"), entry_points or "default"),
                        _tls(route),
                        ", ".join(_called(each, route) for each in middlewares),
                        ", ".join(f"{name} {share}" for name, share in shares),
                        "; ".join(edge.gaps(group.entries, middlewares)) or status,
                    )
                )
                arrows += [(f"{route.name} {match}", name, share) for name, share in shares]
        diagram = flowchart(arrows) if len(rows) <= MAX_RULES_DRAWN and len(arrows) > len(rows) else None
        output.evidence("object", edge.source("routes"), table(ROUTE_COLUMNS, _with_troubles_first(rows)), diagram)


def _shares(flow: TrafficShares, route: Resource) -> Iterator[tuple[str, str]]:
    yield from ((_called(each, route), percent(share)) for each, share in flow.served.items())
    yield from ((_called(each, route), f"{percent(share)} mirrored") for each, share in flow.copied.items())


def _shown(match: str) -> str:
    """A rule may let in only those who send a key."""
    return COMPARISON.sub(lambda found: found[1] + REDACTED if is_credential(found[2][1:-1]) else found[0], match)


def _tls(route: Resource) -> str | None:
    if (tls := dig(route.body, "spec", "tls")) is None:
        return None
    sources = {"passthrough": "passthrough", "secretName": "Secret/{}", "certResolver": "resolver {}"}
    return next((text.format(tls[key]) for key, text in sources.items() if dig(tls, key)), "default certificate")


class ListServices(EdgeTool):
    """TraefikServices: their weights and mirrors as written, what uses them, and their errors."""

    name = "traefik_services"

    def run(self, workspace: Workspace, output: Output) -> None:
        edge = self.edge(workspace, output)
        text = edge.table_of("TraefikService", "BACKENDS", _backends)
        output.evidence("object", edge.source("services"), text)


def _backends(service: Resource) -> Iterator[str]:
    for entry in entries_of(service):
        name = _called(entry.backend, service)
        label = f"{name}:{entry.port}" if entry.backend.kind == "Service" else f"TraefikService/{name}"
        numbers = {key: dig(entry.written, key) for key in ("weight", "percent")}
        yield label + "".join(f" {key} {value}" for key, value in numbers.items() if value is not None)


class ListMiddlewares(EdgeTool):
    """Traefik's Middlewares: their settings, what uses them, and their errors. Header values are hidden."""

    name = "traefik_middlewares"

    def run(self, workspace: Workspace, output: Output) -> None:
        edge = self.edge(workspace, output)
        text = edge.table_of("Middleware", "SETTINGS", partial(_settings, redactor=workspace.main.redactor))
        output.evidence("object", edge.source("middleware"), text)


def _settings(middleware: Resource, redactor: Redactor) -> Iterator[str]:
    for path, value in leaves(middleware.body.get("spec") or {}):
        key = ".".join(step for step in path[1:] if isinstance(step, str))
        if value != "" and not FREE_FORM.isdisjoint(path):
            yield f"{key} {REDACTED}"
        elif key == "secret":
            yield f"users from Secret/{value}"
        elif key:
            text = URL_CREDENTIALS.sub(REDACTED, str(value)) if key in ("address", "authSigninURL") else value
            yield f"{key} {shown(middleware, path, text, redactor) if text != '' else 'removed'}"
