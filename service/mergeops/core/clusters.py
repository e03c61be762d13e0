"""The clusters that the server may reach, and what each repository may do in them."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, field_validator

from mergeops.core.errors import UnreachableError
from mergeops.core.lists import Listed

LABEL_NAME = r"^[A-Za-z_][A-Za-z0-9_]*$"
ATTRIBUTE_NAME = r"^[A-Za-z_][A-Za-z0-9_.]*$"
STORES = ("prometheus", "alertmanager", "loki", "tempo")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Identity(Section):
    kubeconfig: Path | None = None
    """By default `$KUBECONFIG`, `~/.kube/config`, or the pod's own service account."""
    context: str | None = None


class Endpoint(Section):
    """A system's HTTP API."""

    url: str
    token_file: Path | None = None
    """Holds a bearer token."""
    tenant: str | None = None
    """Sent as `X-Scope-OrgID`."""
    labels: dict[Annotated[str, Field(pattern=ATTRIBUTE_NAME)], str] = {}
    """What marks this cluster's data in a store that others share. In Tempo, these are resource attributes."""
    _mixed_with: str | None = PrivateAttr(None)

    def require_usable(self, system: str) -> None:
        if self._mixed_with:
            raise UnreachableError(
                f"{system} was not asked, because it also holds the data of the cluster {self._mixed_with}. "
                "Give each of them `labels` that tell their data apart."
            )

    def is_foreign(self, labels: Mapping[str, str]) -> bool:
        """Whether these labels name another cluster. A query may have summed the label away."""
        return any(labels.get(name, value) != value for name, value in self.labels.items())

    def overlaps(self, other: "Endpoint") -> bool:
        is_same_store = (self.url.rstrip("/"), self.tenant) == (other.url.rstrip("/"), other.tenant)
        return is_same_store and not self.is_foreign(other.labels)


class LokiEndpoint(Endpoint):
    namespace_label: str = Field("namespace", pattern=LABEL_NAME)
    """The stream label that holds the namespace. For logs that arrive by OTLP, it is `k8s_namespace_name`."""
    service_label: str = Field("service_name", pattern=LABEL_NAME)
    """The stream label that holds a workload's name."""


class TempoEndpoint(Endpoint):
    namespace_attribute: str = Field("k8s.namespace.name", pattern=ATTRIBUTE_NAME)
    """The resource attribute that holds the namespace."""


class Cluster(Section):
    reader: Identity
    namespace_readers: dict[str, Identity] = {}
    applier: Identity | None = None
    """Without one, mergeops only verifies."""
    uid: str | None = None
    """Of the `kube-system` namespace. If set, nothing is written to a cluster that has another."""
    argocd: str | None = None
    """The cluster whose Argo CD deploys to this one; by default, itself."""
    argocd_namespace: str = "argocd"
    prometheus: Endpoint | None = None
    alertmanager: Endpoint | None = None
    alertmanager_applier: Endpoint | None = None
    """For silences and test alerts. By default they go to `alertmanager`, if the cluster has an applier."""
    loki: LokiEndpoint | None = None
    tempo: TempoEndpoint | None = None
    traefik: Endpoint | None = None

    @field_validator("alertmanager_applier", "traefik")
    @classmethod
    def _without_labels(cls, endpoint: Endpoint | None) -> Endpoint | None:
        if endpoint and endpoint.labels:
            raise ValueError(f"only {', '.join(STORES)} take `labels`")
        return endpoint

    @property
    def alertmanager_for_writing(self) -> Endpoint | None:
        return self.alertmanager and (self.alertmanager_applier or (self.alertmanager if self.applier else None))

    def without_appliers(self) -> "Cluster":
        return self.model_copy(update={"applier": None, "alertmanager_applier": None})

    def reader_in(self, namespace: str | None) -> Identity:
        matching = (each for pattern, each in self.namespace_readers.items() if fnmatchcase(namespace or "", pattern))
        return (self.namespace_readers.get(namespace) or next(matching, self.reader)) if namespace else self.reader


def with_mixed_stores_closed(clusters: dict[str, Cluster]) -> dict[str, Cluster]:
    """Two clusters may have the same namespaces, so a store that cannot tell them apart is read for neither."""
    stores = [(name, key, each) for name, one in clusters.items() for key, each in one if each and key in STORES]
    for name, key, store in stores:
        mixed = (other for other, its_key, its in stores if other != name and its_key == key and store.overlaps(its))
        store._mixed_with = next(mixed, None)
    return clusters


class Binding(Section):
    """Names may hold `*`."""

    clusters: Listed[str]
    namespaces: Listed[str] = []
    cluster_kinds: Listed[str] = []
    argocd_projects: Listed[str] = []
    read_only_namespaces: Listed[str] = []
    read_only_cluster_kinds: Listed[str] = []
    """Questions and investigations may read these as well, but no plan may change them."""
    live_data_in_public: bool = False
    """Whether what was read from a cluster may be posted in a public repository."""
    dry_run_pull_requests: bool = False
    """Whether the applier tries the objects that a writer's PR changes in a server-side dry run."""

    @property
    def readable_namespaces(self) -> tuple[str, ...]:
        return (*self.namespaces, *self.read_only_namespaces)


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in patterns)


def covers(patterns: Iterable[str], wanted: str) -> bool:
    """Whether they match every name that `wanted`, which may itself hold `*`, stands for."""
    return matches(wanted, (each for each in patterns if "*" not in wanted or not set(each) & set("?[")))
