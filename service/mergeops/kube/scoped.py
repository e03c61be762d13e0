"""A cluster as one repository may see it. Every read for a question or an investigation passes through here."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

from mergeops.core.clusters import Binding, Cluster, matches
from mergeops.core.errors import InputError
from mergeops.kube.cluster import Object, Reader, Ref
from mergeops.kube.kinds import Kind
from mergeops.secrets.marker import REDACTED

MAX_LOG_BYTES = 256_000
# The kubelet answers with this, and status 200, once it has removed a container.
LOG_IS_GONE = "unable to retrieve container logs for "
ARGO_CD_KINDS = frozenset({"Application", "AppProject"})
# Usage may be read by whoever may read the object that it is about.
METRICS_KINDS = {"NodeMetrics": "Node"}


class OutOfScopeError(InputError):
    pass


@dataclass(frozen=True)
class ScopedReader:
    """It never gives out a Secret's values. With no binding, the identity's own rights are the only other bound."""

    _reader: Reader
    _binding: Binding | None = None
    _only: str | None = None

    @property
    def name(self) -> str:
        return self._reader.name

    @property
    def argocd_namespace(self) -> str:
        return self._reader.argocd_namespace

    @property
    def sees_all_namespaces(self) -> bool:
        return not self._only and "*" in self.namespace_patterns

    def within(self, namespace: str) -> Self:
        """A reader of that namespace's objects, and of nothing else."""
        self.require(namespace)
        return replace(self, _only=namespace)

    def may_read(self, namespace: str) -> bool:
        return namespace == self._only if self._only else matches(namespace, self.namespace_patterns)

    def require(self, namespace: str) -> None:
        """Refuses one that is out of scope."""
        if not self.may_read(namespace):
            raise self._outside(f"The namespace {namespace}")

    def version(self) -> str:
        return self._reader.version()

    def kind(self, text: str, api_version: str | None = None) -> Kind:
        """With no `api_version`, the text may be any spelling that kubectl takes."""
        return self._reader.kind(text, api_version)

    def get(self, kind: Kind | str, name: str, namespace: str | None = None) -> Object | None:
        kind = self._resolved(kind)
        if kind.namespaced and not namespace:
            raise InputError(f"A {kind.name} is in a namespace. Name it.")
        namespace = namespace if kind.namespaced else None
        self._require_collection(kind, namespace)
        if _is_namespace(kind):
            self.require(name)
        found = self._reader.get(Ref(kind.api_version, kind.name, name, namespace))
        if found and not self._is_visible(kind, found):
            raise OutOfScopeError(f"{kind.name}/{name} belongs to an Argo CD project outside this repository's scope.")
        return found and _masked(kind, found)

    def list(
        self, kind: Kind | str, namespace: str | None = None, *, labels: str = "", fields: str = "", whole: bool = True
    ) -> Iterator[Object]:
        """Page by page. With no namespace, from every one in scope. Unless `whole`, only their metadata."""
        kind = self._resolved(kind)
        places: list[str | None]
        if not kind.namespaced:
            places = [None]
        elif namespace or _is_argo_cd(kind):
            places = [namespace or self.argocd_namespace]
        else:
            places = [None] if self.sees_all_namespaces else [*self.namespaces()]
        for place in places:
            self._require_collection(kind, place)
        whole = whole or _is_argo_cd(kind)
        pages = (self._reader.paged(kind, place, labels=labels, fields=fields, whole=whole) for place in places)
        return (_masked(kind, each) for each in chain.from_iterable(pages) if self._is_visible(kind, each))

    def namespaces(self) -> tuple[str, ...]:
        """Those in scope. The cluster is asked only if the binding has a wildcard."""
        patterns = self.namespace_patterns
        if not any(set(each) & set("*?[") for each in patterns):
            return tuple(sorted({each.lower() for each in patterns}))
        return tuple(each["metadata"]["name"] for each in self.list("Namespace", whole=False))

    def confinement(self) -> tuple[str, ...] | None:
        """The namespaces to which a query of metrics, logs or traces must be kept. None if it need not be."""
        return None if self.sees_all_namespaces else self.namespaces()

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
        return self._reader.logs(namespace, pod, {key: str(value) for key, value in query.items() if value})

    def unmasked(self, namespace: str) -> Reader:
        """A reader that gives Secrets whole, for use in this namespace alone. Show them only through `apps.display`."""
        self.require(namespace)
        return self._reader

    @property
    def settings(self) -> Cluster:
        return self._reader.settings

    @property
    def namespace_patterns(self) -> tuple[str, ...]:
        if self._only:
            return (self._only,)
        return self._binding.readable_namespaces if self._binding else ("*",)

    def _resolved(self, kind: Kind | str) -> Kind:
        return self.kind(kind) if isinstance(kind, str) else kind

    def _require_collection(self, kind: Kind, namespace: str | None) -> None:
        if kind.namespaced:
            # These are bound by their project, wherever Argo CD keeps them.
            is_by_project = _is_argo_cd(kind) and namespace == self.argocd_namespace and not self._only
            if namespace and not is_by_project:
                self.require(namespace)
        elif self._only or not (_is_namespace(kind) or self._may_read_cluster_kind(kind)):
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
        if self._only:
            return OutOfScopeError(f"{what} is outside {self._only}, which is all that this reader may see.")
        return OutOfScopeError(f"{what} is outside this repository's scope.")


def _is_namespace(kind: Kind) -> bool:
    return (kind.api_version, kind.name) == ("v1", "Namespace")


def _is_argo_cd(kind: Kind) -> bool:
    return kind.group == "argoproj.io" and kind.name in ARGO_CD_KINDS


def _masked(kind: Kind, found: Object) -> Object:
    if (kind.api_version, kind.name) != ("v1", "Secret"):
        return found
    # kubectl and other tools copy a Secret's data into its annotations.
    metadata = found["metadata"] | {"annotations": dict.fromkeys(found["metadata"].get("annotations", ()), REDACTED)}
    return found | {"metadata": metadata, "data": dict.fromkeys(found.get("data") or (), REDACTED)}
