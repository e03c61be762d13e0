"""An Application's project must exist, and must permit its sources and its destination."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from mergeops.contracts.node import Node, body
from mergeops.contracts.references import ANY, PLACEHOLDER, Provided, Reference, ReferenceTable, created, itself, named
from mergeops.core.resources import Resource
from mergeops.kube.projects import normal_url

OWN_CLUSTER = {"name": "in-cluster", "server": "https://kubernetes.default.svc"}


class PermittedSource(NamedTuple):
    url: str

    def objection(self, terms: Any) -> str | None:
        patterns = Node(terms).at("sourceRepos").texts
        if _permits([(_plain_url(each),) for each in patterns], (_plain_url(self.url),)):
            return None
        return f"does not permit the source `{self.url}`"


class PermittedDestination(NamedTuple):
    field: str
    """`server` or `name`."""
    cluster: str
    namespace: str

    def objection(self, terms: Any) -> str | None:
        entries = [(self._cluster_in(each), each.at("namespace").text) for each in Node(terms).at("destinations")]
        if _permits(entries, (self.cluster, self.namespace)):
            return None
        return f"does not permit the namespace `{self.namespace}` in `{self.cluster}`"

    def _cluster_in(self, entry: Node) -> str:
        """Only Argo CD knows which name goes with which server, so an entry that uses the other field may match."""
        other = entry.at("name" if self.field == "server" else "server").text
        own = entry.at(self.field).text
        if other and (not own or (other in (ANY, *OWN_CLUSTER.values()) and not own.startswith("!"))):
            return ANY
        return own


def _plain_url(url: str) -> str:
    return normal_url(url).replace("oci://", "")


def _permits(entries: Sequence[tuple[str, ...]], wanted: tuple[str, ...]) -> bool:
    """One entry must match. A pattern that starts with `!` matches all else, and denies what it names."""

    def matches(value: str, pattern: str) -> bool:
        # Argo CD's globs also have alternatives in braces.
        return "{" in pattern or bool(PLACEHOLDER.search(pattern)) or fnmatchcase(value, pattern)

    def allows(value: str, pattern: str) -> bool:
        return not fnmatchcase(value, pattern[1:]) if pattern.startswith("!") else matches(value, pattern)

    def denies(entry: tuple[str, ...]) -> bool:
        named_exactly = (
            fnmatchcase(value, pattern.removeprefix("!")) for value, pattern in zip(wanted, entry, strict=True)
        )
        return any(each.startswith("!") for each in entry) and all(named_exactly)

    return any(all(map(allows, wanted, entry)) for entry in entries) and not any(map(denies, entries))


def project(resource: Resource) -> Iterator[Reference]:
    spec = _application_spec(resource)
    found = named(resource, spec.at("project"), "argoproj.io/v1alpha1/AppProject", "Argo CD will not sync it.")
    # An Application may be in another namespace than Argo CD's own, where the projects are.
    found = replace(found, namespace=ANY)
    yield found
    for source in spec.at("sources") or [spec.at("source")]:
        if url := source.at("repoURL"):
            yield replace(found, path=url.path, condition=PermittedSource(url.text))
    namespace = spec.at("destination", "namespace")
    for field in OWN_CLUSTER:
        if (cluster := spec.at("destination", field)) and namespace:
            yield replace(
                found, path=namespace.path, condition=PermittedDestination(field, cluster.text, namespace.text)
            )


def destination_namespace(resource: Resource) -> Iterator[Provided]:
    spec = _application_spec(resource)
    namespace = spec.at("destination", "namespace")
    if namespace and "CreateNamespace=true" in spec.at("syncPolicy", "syncOptions").texts:
        yield created(resource, "Namespace", namespace, namespace=None, is_watched=False)


def project_and_limits(resource: Resource) -> list[Provided]:
    spec = body(resource).at("spec")
    return itself(resource, terms={key: spec.at(key).value for key in ("sourceRepos", "destinations")})


def _application_spec(resource: Resource) -> Node:
    spec = body(resource).at("spec")
    if resource.kind == "Application":
        return spec
    # A patch, or a generator's own template, may replace any field.
    has_other_template = spec.at("templatePatch") or "'template'" in str(spec.at("generators").value)
    return Node(None) if has_other_template else spec.at("template", "spec")


TABLE = ReferenceTable(
    refers={"Application ApplicationSet": [project]},
    provides={"Application ApplicationSet": destination_namespace, "AppProject": project_and_limits},
    always_there={"AppProject": ["default"]},
    open_ended=["ArgoCD", "EventSource", "EventBus"],
)
