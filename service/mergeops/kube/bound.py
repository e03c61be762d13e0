"""A cluster as a plan's actions may read it. What they read ends up in previews, errors and plan files."""

from collections.abc import Iterator, Mapping

from mergeops.core.clusters import Binding
from mergeops.kube.cluster import Object, Reader, Ref, UnknownKindError
from mergeops.kube.kinds import Kind
from mergeops.kube.scoped import OutOfScopeError, ScopedReader


def bound_to(binding: Binding | None, reader: Reader) -> Reader:
    return BoundReader(reader, binding) if binding else reader


class BoundReader(Reader):
    """Raises OutOfScopeError for what a `ScopedReader` refuses. It leaves Secrets whole, as Helm's history needs."""

    def __init__(self, reader: Reader, binding: Binding) -> None:
        self.name, self.argocd_namespace = reader.name, reader.argocd_namespace
        self._reader, self._scoped = reader, ScopedReader(reader, binding)
        self.settings, self.namespace_patterns = reader.settings, self._scoped.namespace_patterns

    def version(self) -> str:
        return self._reader.version()

    def uid(self) -> str:
        return self._reader.uid()

    def kind(self, text: str, api_version: str | None = None) -> Kind:
        return self._reader.kind(text, api_version)

    def get(self, ref: Ref) -> Object | None:
        try:
            kind = self.kind(ref.kind, ref.api_version)
        except UnknownKindError:
            return None
        if _is_secret(kind):
            self._scoped.require(ref.namespace or "default")
            return self._reader.get(ref)
        return self._scoped.get(kind, ref.name, ref.namespace or "default")

    def select(
        self, api_version: str, kind: str, namespace: str | None, labels: Mapping[str, str], *, whole: bool = True
    ) -> list[Object]:
        selector = ",".join(f"{key}={value}" for key, value in labels.items())
        return list(self.paged(self.kind(kind, api_version), namespace or "default", labels=selector, whole=whole))

    def paged(
        self, kind: Kind, namespace: str | None, *, labels: str = "", fields: str = "", whole: bool = True
    ) -> Iterator[Object]:
        if _is_secret(kind) and namespace:
            self._scoped.require(namespace)
            return self._reader.paged(kind, namespace, labels=labels, fields=fields, whole=whole)
        return self._scoped.list(kind, namespace, labels=labels, fields=fields, whole=whole)

    def logs(self, namespace: str, pod: str, query: Mapping[str, str]) -> str:
        self._scoped.require(namespace)
        return self._reader.logs(namespace, pod, query)

    def warning_events(self, namespace: str | None, uid: str) -> list[Object]:
        self._scoped.require(namespace or "default")
        return self._reader.warning_events(namespace, uid)

    def pods_to_evict(self, node: str) -> list[Object]:
        """Leaving out the pods of others would hide what a drain does, and naming them would show too much."""
        self._scoped.get("Node", node)
        pods = self._reader.pods_to_evict(node)
        if not all(self._scoped.may_read(each["metadata"]["namespace"]) for each in pods):
            raise OutOfScopeError(f"The node {node} runs pods in namespaces outside this repository's scope.")
        return pods


def _is_secret(kind: Kind) -> bool:
    return (kind.api_version, kind.name) == ("v1", "Secret")
