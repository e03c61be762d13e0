"""Flux's objects in a cluster. Flux has no API of its own: all that it knows is in their `status`.

A Kustomization or a HelmRelease deploys what a source has fetched. Each is reconciled on its interval, and also
whenever the value of its `requestedAt` annotation changes. The controller then copies that value to its status.
"""

import re
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from mergeops.apps.display import USER_INFO, guarding
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.core.text import REDACTED
from mergeops.integrations.kubernetes.objects import annotation
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.kinds import Kind
from mergeops.kube.objects import Object, condition, each_at
from mergeops.secrets.redactor import Redactor

FluxKind = Literal[
    "Kustomization",
    "HelmRelease",
    "GitRepository",
    "OCIRepository",
    "HelmRepository",
    "HelmChart",
    "Bucket",
    "ExternalArtifact",
]

FLUX_NAMESPACE = "flux-system"
SOURCE_API_VERSION = "source.toolkit.fluxcd.io/v1"
DEPLOYING_API_VERSIONS = {
    "Kustomization": "kustomize.toolkit.fluxcd.io/v1",
    "HelmRelease": "helm.toolkit.fluxcd.io/v2",
}
REQUESTED_AT = "reconcile.fluxcd.io/requestedAt"
OWNER_NAME_LABEL = "kustomize.toolkit.fluxcd.io/name"
OWNER_NAMESPACE_LABEL = "kustomize.toolkit.fluxcd.io/namespace"
# As a label or an annotation, each of these keeps a Kustomization from pruning an object.
KEEPING_MARKS = {
    "kustomize.toolkit.fluxcd.io/prune": "disabled",
    "kustomize.toolkit.fluxcd.io/reconcile": "disabled",
    "kustomize.toolkit.fluxcd.io/ssa": "ignore",
}
LONG_DIGEST = re.compile(r"\b([0-9a-f]{12})[0-9a-f]{28,}\b")


class Address(NamedTuple):
    """Where a Flux object is. Unlike a `Ref`, it leaves the API version to the cluster."""

    kind: str
    name: str
    namespace: str

    def __str__(self) -> str:
        return f"{self.kind}/{self.name} in {self.namespace}"


@dataclass(frozen=True)
class FluxObject:
    """A Kustomization, a HelmRelease or a source, as the cluster has it or as git declares it."""

    body: Object

    @property
    def kind(self) -> str:
        return str(self.body["kind"])

    @property
    def address(self) -> Address:
        metadata = self.body["metadata"]
        return Address(self.kind, metadata["name"], metadata.get("namespace") or FLUX_NAMESPACE)

    @property
    def ref(self) -> Ref:
        return Ref(self.body["apiVersion"], *self.address)

    def __str__(self) -> str:
        return str(self.address)

    def spec(self, *path: str) -> Any:
        return dig(self.body, "spec", *path)

    def status(self, *path: str) -> Any:
        return dig(self.body, "status", *path)

    @property
    def deploys(self) -> bool:
        return self.kind in DEPLOYING_API_VERSIONS

    @property
    def is_suspended(self) -> bool:
        return self.spec("suspend") is True

    @property
    def is_deleting(self) -> bool:
        return bool(dig(self.body, "metadata", "deletionTimestamp"))

    @property
    def is_remote(self) -> bool:
        """Whether it deploys to another cluster than the one that it is in."""
        return bool(self.spec("kubeConfig"))

    @property
    def is_static(self) -> bool:
        """An OCI HelmRepository is only an address. No controller reconciles it, so it has no status."""
        return self.kind == "HelmRepository" and self.spec("type") == "oci"

    @property
    def takes_requests(self) -> bool:
        """Whether it can be reconciled on request, and suspended. An ExternalArtifact is another program's output."""
        return not self.is_static and self.kind != "ExternalArtifact"

    @property
    def prunes(self) -> bool:
        """Whether it deletes an object that has left its source. A Helm upgrade always does."""
        return self.kind == "HelmRelease" or self.spec("prune") is True

    @property
    def ready(self) -> Object:
        return condition(self.body, "Ready")

    @property
    def has_ready_spec(self) -> bool:
        """Whether Ready is true of the spec as it is now. This is what Flux asks of a dependency."""
        generation = dig(self.body, "metadata", "generation")
        # An ExternalArtifact has an observed generation only in its conditions.
        observed = self.status("observedGeneration") or self.ready.get("observedGeneration")
        return self.ready.get("status") == "True" and observed == generation

    @property
    def readiness(self) -> Literal["Ready", "Stalled", "Not ready", "Progressing", "Static"]:
        """Suspending leaves the conditions as they were, so for a suspended object this is its last known state."""
        if self.is_static:
            return "Static"
        if condition(self.body, "Stalled").get("status") == "True":
            return "Stalled"
        if self.ready.get("status") == "False":
            return "Not ready"
        is_reconciling = condition(self.body, "Reconciling").get("status") == "True"
        return "Ready" if self.has_ready_spec and not is_reconciling else "Progressing"

    @property
    def explanation(self) -> str:
        """The reason and the message of its Ready condition, without its secrets."""
        if not self.ready:
            return "Flux has not reported on it."
        return self.without_secrets(f"{self.ready.get('reason')}: {self.ready.get('message')}")

    @property
    def has_open_request(self) -> bool:
        requested = annotation(self.body, REQUESTED_AT)
        return bool(requested) and requested != self.status("lastHandledReconcileAt")

    @property
    def history(self) -> list[Object]:
        """A HelmRelease's Helm releases, newest first."""
        releases = each_at(self.body, "status", "history")
        return sorted(releases, key=lambda each: each.get("version", 0), reverse=True)

    @property
    def revision(self) -> str:
        """What a source has fetched, the last revision that was applied in full, or the deployed chart's version."""
        if not self.deploys:
            return str(self.status("artifact", "revision") or "")
        deployed = (each["chartVersion"] for each in self.history if each.get("status") == "deployed")
        return str(next(deployed, None) or self.status("lastAppliedRevision") or "")

    @property
    def source(self) -> Address | None:
        """What it reads from. For a HelmRelease with a chart template, that is the HelmChart which Flux makes."""
        own = self.address
        if repository := self.spec("chart", "spec", "sourceRef"):
            return Address("HelmChart", f"{own.namespace}-{own.name}", repository.get("namespace") or own.namespace)
        named = self.spec("chartRef") or self.spec("sourceRef")
        # An ExternalArtifact's `sourceRef` names its producer, which may be of any kind.
        if not named or self.kind == "ExternalArtifact":
            return None
        return Address(named["kind"], named["name"], named.get("namespace") or own.namespace)

    @property
    def inventory(self) -> list[Ref] | None:
        """The objects that it last applied. None if it has recorded none, as a HelmRelease before Flux 2.8."""
        if self.status("inventory") is None:
            return None
        return [_inventory_ref(each) for each in each_at(self.body, "status", "inventory", "entries")]

    def without_secrets(self, text: str) -> str:
        """A controller's message may quote the object's values, its variables, or a URL with a token in it."""
        return USER_INFO.sub(REDACTED, guarding(Redactor(), self.body).text(text))


def has_keeping_mark(body: Object) -> bool:
    return any(
        str(dig(body, "metadata", place, key)).lower() == value
        for place in ("labels", "annotations")
        for key, value in KEEPING_MARKS.items()
    )


def served_kind(reader: Reader, kind: str) -> Kind | None:
    """The kind at a version that the cluster serves, or None if it is not installed."""
    stable = DEPLOYING_API_VERSIONS.get(kind, SOURCE_API_VERSION)
    try:
        return reader.kind(kind, stable)
    except UnknownKindError:
        # This asks about every API group, so it comes second.
        try:
            return reader.kind(f"{kind}.{stable.partition('/')[0]}")
        except UnknownKindError:
            return None


def read(reader: Reader, address: Address) -> FluxObject | None:
    reader.require(address.namespace)
    kind = served_kind(reader, address.kind)
    body = reader.get(Ref(kind.api_version, *address)) if kind else None
    return FluxObject(body) if body else None


def existing(reader: Reader, address: Address) -> FluxObject:
    if found := read(reader, address):
        return found
    if not served_kind(reader, address.kind):
        raise InputError(f"The cluster {reader.name} has no kind {address.kind}. Is Flux installed there?")
    raise InputError(f"There is no {address}.")


def deploying_address(ref: Ref) -> Address | None:
    """The address of an object that is itself a Flux Kustomization or a HelmRelease."""
    group = DEPLOYING_API_VERSIONS.get(ref.kind, "").partition("/")[0]
    if group and ref.api_version.startswith(f"{group}/"):
        return Address(ref.kind, ref.name, ref.namespace or FLUX_NAMESPACE)
    return None


def owner_of(body: Object) -> Address | None:
    """The Kustomization that last applied an object."""
    name = dig(body, "metadata", "labels", OWNER_NAME_LABEL)
    namespace = dig(body, "metadata", "labels", OWNER_NAMESPACE_LABEL)
    return Address("Kustomization", name, namespace) if name and namespace else None


def short(revision: object) -> str:
    """Cuts the hash in a revision such as `main@sha1:…` to 12 digits."""
    return LONG_DIGEST.sub(r"\1", str(revision or ""))


def _inventory_ref(entry: Object) -> Ref:
    """An id is `NAMESPACE_NAME_GROUP_KIND`. A colon in the name of a role is written as two underscores."""
    namespace, _, rest = entry["id"].partition("_")
    name, group, kind = rest.rsplit("_", 2)
    api_version = f"{group}/{entry['v']}" if group else entry["v"]
    return Ref(api_version, kind, name.replace("__", ":"), namespace or None)
