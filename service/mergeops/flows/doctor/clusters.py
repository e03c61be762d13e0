"""Checks the bindings, that each cluster is the one meant and answers to its identities, and the systems in it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from mergeops.apply.clusters import Clusters
from mergeops.contracts.probe import Probe
from mergeops.core.clusters import Binding, Cluster, Endpoint, matches
from mergeops.core.errors import MergeopsError
from mergeops.core.settings import Settings
from mergeops.core.wording import listed
from mergeops.flows.doctor.diagnostics import (
    Diagnostic,
    DiagnosticResult,
    contained,
    failed,
    ok,
    skipped,
    unknown,
    warning,
)
from mergeops.kube.access_reviews import Right, may
from mergeops.kube.api import ApiError, Connection
from mergeops.kube.cluster import Reader
from mergeops.registry import integrations

READ = Right("list", "pods")
WRITE = Right("patch", "deployments", "apps")
IDENTITY_FIX = "Check that identity's kubeconfig, context and token, and that this machine can reach the API server."


@dataclass(frozen=True)
class BoundNamespaces:
    existing: list[str] | None
    """None if the reader may not list them."""
    bindings: list[Binding]

    @property
    def writable(self) -> list[str]:
        return self.matching(pattern for each in self.bindings for pattern in each.namespaces)

    @property
    def readable(self) -> list[str]:
        return self.matching(self._patterns)

    @property
    def unresolved(self) -> list[str]:
        """Patterns that may stand for namespaces which cannot be named."""
        return [each for each in self._patterns if is_pattern(each)] if self.existing is None else []

    def matching(self, patterns: Iterable[str]) -> list[str]:
        patterns = list(patterns)
        named = {each.lower() for each in patterns if not is_pattern(each)}
        return sorted(named | {each for each in self.existing or () if matches(each, patterns)})

    @property
    def _patterns(self) -> list[str]:
        return [pattern for each in self.bindings for pattern in (*each.namespaces, *each.read_only_namespaces)]


def namespaces_of(settings: Settings, reader: Reader) -> BoundNamespaces:
    bindings = [each for each in settings.bindings.values() if matches(reader.name, each.clusters)]
    try:
        found = reader.list("Namespace", whole=False)
        return BoundNamespaces([each["metadata"]["name"] for each in found], bindings)
    except ApiError as error:
        if error.status != 403:
            raise
        return BoundNamespaces(None, bindings)


def is_pattern(name: str) -> bool:
    return not set(name).isdisjoint("*?[")


def check_bindings(settings: Settings) -> Iterator[DiagnosticResult]:
    if not settings.clusters and not settings.bindings:
        yield skipped("clusters", "None is configured, so mergeops works from git alone and delivers nothing.")
        return
    yield from list(_binding_faults(settings)) or [ok("bindings", "Each names clusters that are configured.")]


def check_cluster(settings: Settings, name: str) -> Iterator[DiagnosticResult]:
    cluster, label = settings.clusters[name], f"cluster {name}"
    reader = Reader(name, cluster)
    try:
        yield ok(label, f"Kubernetes {reader.version()} answers its reader.")
    except MergeopsError as error:
        yield failed(label, f"{error} Its uid and its identities' rights were not checked.", IDENTITY_FIX)
        return
    yield from contained(Diagnostic(f"{label}: uid", partial(_check_uid, f"{label}: uid", reader, cluster)))
    yield from contained(Diagnostic(f"{label}: reader", partial(_check_reading, f"{label}: reader", settings, reader)))
    yield from _check_applier(f"{label}: applier", settings, reader)


def _binding_faults(settings: Settings) -> Iterator[DiagnosticResult]:
    fix = f"Configure it under `clusters`, or name one of those there: {listed(settings.clusters) or 'none'}."
    for repo, binding in settings.bindings.items():
        for pattern in binding.clusters:
            if not any(matches(name, [pattern]) for name in settings.clusters):
                yield failed("bindings", f"{repo} is bound to {pattern}, which is no configured cluster.", fix)
        if repo not in settings.repos:
            yield warning("bindings", f"{repo} is bound, but not on the allow-list.", "Add it to MERGEOPS_REPOS.")
    for name, cluster in settings.clusters.items():
        if cluster.argocd and cluster.argocd not in settings.clusters:
            yield failed(
                "bindings", f"The Argo CD of {name} is in {cluster.argocd}, which is no configured cluster.", fix
            )
        if not any(matches(name, each.clusters) for each in settings.bindings.values()):
            yield warning("bindings", f"No repository is bound to {name}.", "Add it to a binding's `clusters`.")


def _check_uid(name: str, reader: Reader, cluster: Cluster) -> Iterator[DiagnosticResult]:
    if not cluster.uid and not cluster.applier:
        return
    try:
        uid = reader.uid()
    except ApiError as error:
        yield unknown(name, str(error), "Let the reader get the namespace kube-system.")
        return
    if not cluster.uid:
        detail = "None is set, so changes would go to whichever cluster the kubeconfigs lead to."
        yield warning(name, detail, f'If this is the right cluster, set `uid = "{uid}"` for it.')
    elif uid != cluster.uid:
        fix = "Point the kubeconfig at the right cluster. If that was rebuilt, set its new `uid`."
        yield failed(name, f"The reader reaches a cluster whose uid is {uid}, not {cluster.uid}.", fix)
    else:
        yield ok(name, "It is the cluster that the settings mean.")


def _check_reading(name: str, settings: Settings, reader: Reader) -> Iterator[DiagnosticResult]:
    cluster, namespaces = settings.clusters[reader.name], namespaces_of(settings, reader)
    connections = {
        each: Connection(reader.name, each) for each in (cluster.reader, *cluster.namespace_readers.values())
    }
    readable = namespaces.readable
    if closed := [each for each in readable if not may(connections[cluster.reader_in(each)], READ, each)]:
        yield failed(name, f"It may not {READ} in {listed(closed)}.", "Bind it to the `view` role there.")
    elif readable:
        yield ok(name, f"It may {READ} in {listed(readable)}.")
    if namespaces.unresolved:
        detail = f"It may not list namespaces, so it cannot tell which are meant by {listed(namespaces.unresolved)}."
        yield warning(name, detail, "Let it list namespaces, or name each in the binding.")
    if absent := [each for each in readable if namespaces.existing is not None and each not in namespaces.existing]:
        yield warning(name, f"Bound namespaces that do not exist: {listed(absent)}.", "Check their spelling.")


def _check_applier(name: str, settings: Settings, reader: Reader) -> Iterator[DiagnosticResult]:
    cluster = settings.clusters[reader.name]
    if not cluster.applier:
        is_reader = settings.role == "reader"
        yield skipped(
            name, "Run doctor in the applier too." if is_reader else "There is none, so mergeops only verifies."
        )
        return
    try:
        # This confirms that it reaches the same cluster, as before any write.
        Clusters({reader.name: cluster}).writer(reader.name)
    except MergeopsError as error:
        yield failed(name, str(error), f"{IDENTITY_FIX} It and the reader must get the namespace kube-system.")
        return
    connection, writable = Connection(reader.name, cluster.applier), namespaces_of(settings, reader).writable
    if closed := [each for each in writable if not may(connection, WRITE, each)]:
        detail = f"It may not {WRITE} in {listed(closed)}, so changes there cannot be dry-run or applied directly."
        yield warning(name, detail, "Bind it to the `edit` role there, or make those `read_only_namespaces`.")
    else:
        yield ok(name, f"It may {WRITE} in {listed(writable)}." if writable else "It reaches the same cluster.")


def system_checks(name: str, cluster: Cluster) -> Iterator[Diagnostic]:
    for key, endpoint in cluster:
        for integration in (each for each in integrations() if endpoint and key in each.probes):
            label, probe = f"cluster {name}: {key}", integration.load(integration.probes[key])
            yield Diagnostic(label, partial(_check_system, label, endpoint, probe))


def _check_system(name: str, endpoint: Endpoint, probe: Probe) -> Iterator[DiagnosticResult]:
    try:
        lack = probe(endpoint)
    except MergeopsError as error:
        yield failed(
            name, str(error), "Check its `url`, `token_file` and `tenant`, and that this machine can reach it."
        )
        return
    if lack:
        yield warning(
            name, f"It answers, but has {lack}.", "Check its `tenant` and `labels`, and how its data names a namespace."
        )
    else:
        yield ok(name, "It answers.")
