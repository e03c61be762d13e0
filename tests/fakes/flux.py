"""An API server with Flux's kinds. It takes merge patches of them, and stands in for the controllers' status handling.

The controllers deploy nothing. As the real ones do, they copy a request to `lastHandledReconcileAt` even when the
object is suspended or fails, and a suspended object keeps its conditions.
"""

import json
from urllib.parse import parse_qsl

from mergeops.apps.merge_patch import merge_patched
from mergeops.core.resources import dig
from mergeops.kube.kinds import Kind
from tests.fakes.kubernetes import ROUTE, FakeKubernetes
from tests.fakes.server import Response

SOURCES = "source.toolkit.fluxcd.io/v1"
FLUX_KINDS = [
    Kind("Kustomization", "kustomize.toolkit.fluxcd.io/v1", "kustomizations", True),
    Kind("HelmRelease", "helm.toolkit.fluxcd.io/v2", "helmreleases", True),
    Kind("GitRepository", SOURCES, "gitrepositories", True),
    Kind("OCIRepository", SOURCES, "ocirepositories", True),
    Kind("HelmRepository", SOURCES, "helmrepositories", True),
    Kind("HelmChart", SOURCES, "helmcharts", True),
    Kind("Bucket", SOURCES, "buckets", True),
]
REQUESTED_AT = "reconcile.fluxcd.io/requestedAt"
THEN = "2030-01-01T00:00:00Z"


class FakeFlux(FakeKubernetes):
    def __init__(self):
        super().__init__()
        self.kinds += FLUX_KINDS
        self.patched = []  # The `Kind/name` of each write that was no dry run.
        self.stopped = set()  # The kinds whose controller does not run.
        self.outcomes = {}  # By `Kind/name`, the conditions that reconciling ends with, if it does not succeed.
        self.upstream = {}  # By `Kind/name`, the revision that a source would fetch now.

    def get(self, kind, name, namespace="flux-system"):
        return self._objects[kind].get((namespace, name))

    def respond(self, request):
        if request.method != "PATCH":
            return super().respond(request)
        route, query, patch = ROUTE.fullmatch(request.path), dict(parse_qsl(request.query)), json.loads(request.body)
        (kind,) = [
            each for each in self.kinds if (each.api_version, each.plural) == (route["grouped"], route["plural"])
        ]
        assert request.headers["Content-Type"] == "application/merge-patch+json"
        # A parent Kustomization reverts the fields of any manager whose name begins with `kubectl`.
        assert query["fieldManager"] == "mergeops"
        assert patch.keys() <= {"metadata", "spec"}
        assert patch.get("spec", {}).keys() <= {"suspend"}
        assert all(isinstance(each, str) for each in patch["metadata"]["annotations"].values())
        if kind.name in self.forbidden:
            return Response.json(403, {"message": f'User "applier" cannot patch resource "{kind.plural}"'})
        stored = self.get(kind.name, route["name"], route["namespace"])
        changed = merge_patched(stored, patch)
        assert changed["metadata"]["uid"] == stored["metadata"]["uid"]
        if query.get("dryRun") == "All":
            return Response.json(200, changed)
        changed["metadata"]["generation"] += changed["spec"] != stored["spec"]
        self.add(changed)
        self.patched.append(f"{kind.name}/{route['name']}")
        if kind.name not in self.stopped and (
            changed["spec"] != stored["spec"] or _request(changed) != _request(stored)
        ):
            self.reconcile(changed)
        return Response.json(200, changed)

    def reconcile(self, body):
        status, label = body["status"], f"{body['kind']}/{body['metadata']['name']}"
        if requested := _request(body):
            status["lastHandledReconcileAt"] = requested
        if body["spec"].get("suspend"):
            return
        if label in self.outcomes:
            status["conditions"] = self.outcomes[label]
            return
        status |= {"conditions": [condition()], "observedGeneration": body["metadata"]["generation"]}
        if label in self.upstream:
            status["artifact"]["revision"] = self.upstream[label]
        if body["kind"] == "Kustomization":
            named = body["spec"]["sourceRef"]
            source = self.get(named["kind"], named["name"], named.get("namespace", body["metadata"]["namespace"]))
            status["lastAppliedRevision"] = status["lastAttemptedRevision"] = source["status"]["artifact"]["revision"]


def _request(body):
    return dig(body, "metadata", "annotations", REQUESTED_AT)


def condition(status="True", reason="Succeeded", message="Done", type="Ready"):
    return {"type": type, "status": status, "reason": reason, "message": message, "lastTransitionTime": THEN}


def failing(reason, message="It broke"):
    return [condition("False", reason, message)]


def flux_object(kind, name, namespace, spec, status):
    version = next(each.api_version for each in FLUX_KINDS if each.name == kind)
    return {
        "apiVersion": version,
        "kind": kind,
        "metadata": {"name": name, "namespace": namespace, "uid": f"uid-{name}", "generation": 1},
        "spec": {"interval": "10m", **spec},
        "status": {"observedGeneration": 1, "conditions": [condition()], **status},
    }


def source(kind, name, revision, namespace="flux-system", **spec):
    artifact = {"revision": revision, "digest": f"sha256:{'0' * 64}", "path": "a", "url": "a", "lastUpdateTime": THEN}
    return flux_object(kind, name, namespace, spec, {"artifact": artifact})


def inventory(*ids):
    return {"entries": [{"id": each, "v": "v2" if each.endswith("_HelmRelease") else "v1"} for each in ids]}


def helm_release(version, chart_version, status):
    digests = {"digest": f"sha256:{'0' * 64}", "configDigest": f"sha256:{str(version) * 64}"}
    chart = {"chartName": "api", "chartVersion": chart_version}
    times = {"firstDeployed": THEN, "lastDeployed": THEN}
    return {"name": "api", "namespace": "shop", "version": version, "status": status, **digests, **chart, **times}
