"""An API server for what the lab lacks: the metrics API, thousands of pods, and further clusters.

It stores nothing that it is sent: its reader may only read, and its applier may also ask for dry runs.
"""

import json
import re
import secrets
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl

from mergeops.core.clusters import Cluster, Identity
from mergeops.core.resources import dig
from mergeops.kube.kinds import BUILT_IN, Kind
from tests.fakes.server import FakeServer, Response

METRICS = "metrics.k8s.io/v1beta1"
METRICS_KINDS = [Kind("PodMetrics", METRICS, "pods", True), Kind("NodeMetrics", METRICS, "nodes", False)]
ARGO_KINDS = [
    Kind(name, "argoproj.io/v1alpha1", f"{name.lower()}s", True)
    for name in ("Application", "ApplicationSet", "AppProject", "Rollout", "AnalysisTemplate", "AnalysisRun")
]
TRAEFIK_KINDS = [
    Kind(name, "traefik.io/v1alpha1", f"{name.lower()}s", True)
    for name in ("IngressRoute", "IngressRouteTCP", "TraefikService", "Middleware")
]
TELEMETRY_KINDS = [
    Kind("OpenTelemetryCollector", "opentelemetry.io/v1beta1", "opentelemetrycollectors", True),
    Kind("Instrumentation", "opentelemetry.io/v1alpha1", "instrumentations", True),
]
ALERTMANAGER_CONFIG = Kind("AlertmanagerConfig", "monitoring.coreos.com/v1alpha1", "alertmanagerconfigs", True)
KINDS = [ALERTMANAGER_CONFIG, *TELEMETRY_KINDS, *BUILT_IN, *METRICS_KINDS, *ARGO_KINDS, *TRAEFIK_KINDS]
ROUTE = re.compile(
    r"/(?:api/(?P<core>v1)|apis/(?P<grouped>[^/]+/[^/]+))"
    r"(?:(?:/namespaces/(?P<namespace>[^/]+))?/(?P<plural>[^/]+)(?:/(?P<name>[^/]+)(?P<log>/log)?)?)?"
)
ACCESS_REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
RULES_REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews"
LIST_OPTIONS = {"limit", "continue", "labelSelector", "fieldSelector"}
LOG_OPTIONS = {"container", "tailLines", "limitBytes"}
# Besides these, every kind may be selected by name and by namespace.
SELECTABLE = {
    "Pod": {"spec.nodeName", "status.phase"},
    "Event": {"type", "involvedObject.kind", "involvedObject.name", "involvedObject.uid"},
}


class FakeKubernetes(FakeServer):
    def __init__(self, *, metrics="up", paging_required=True):
        """`metrics` is `up`, `down` or `absent`."""
        super().__init__()
        self.metrics, self.is_down, self.forbidden = metrics, False, set()
        self.kinds, self.logs, self.requests = list(KINDS), {}, []
        self.roles, self.granted_by_webhook = [], []  # Each of (namespace or None, an RBAC rule).
        self._paging_required, self._token = paging_required, secrets.token_hex(8)
        self.dry_runs, self.admit = [], lambda _sent: None  # `admit` may give a warning, or a (status, message).
        self._objects, self._positions = defaultdict(dict), {}

    def add(self, *objects):
        for each in objects:
            metadata = each["metadata"]
            self._objects[each["kind"]][metadata.get("namespace"), metadata["name"]] = each

    def cluster(self, folder, *, with_applier=False):
        """The settings that reach it."""
        applier = self._identity(folder, f"applier-{self._token}") if with_applier else None
        return Cluster(reader=self._identity(folder, self._token), applier=applier)

    def _identity(self, folder, token):
        kubeconfig = folder / f"kubeconfig-{token}"
        config = {
            "current-context": "fake",
            "contexts": [{"name": "fake", "context": {"cluster": "fake", "user": "fake"}}],
            "clusters": [{"name": "fake", "cluster": {"server": self.url}}],
            "users": [{"name": "fake", "user": {"token": token}}],
        }
        kubeconfig.write_text(json.dumps(config))
        return Identity(kubeconfig=kubeconfig)

    def respond(self, request):
        query = dict(parse_qsl(request.query))
        self.requests.append((request.path, query))
        is_applier = request.headers["Authorization"] == f"Bearer applier-{self._token}"
        if is_applier and request.method == "PATCH":
            return self._dry_run(request, query)
        assert request.method == "GET" or request.path in (ACCESS_REVIEWS, RULES_REVIEWS), "a reader wrote"
        assert is_applier or request.headers["Authorization"] == f"Bearer {self._token}"
        if self.is_down:
            return _status(503, "apiserver is shutting down")
        if request.method == "POST":
            return Response.json(201, {"status": self._review(request.path, json.loads(request.body)["spec"])})
        if request.path == "/version":
            return Response.json(200, {"gitVersion": "v1.34.3"})
        if request.path == "/apis":
            versions = defaultdict(list)
            for version in dict.fromkeys(kind.api_version for kind in self.kinds if kind.group):
                versions[version.partition("/")[0]].append({"groupVersion": version})
            groups = [{"name": name, "preferredVersion": each[0], "versions": each} for name, each in versions.items()]
            return Response.json(200, {"groups": groups})
        route = ROUTE.fullmatch(request.path)
        version = route["core"] or route["grouped"]
        if version == METRICS and self.metrics != "up":
            return Response(503, b"service unavailable") if self.metrics == "down" else Response(404, b"404 page")
        kinds = {kind.plural: kind for kind in self.kinds if kind.api_version == version}
        if not route["plural"]:
            served = [
                {"name": each.plural, "kind": each.name, "namespaced": each.namespaced} for each in kinds.values()
            ]
            return Response.json(200, {"resources": served})
        kind = kinds[route["plural"]]
        assert kind.namespaced or not route["namespace"]
        if kind.name in self.forbidden:
            return _status(403, f'{kind.plural} is forbidden: User "reader" cannot list resource "{kind.plural}"')
        if not route["name"]:
            return self._list(kind, route["namespace"], query, "PartialObjectMetadata" in request.headers["Accept"])
        if not (found := self._objects[kind.name].get((route["namespace"], route["name"]))):
            return _status(404, f'{kind.plural} "{route["name"]}" not found')
        return self._log(route["name"], query) if route["log"] else Response.json(200, found)

    def _dry_run(self, request, query):
        assert query.get("dryRun") == "All", "the applier really wrote"
        self.dry_runs.append(sent := json.loads(request.body))
        answer = self.admit(sent)
        if isinstance(answer, tuple):
            return _status(*answer)
        return Response.json(200, sent, {"Warning": f"299 - {json.dumps(answer)}"} if answer else None)

    def _review(self, path, spec):
        """As on a managed cluster, what a webhook grants is in no list of rules."""
        if path == RULES_REVIEWS:
            assert spec["namespace"], "no namespace on request"
            rules = [rule for where, rule in self.roles if where in (None, spec["namespace"])]
            return {"resourceRules": rules, "nonResourceRules": [], "incomplete": bool(self.granted_by_webhook)}
        asked = spec["resourceAttributes"]
        assert asked.keys() <= {"namespace", "verb", "group", "resource", "subresource", "name"}, asked
        assert "/" not in asked["resource"], "a subresource has a field of its own"
        resource = "/".join(filter(None, (asked["resource"], asked.get("subresource"))))
        wanted = {"verbs": asked["verb"], "apiGroups": asked.get("group", ""), "resources": resource}
        rules = (rule for where, rule in (*self.roles, *self.granted_by_webhook) if where in (None, asked["namespace"]))
        general = (rule for rule in rules if "resourceNames" not in rule)
        return {"allowed": any(all({value, "*"} & set(rule[key]) for key, value in wanted.items()) for rule in general)}

    def _list(self, kind, namespace, query, only_metadata):
        assert query.keys() <= LIST_OPTIONS, query
        assert "limit" in query or not self._paging_required, "a list was not paged"
        labels, fields = _terms(query.get("labelSelector")), _terms(query.get("fieldSelector"))
        for key, _, _ in fields:
            if key not in {"metadata.name", "metadata.namespace", *SELECTABLE.get(kind.name, ())}:
                return _status(400, f"field label not supported: {key}")
        asked = (kind, namespace, labels, fields)
        began_as, start = self._positions[query["continue"]] if "continue" in query else (asked, 0)
        assert began_as == asked, "a list was continued with another query"
        stored, items, metadata = list(self._objects[kind.name].values()), [], {}
        for position, each in enumerate(stored[start:], start):
            if len(items) == int(query.get("limit", -1)):
                metadata["continue"] = token = secrets.token_urlsafe()
                self._positions[token] = (asked, position)
                break
            if namespace in (None, each["metadata"].get("namespace")) and _is_selected(each, labels, fields):
                # The items of a list do not repeat their kind.
                keys = ["metadata"] if only_metadata else [key for key in each if key not in ("kind", "apiVersion")]
                items.append({key: each[key] for key in keys})
        return Response.json(200, {"kind": f"{kind.name}List", "metadata": metadata, "items": items})

    def _log(self, name, query):
        """As the kubelet does, it takes the last lines, and then the first bytes of those."""
        assert query.keys() - {"previous"} == LOG_OPTIONS, query
        key = (name, query["container"], *(["previous"] if "previous" in query else []))
        if key not in self.logs:
            return _status(400, f'previous terminated container "{key[1]}" in pod "{name}" not found')
        lines = self.logs[key].splitlines(keepends=True)
        return Response(200, "".join(lines[-int(query["tailLines"]) :]).encode()[: int(query["limitBytes"])])


def _status(code, message):
    return Response.json(code, {"kind": "Status", "status": "Failure", "code": code, "message": message})


def _terms(selector):
    """A bare key asks that it be there."""
    terms = (re.fullmatch(r"([\w./-]+)(?:(!=|=)([\w.-]*))?", each) for each in (selector or "").split(",") if each)
    return [(each[1], each[2] or "!=", each[3]) for each in terms]


def _is_selected(body, labels, fields):
    found = [(dig(body, "metadata", "labels", key), sign, value) for key, sign, value in labels]
    found += [(dig(body, *key.split(".")), sign, value) for key, sign, value in fields]
    return all((actual == value) == (sign == "=") for actual, sign, value in found)


def ago(**period):
    return f"{datetime.now(UTC) - timedelta(**period):%Y-%m-%dT%H:%M:%SZ}"


def manifest(kind, name, namespace=None, **parts):
    version = next(each.api_version for each in (*BUILT_IN, *METRICS_KINDS) if each.name == kind)
    metadata = {"name": name, "creationTimestamp": ago(days=3), **({"namespace": namespace} if namespace else {})}
    return {"apiVersion": version, "kind": kind, **parts, "metadata": metadata | parts.get("metadata", {})}


def pod(name, namespace="shop", *, node="node-1", crashing=False, **container):
    status = {"name": "app", "ready": not crashing, "restartCount": 7 * crashing, "state": {"running": {}}}
    if crashing:
        ended = {"reason": "OOMKilled", "exitCode": 137, "finishedAt": ago(minutes=3)}
        status |= {"state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": {"terminated": ended}}
    conditions = [{"type": "Ready", "status": str(not crashing)}]
    return manifest(
        "Pod",
        name,
        namespace,
        metadata={"labels": {"app": name.partition("-")[0]}},
        spec={"nodeName": node, "containers": [{"name": "app", "image": "example.com/api:1", **container}]},
        status={"phase": "Running", "conditions": conditions, "containerStatuses": [status]},
    )


def node(name, *, cpu="4", memory="8Gi", ready=True, **spec):
    conditions = [{"type": "Ready", "status": "True" if ready else "Unknown", "lastTransitionTime": ago(minutes=9)}]
    status = {"allocatable": {"cpu": cpu, "memory": memory, "pods": "110"}, "conditions": conditions}
    return manifest("Node", name, spec=spec, status=status)


def usage(of, *, cpu, memory):
    """A pod's or a node's reading. metrics-server gives nanocores and kibibytes."""
    used, metadata = {"cpu": cpu, "memory": memory}, of["metadata"]
    reading = {"containers": [{"name": "app", "usage": used}]} if of["kind"] == "Pod" else {"usage": used}
    return manifest(f"{of['kind']}Metrics", metadata["name"], metadata=metadata, window="15s", **reading)
