"""Reads a cluster, as far as a repository's binding allows.

Every read passes through a `Reader`. One that holds a binding raises `OutOfScopeError` for a namespace, a cluster-wide
kind or an Argo CD project outside it. Without a binding, the identity's own rights are the only limit.

A reader masks the values of Secrets. Code that needs them, such as Helm's history, asks for `unmasked()`.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from mergeops.core.clusters import Binding, Cluster, matches
from mergeops.core.errors import InputError
from mergeops.core.text import REDACTED
from mergeops.kube.api import ApiError, CircuitBreaker, Connection
from mergeops.kube.discovery import Discovery, UnknownKindError, cluster_wide_path, collection_path, object_path
from mergeops.kube.kinds import Kind
from mergeops.kube.objects import Object, controller_of

PAGE_SIZE = 500
METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
# A field selector for the pods that still hold a place on a node.
UNFINISHED = "status.phase!=Succeeded,status.phase!=Failed"
MAX_LOG_BYTES = 256_000
# The kubelet answers with this, and status 200, once it has removed a container.
LOG_IS_GONE = "unable to retrieve container logs for "
ARGO_CD_KINDS = frozenset({"Application", "AppProject"})
# Usage may be read by whoever may read the object that it is about.
METRICS_KINDS = {"NodeMetrics": "Node"}


class OutOfScopeError(InputError):
    pass


class Ref(NamedTuple):
    """Where an object is. For a namespaced kind, no namespace means `default`."""

    api_version: str
    kind: str
    name: str
    namespace: str | None = None

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}" + (f" in {self.namespace}" if self.namespace else "")


class Reader:
    _shows_secrets = False
    _only_namespace: str | None = None

    def __init__(
        self, name: str, cluster: Cluster, binding: Binding | None = None, breaker: CircuitBreaker | None = None
    ) -> None:
        self.name, self.argocd_namespace = name, cluster.argocd_namespace
        self.settings, self._binding = cluster, binding
        identities = (cluster.reader, *cluster.namespace_readers.values())
        self._connections = {each: Connection(name, each, breaker) for each in identities}
        self._connection = self._connections[cluster.reader]
        self._discovery = Discovery(self._connection)

    def bound_to(self, binding: Binding | None) -> "Reader":
        """A copy that keeps to the binding and masks Secrets. A binding, once held, is never dropped or replaced."""
        if binding and self._binding and binding != self._binding:
            raise ValueError("This reader already holds another binding.")
        return self._copy(_binding=self._binding or binding, _shows_secrets=False)

    def within(self, namespace: str) -> "Reader":
        """A copy that reads that namespace's objects, and nothing else."""
        self.require(namespace)
        return self._copy(_only_namespace=namespace)

    def unmasked(self) -> "Reader":
        """A copy that returns Secrets whole, within the same scope. Show them only through `apps.display`."""
        return self._copy(_shows_secrets=True)

    @property
    def namespace_patterns(self) -> tuple[str, ...]:
        """The namespaces that it may read. They may hold `*`."""
        if self._only_namespace:
            return (self._only_namespace,)
        return self._binding.readable_namespaces if self._binding else ("*",)

    @property
    def sees_all_namespaces(self) -> bool:
        return not self._only_namespace and "*" in self.namespace_patterns

    def may_read(self, namespace: str) -> bool:
        only = self._only_namespace
        return namespace == only if only else matches(namespace, self.namespace_patterns)

    def require(self, namespace: str) -> None:
        """Raises OutOfScopeError unless the namespace may be read."""
        if not self.may_read(namespace):
            raise self._outside(f"The namespace {namespace}")

    def namespaces(self) -> tuple[str, ...]:
        """The namespaces in scope. The cluster is asked only if the binding has a wildcard."""
        patterns = self.namespace_patterns
        if not any(set(each) & set("*?[") for each in patterns):
            return tuple(sorted({each.lower() for each in patterns}))
        return tuple(each["metadata"]["name"] for each in self.list("Namespace", whole=False))

    def confinement(self) -> tuple[str, ...] | None:
        """The namespaces to which a query of metrics, logs or traces must be kept. None if it need not be."""
        return None if self.sees_all_namespaces else self.namespaces()

    def version(self) -> str:
        return str(self._connection.request("GET", "/version").body.get("gitVersion"))

    def uid(self) -> str:
        """The uid of `kube-system`, which lives as long as the cluster does."""
        return str(self._connection.request("GET", "/api/v1/namespaces/kube-system").body["metadata"]["uid"])

    def kind(self, text: str, api_version: str | None = None) -> Kind:
        """With no `api_version`, the text may be any spelling that kubectl takes."""
        return self._discovery.exactly(api_version, text) if api_version else self._discovery.called(text)

    def get(self, ref: Ref) -> Object | None:
        """None if the object does not exist, or the cluster does not know its kind."""
        try:
            return self.get_named(self.kind(ref.kind, ref.api_version), ref.name, ref.namespace or "default")
        except UnknownKindError:
            return None

    def get_named(self, kind: Kind | str, name: str, namespace: str | None = None) -> Object | None:
        """Like `get`, for a kind as a person names it. An unknown kind and a missing namespace are errors."""
        kind = self.kind(kind) if isinstance(kind, str) else kind
        if kind.namespaced and not namespace:
            raise InputError(f"A {kind.name} is in a namespace. Name it.")
        namespace = namespace if kind.namespaced else None
        self._require_collection(kind, namespace)
        if _is_namespace(kind):
            self.require(name)
        found = self._fetch(kind, name, namespace)
        if found and not self._is_visible(kind, found):
            raise OutOfScopeError(f"{kind.name}/{name} belongs to an Argo CD project outside this repository's scope.")
        return found and self._masked(kind, found)

    def select(
        self, api_version: str, kind: str, namespace: str | None, labels: Mapping[str, str], *, whole: bool = True
    ) -> list[Object]:
        """The objects of one namespace that have all these labels."""
        selector = ",".join(f"{key}={value}" for key, value in labels.items())
        return list(self.list(self.kind(kind, api_version), namespace or "default", labels=selector, whole=whole))

    def warning_events(self, namespace: str | None, uid: str) -> list[Object]:
        return list(self.list("Event", namespace or "default", fields=f"involvedObject.uid={uid},type=Warning"))

    def pods_to_evict(self, node: str) -> list[Object]:
        """A node's pods, but not those that have ended, nor DaemonSet and static pods, which would come back."""
        self._require_collection(self.kind("Node"), None)
        running = self._fetch_pages(self.kind("Pod"), None, "", f"spec.nodeName={node},{UNFINISHED}", True)
        pods = [each for each in running if not _is_tied_to_node(each)]
        # Leaving out the pods of others would hide what a drain does, and naming them would show too much.
        if not all(self.may_read(each["metadata"]["namespace"]) for each in pods):
            raise OutOfScopeError(f"The node {node} runs pods in namespaces outside this repository's scope.")
        return pods

    def list(
        self, kind: Kind | str, namespace: str | None = None, *, labels: str = "", fields: str = "", whole: bool = True
    ) -> Iterator[Object]:
        """Lists page by page; with no namespace, from every one in scope. Unless `whole`, it reads only metadata."""
        kind = self.kind(kind) if isinstance(kind, str) else kind
        places: Sequence[str | None]
        if not kind.namespaced:
            places = [None]
        elif namespace or _is_argo_cd(kind):
            places = [namespace or self.argocd_namespace]
        else:
            places = [None] if self.sees_all_namespaces else self.namespaces()
        for place in places:
            self._require_collection(kind, place)
        # An Application's project, which decides whether it may be seen, is not in its metadata.
        whole = whole or _is_argo_cd(kind)
        found = (each for place in places for each in self._fetch_pages(kind, place, labels, fields, whole))
        return (self._masked(kind, each) for each in found if self._is_visible(kind, each))

    def logs(
        self,
        namespace: str,
        pod: str,
        container: str | None = None,
        *,
        previous: bool = False,
        lines: int = 200,
        since_seconds: int | None = None,
    ) -> str:
        """The last lines, up to a size limit."""
        self.require(namespace)
        query = {"container": container, "previous": previous and "true", "sinceSeconds": since_seconds}
        query |= {"tailLines": lines, "limitBytes": MAX_LOG_BYTES}
        path = f"{self._path(Ref('v1', 'Pod', pod, namespace))}/log"
        return self._connection_for(namespace).text(path, {key: str(value) for key, value in query.items() if value})

    def _copy(self, **changes: object) -> "Reader":
        """It shares this reader's connections, and the kinds that were discovered."""
        other = copy(self)
        vars(other).update(changes)
        return other

    def _fetch(self, kind: Kind, name: str, namespace: str | None) -> Object | None:
        try:
            return self._connection_for(namespace).request("GET", object_path(kind, namespace, name)).body
        except ApiError as error:
            if error.status != 404:
                raise
            return None

    def _fetch_pages(
        self, kind: Kind, namespace: str | None, labels: str, fields: str, whole: bool
    ) -> Iterator[Object]:
        path = collection_path(kind, namespace) if namespace else cluster_wide_path(kind)
        query = {"limit": str(PAGE_SIZE), "labelSelector": labels, "fieldSelector": fields}
        headers = {} if whole else {"Accept": METADATA_ONLY}
        while True:
            page = self._connection_for(namespace).request("GET", path, query, headers=headers).body
            yield from (item | {"apiVersion": kind.api_version, "kind": kind.name} for item in page.get("items") or [])
            if not (position := page["metadata"].get("continue")):
                return
            query["continue"] = position

    def _path(self, ref: Ref) -> str:
        return object_path(self.kind(ref.kind, ref.api_version), ref.namespace, ref.name)

    def _connection_for(self, namespace: str | None) -> Connection:
        return self._connections[self.settings.reader_in(namespace)]

    def _require_collection(self, kind: Kind, namespace: str | None) -> None:
        if kind.namespaced:
            # These are bound by their project, wherever Argo CD keeps them.
            is_by_project = _is_argo_cd(kind) and namespace == self.argocd_namespace and not self._only_namespace
            if namespace and not is_by_project:
                self.require(namespace)
        elif self._only_namespace or not (_is_namespace(kind) or self._may_read_cluster_kind(kind)):
            raise self._outside(f"The cluster-wide kind {kind.name}")

    def _may_read_cluster_kind(self, kind: Kind) -> bool:
        binding, name = self._binding, METRICS_KINDS.get(kind.name, kind.name)
        return not binding or matches(name, [*binding.cluster_kinds, *binding.read_only_cluster_kinds])

    def _is_visible(self, kind: Kind, found: Object) -> bool:
        name = found["metadata"]["name"]
        if _is_argo_cd(kind) and self._binding:
            project = name if kind.name == "AppProject" else found.get("spec", {}).get("project", "")
            return matches(project, self._binding.argocd_projects)
        return not _is_namespace(kind) or self.may_read(name)

    def _outside(self, what: str) -> OutOfScopeError:
        if self._only_namespace:
            return OutOfScopeError(f"{what} is outside {self._only_namespace}, which is all that this reader may see.")
        return OutOfScopeError(f"{what} is outside this repository's scope.")

    def _masked(self, kind: Kind, found: Object) -> Object:
        if self._shows_secrets or (kind.api_version, kind.name) != ("v1", "Secret"):
            return found
        # kubectl and other tools copy a Secret's data into its annotations.
        annotations = dict.fromkeys(found["metadata"].get("annotations", ()), REDACTED)
        data = dict.fromkeys(found.get("data") or (), REDACTED)
        return found | {"metadata": found["metadata"] | {"annotations": annotations}, "data": data}


def _is_namespace(kind: Kind) -> bool:
    return (kind.api_version, kind.name) == ("v1", "Namespace")


def _is_argo_cd(kind: Kind) -> bool:
    return kind.group == "argoproj.io" and kind.name in ARGO_CD_KINDS


def _is_tied_to_node(pod: Object) -> bool:
    is_static = "kubernetes.io/config.mirror" in pod["metadata"].get("annotations", ())
    return is_static or controller_of(pod).get("kind") == "DaemonSet"
