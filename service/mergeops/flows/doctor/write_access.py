"""Checks that no reader identity can change its cluster, or gain the right to. Nothing is written to find out."""

from collections.abc import Iterator, Sequence
from functools import partial

from mergeops.core.clusters import Identity
from mergeops.core.settings import Settings
from mergeops.core.wording import listed
from mergeops.flows.doctor.clusters import BoundNamespaces, namespaces_of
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
from mergeops.kube.access_reviews import Right, may, rules_in
from mergeops.kube.api import Connection
from mergeops.kube.cluster import Reader

MAX_UNBOUND_NAMESPACES = 200
RBAC = "rbac.authorization.k8s.io"
WRITING = ("create", "update", "patch", "delete", "deletecollection")
WRITE_VERBS = frozenset({"*", *WRITING, "bind", "escalate", "impersonate", "approve", "sign"})
# Over a WebSocket these open with `get`, and the kubelet's proxy reaches every container of its node.
CHANNELS = ("pods/exec", "pods/attach", "pods/portforward", "pods/proxy", "services/proxy", "nodes/proxy")
# Whatever is created in these is a question, and is not stored.
REVIEW_GROUPS = ("authorization.k8s.io", "authentication.k8s.io")
READ_SECRETS = (Right("get", "secrets"), Right("list", "secrets"))

# For what the server's own list of rules may leave out.
NAMESPACED_PROBES = [
    *(Right(verb, "pods") for verb in ("create", "patch", "delete")),
    *(Right(verb, "deployments", "apps") for verb in ("create", "update", "patch", "delete")),
    *(Right(verb, each) for verb in ("create", "patch") for each in ("configmaps", "secrets", "services")),
    *(Right(verb, each) for verb in ("get", "create") for each in ("pods/exec", "pods/attach", "pods/portforward")),
    *(Right("create", each) for each in ("pods/eviction", "serviceaccounts/token")),
    Right("patch", "pods/ephemeralcontainers"),
    Right("patch", "deployments/scale", "apps"),
    Right("create", "jobs", "batch"),
    Right("patch", "applications", "argoproj.io"),
    Right("create", "rolebindings", RBAC),
    *(Right(verb, "roles", RBAC) for verb in ("bind", "escalate")),
    Right("impersonate", "serviceaccounts"),
]
CLUSTER_PROBES = [
    *NAMESPACED_PROBES,
    *(Right(verb, "namespaces") for verb in ("create", "delete")),
    Right("patch", "nodes"),
    Right("get", "nodes/proxy"),
    Right("create", "clusterrolebindings", RBAC),
    *(Right(verb, "clusterroles", RBAC) for verb in ("bind", "escalate")),
    *(Right("impersonate", each) for each in ("users", "groups")),
    Right("create", "mutatingwebhookconfigurations", "admissionregistration.k8s.io"),
    Right("update", "certificatesigningrequests/approval", "certificates.k8s.io"),
]


def check_reader_cannot_write(settings: Settings, name: str) -> Iterator[DiagnosticResult]:
    cluster = settings.clusters[name]
    namespaces = namespaces_of(settings, Reader(name, cluster))
    sensitive = ["kube-system", cluster.argocd_namespace]
    readers = {cluster.reader: "reader"}
    for pattern, identity in cluster.namespace_readers.items():
        readers.setdefault(identity, f"reader for {pattern}")
    first = list(dict.fromkeys([*namespaces.readable, *namespaces.matching(cluster.namespace_readers), *sensitive]))
    for identity, reader in readers.items():
        label = f"cluster {name}: {reader} cannot write"
        if settings.role == "applier" and identity == Identity():
            yield skipped(label, "Here it is this process's own account, which applies. Run doctor in the reader too.")
            continue
        connection = Connection(name, identity)
        yield from contained(Diagnostic(label, partial(_check_identity, label, connection, first, namespaces)))
        yield from contained(Diagnostic(label, partial(_check_secrets, label, connection, sensitive)))


def is_write(right: Right) -> bool:
    if right.verb == "create" and right.group in REVIEW_GROUPS and right.resource.endswith("reviews"):
        return False
    opens = any(right.resource in ("*", each, f"*/{each.partition('/')[2]}") for each in CHANNELS)
    return right.verb in WRITE_VERBS or (right.verb == "get" and right.group in ("", "*") and opens)


def _check_identity(
    name: str, connection: Connection, first: Sequence[str], namespaces: BoundNamespaces
) -> Iterator[DiagnosticResult]:
    others = [each for each in namespaces.existing or () if each not in first]
    places = [*first, *others[:MAX_UNBOUND_NAMESPACES]]
    everywhere = [each for each in CLUSTER_PROBES if may(connection, each, None)]
    found = {} if everywhere else {each: _writes_in(connection, each, is_probed=each in first) for each in places}
    fix = (
        "Give the reader an identity of its own, with only `get` and `list` on named resources. "
        "`kubectl auth can-i --list -n NAMESPACE`, run as the reader, shows what it has."
    )
    if everywhere:
        yield failed(name, f"In the whole cluster, it may {listed(map(str, everywhere))}.", fix)
    elif open_places := [each for each in places if found[each]]:
        rights = listed(str(right) for each in open_places for right in found[each])
        yield failed(name, f"In {listed(open_places)}, it may {rights}.", fix)
    elif namespaces.unresolved:
        detail = f"It cannot in {listed(places)}, but which are meant by {listed(namespaces.unresolved)} is not known."
        yield unknown(name, detail, "Let the reader list namespaces, or name each in the binding.")
    else:
        total = f" of {len(first) + len(others)}" * bool(others[MAX_UNBOUND_NAMESPACES:])
        yield ok(name, f"No write, exec or escalation, cluster-wide or in {len(places)}{total} namespaces.")


def _writes_in(connection: Connection, namespace: str, *, is_probed: bool) -> list[Right]:
    rules = rules_in(connection, namespace)
    if (writes := list(filter(is_write, rules.rights))) or rules.is_complete or not is_probed:
        return writes
    return [each for each in NAMESPACED_PROBES if may(connection, each, namespace)]


def _check_secrets(name: str, connection: Connection, sensitive: Sequence[str]) -> Iterator[DiagnosticResult]:
    if places := [each for each in sensitive if any(may(connection, right, each) for right in READ_SECRETS)]:
        detail = f"It may read the Secrets of {listed(places)}, which often hold credentials that can write."
        yield warning(name, detail, "Let it read Secrets only in the namespaces where mergeops drives Helm.")
