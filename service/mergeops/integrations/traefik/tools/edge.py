"""Traefik's objects in scope, with what Traefik says of each. Nothing else is taken from its API."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.output import Output
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError, UnreachableError
from mergeops.core.resources import Resource
from mergeops.integrations.traefik.client import ABSENT, Configuration, read_configuration
from mergeops.integrations.traefik.names import name_of
from mergeops.integrations.traefik.objects import (
    API_VERSION,
    Entry,
    Reference,
    entries_of,
    lacks_port,
    middlewares_of,
    reference_to,
)
from mergeops.kube.cluster import Reader

ENABLED = "enabled"
UNKNOWN = "unknown"


class Edge:
    def __init__(self, reader: Reader, namespace: str | None, configuration: Configuration | None) -> None:
        self._reader, self._namespace, self._configuration = reader, namespace, configuration
        self._listed = cache(self._list)

    def objects(self, *kinds: str) -> list[Resource]:
        return [each for kind in kinds for each in self._listed(API_VERSION, kind, self._namespace).values()]

    def find(self, reference: Reference) -> Resource | None:
        if not self._can_see(reference):
            return None
        namespace = self._namespace and reference.namespace
        return self._listed(reference.api_version, reference.kind, namespace).get(reference)

    def status(self, resource: Resource, name: str | None = None) -> str:
        if not self._configuration:
            return UNKNOWN
        loaded = self._configuration.find(resource.kind, name or name_of(reference_to(resource)))
        return (loaded.trouble or ENABLED) if loaded else ABSENT

    def gaps(self, entries: Sequence[Entry], middlewares: Sequence[Reference]) -> Iterator[str]:
        """What the cluster alone shows to be wrong. Traefik only logs these."""
        for each in dict.fromkeys([*(entry.backend for entry in entries), *middlewares]):
            if self._can_see(each) and not self.find(each):
                yield f"{each} does not exist"
        for entry in (each for each in entries if each.backend.kind == "Service"):
            if (service := self.find(entry.backend)) and lacks_port(service, entry):
                yield f"{entry.backend} has no port {entry.port}"

    def source(self, what: str) -> str:
        return f"{self._reader.name}: Traefik {what}" + (f" in {self._namespace}" if self._namespace else "")

    def _can_see(self, reference: Reference) -> bool:
        return not reference.is_foreign and self._reader.may_read(reference.namespace)

    def _list(self, api_version: str, kind: str, namespace: str | None) -> dict[Reference, Resource]:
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


def users_of(edge: Edge) -> defaultdict[Reference, str]:
    users: dict[Reference, list[str]] = {}
    for user in edge.objects("IngressRoute", "TraefikService", "Middleware"):
        for each in {*(entry.backend for entry in entries_of(user)), *middlewares_of(user)}:
            users.setdefault(each, []).append(user.label)
    return defaultdict(lambda: "nothing in view", {each: ", ".join(labels) for each, labels in users.items()})


def called(reference: Reference, beside: Resource) -> str:
    return reference.name if reference.namespace == beside.namespace else f"{reference.namespace}/{reference.name}"


def with_troubles_first(rows: Sequence[tuple[object, ...]]) -> list[tuple[object, ...]]:
    """The last cell of a row is its status."""
    return sorted(rows, key=lambda row: row[-1] in (ENABLED, UNKNOWN))
