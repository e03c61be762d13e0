"""Changes a cluster. Only `apply/clusters.py` builds a `Writer`, in a job that calls no model."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from mergeops.core.clusters import Cluster, Identity
from mergeops.kube.access_reviews import Right, may
from mergeops.kube.api import ApiError, Credentials
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.discovery import collection_path
from mergeops.kube.objects import Object
from mergeops.kube.pod_exec import exit_code_of
from mergeops.kube.ports import PortAnswer

FIELD_MANAGER = "mergeops"
NO_IDENTITY = Identity(kubeconfig=Path(os.devnull))
API_SERVERS_OWN = re.compile(rb'"kind":\s*"Status"|^error trying to reach service')


class Writer(Reader):
    """Reads and writes as the applier. Each write returns the server's warnings."""

    # An action must never write back, or compare with, a masked copy.
    _shows_secrets = True

    def __init__(self, name: str, cluster: Cluster, *, uses_kubernetes: bool = True) -> None:
        """Unless it `uses_kubernetes`, it has no Kubernetes credentials, and only opens the cluster's other systems."""
        identity = (uses_kubernetes and cluster.applier) or NO_IDENTITY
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
        rights = (Right(verb, "pods/exec") for verb in ("get", "create"))
        return all(may(self._connection, each, pod.namespace, pod.name) for each in rights)

    def ask_port(self, namespace: str, pod: str, port: int) -> PortAnswer:
        """Sends `GET /` through the API server's proxy. No reader may use that, as it reaches every path of a pod."""
        if not (answer := self._connection.peek(f"{self._path(Ref('v1', 'Pod', pod, namespace))}:{port}/proxy/")):
            return None
        status, start = answer
        if not API_SERVERS_OWN.search(start):
            return status
        return "refused" if f":{port}: connect: connection refused".encode() in start else None

    def _patch(self, ref: Ref, body: Object, content_type: str, query: dict[str, str], dry_run: bool) -> list[str]:
        query = query | _write_options(dry_run)
        return self._connection.request("PATCH", self._path(ref), query, body, {"Content-Type": content_type}).warnings


def _write_options(dry_run: bool) -> dict[str, str]:
    return {"fieldManager": FIELD_MANAGER} | ({"dryRun": "All"} if dry_run else {})
