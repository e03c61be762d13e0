"""A cluster as its reader sees it, and as its applier may change it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mergeops.core.clusters import Cluster, Identity
from mergeops.kube.api import ApiError, ClusterUnreachableError, Connection, Credentials
from mergeops.kube.discovery import Discovery, UnknownKindError, cluster_wide_path, collection_path, object_path
from mergeops.kube.kinds import Kind
from mergeops.kube.pod_exec import exit_code_of

__all__ = ["ApiError", "ClusterUnreachableError", "Object", "Reader", "Ref", "UnknownKindError", "Writer"]

Object = dict[str, Any]

FIELD_MANAGER = "mergeops"
PAGE_SIZE = 500
NOBODY = Identity(kubeconfig=Path(os.devnull))
METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"


class Ref(NamedTuple):
    """Where an object is. For a namespaced kind, no namespace means `default`."""

    api_version: str
    kind: str
    name: str
    namespace: str | None = None

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}" + (f" in {self.namespace}" if self.namespace else "")


class Reader:
    namespace_patterns: Sequence[str] = ("*",)
    """The namespaces that it may read."""

    def __init__(self, name: str, cluster: Cluster) -> None:
        self.name, self.argocd_namespace = name, cluster.argocd_namespace
        identities = (cluster.reader, *cluster.namespace_readers.values())
        self.settings, self._connections = cluster, {each: Connection(name, each) for each in identities}
        self._connection = self._connections[cluster.reader]
        self._discovery = Discovery(self._connection)

    def version(self) -> str:
        return str(self._connection.request("GET", "/version").body.get("gitVersion"))

    def uid(self) -> str:
        """Of `kube-system`, which lives as long as the cluster does."""
        return str(self._connection.request("GET", "/api/v1/namespaces/kube-system").body["metadata"]["uid"])

    def kind(self, text: str, api_version: str | None = None) -> Kind:
        """With no `api_version`, the text may be any spelling that kubectl takes."""
        return self._discovery.exactly(api_version, text) if api_version else self._discovery.called(text)

    def get(self, ref: Ref) -> Object | None:
        try:
            return self._connection_for(ref.namespace).request("GET", self._path(ref)).body
        except UnknownKindError:
            return None
        except ApiError as error:
            if error.status != 404:
                raise
            return None

    def select(
        self, api_version: str, kind: str, namespace: str | None, labels: Mapping[str, str], *, whole: bool = True
    ) -> list[Object]:
        """The objects that have all these labels; unless `whole`, only their metadata."""
        path = collection_path(self.kind(kind, api_version), namespace)
        query = {"labelSelector": ",".join(f"{key}={value}" for key, value in labels.items())}
        headers = {} if whole else {"Accept": METADATA_ONLY}
        return self._connection_for(namespace).request("GET", path, query, headers=headers).body.get("items") or []

    def paged(
        self, kind: Kind, namespace: str | None, *, labels: str = "", fields: str = "", whole: bool = True
    ) -> Iterator[Object]:
        """With no namespace, those of every namespace. A page is fetched only when the one before it is used up."""
        path = collection_path(kind, namespace) if namespace else cluster_wide_path(kind)
        query = {"limit": str(PAGE_SIZE), "labelSelector": labels, "fieldSelector": fields}
        headers = {} if whole else {"Accept": METADATA_ONLY}
        while True:
            page = self._connection_for(namespace).request("GET", path, query, headers=headers).body
            yield from (item | {"apiVersion": kind.api_version, "kind": kind.name} for item in page.get("items") or [])
            if not (position := page["metadata"].get("continue")):
                return
            query["continue"] = position

    def logs(self, namespace: str, pod: str, query: Mapping[str, str]) -> str:
        return self._connection_for(namespace).text(f"{self._path(Ref('v1', 'Pod', pod, namespace))}/log", query)

    def warning_events(self, namespace: str | None, uid: str) -> list[Object]:
        path = collection_path(self.kind("Event"), namespace)
        query = {"fieldSelector": f"involvedObject.uid={uid},type=Warning"}
        return self._connection_for(namespace).request("GET", path, query).body.get("items") or []

    def pods_to_evict(self, node: str) -> list[Object]:
        """Not those that have ended, nor DaemonSet and static pods, which would come straight back."""
        fields = f"spec.nodeName={node},status.phase!=Succeeded,status.phase!=Failed"
        return [each for each in self.paged(self.kind("Pod"), None, fields=fields) if not _is_tied_to_node(each)]

    def _path(self, ref: Ref) -> str:
        return object_path(self.kind(ref.kind, ref.api_version), ref.namespace, ref.name)

    def _connection_for(self, namespace: str | None) -> Connection:
        return self._connections[self.settings.reader_in(namespace)]


class Writer(Reader):
    """Reads and writes as the applier. Each write gives the server's warnings."""

    def __init__(self, name: str, cluster: Cluster, *, uses_kubernetes: bool = True) -> None:
        """Unless it `uses_kubernetes`, it has no Kubernetes credentials, and only opens the cluster's other systems."""
        identity = (uses_kubernetes and cluster.applier) or NOBODY
        super().__init__(name, cluster.model_copy(update={"reader": identity, "namespace_readers": {}}))

    @property
    def credentials(self) -> Credentials:
        return self._connection.credentials

    def apply(self, ref: Ref, body: Object, *, dry_run: bool) -> list[str]:
        """Server-side. It takes over fields that others manage, as a merged change is meant to."""
        return self._patch(ref, body, "application/apply-patch+yaml", {"force": "true"}, dry_run)

    def create(self, ref: Ref, body: Object, *, dry_run: bool) -> list[str]:
        """It fails with 409 if the name is taken."""
        path = collection_path(self.kind(ref.kind, ref.api_version), ref.namespace)
        return self._connection.request("POST", path, _write_options(dry_run), body).warnings

    def patch(self, ref: Ref, patch: Object, *, dry_run: bool, is_strict: bool = False) -> list[str]:
        """A merge patch. With a `metadata.resourceVersion`, it fails with 409 if the object has changed.

        Unless it `is_strict`, the server drops a misspelt field with only a warning.
        """
        query = {"fieldValidation": "Strict"} if is_strict else {}
        return self._patch(ref, patch, "application/merge-patch+json", query, dry_run)

    def patch_status(self, ref: Ref, patch: Object, *, dry_run: bool) -> list[str]:
        """A merge patch of the `status` subresource. Sent to the object itself, it would be dropped in silence."""
        path, headers = f"{self._path(ref)}/status", {"Content-Type": "application/merge-patch+json"}
        return self._connection.request("PATCH", path, _write_options(dry_run), patch, headers).warnings

    def delete(self, ref: Ref, uid: str, *, force: bool, dry_run: bool) -> list[str]:
        # When there is a body, the server ignores options in the query, `dryRun` included.
        options: Object = {"preconditions": {"uid": uid}, "propagationPolicy": "Background"}
        options |= ({"gracePeriodSeconds": 0} if force else {}) | ({"dryRun": ["All"]} if dry_run else {})
        return self._connection.request("DELETE", self._path(ref), body=options).warnings

    def evict(self, pod: Ref, uid: str, *, dry_run: bool) -> None:
        """Raises DisruptionBudgetError if it must wait. A pod that is gone, or has been replaced, is left alone."""
        options: Object = {"preconditions": {"uid": uid}} | ({"dryRun": ["All"]} if dry_run else {})
        body = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod.name}, "deleteOptions": options}
        try:
            self._connection.request("POST", f"{self._path(pod)}/eviction", _write_options(dry_run), body)
        except ApiError as error:
            if error.status not in (404, 409):
                raise

    def exec(self, pod: Ref, container: str, command: Sequence[str], seconds: int) -> int:
        """Gives the exit code, and never the output."""
        return exit_code_of(self.credentials, self._path(pod), container, command, seconds)

    def may_exec(self, pod: Ref) -> bool:
        """Over a WebSocket the verb is `get`. Newer servers ask for `create` as well."""
        path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
        place = {"resource": "pods", "subresource": "exec", "namespace": pod.namespace, "name": pod.name}
        reviews = ({"spec": {"resourceAttributes": place | {"verb": verb}}} for verb in ("get", "create"))
        return all(self._connection.request("POST", path, body=each).body["status"]["allowed"] for each in reviews)

    def _patch(self, ref: Ref, body: Object, content_type: str, query: dict[str, str], dry_run: bool) -> list[str]:
        query = query | _write_options(dry_run)
        return self._connection.request("PATCH", self._path(ref), query, body, {"Content-Type": content_type}).warnings


def _write_options(dry_run: bool) -> dict[str, str]:
    return {"fieldManager": FIELD_MANAGER} | ({"dryRun": "All"} if dry_run else {})


def _is_tied_to_node(pod: Object) -> bool:
    metadata = pod["metadata"]
    controllers = (each["kind"] for each in metadata.get("ownerReferences", ()) if each.get("controller"))
    return "DaemonSet" in controllers or "kubernetes.io/config.mirror" in metadata.get("annotations", ())
