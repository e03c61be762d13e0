"""A fake cluster with just enough of Argo CD to refresh and sync one Application of the example repository."""

import json
import subprocess

import yaml

from mergeops.integrations.argocd.client import REFRESH
from mergeops.integrations.kubernetes.checks.workloads import REVISION
from mergeops.kube.endpoints import SERVICE_LABEL
from tests.fakes.kubernetes import FakeKubernetes, manifest, pod
from tests.fakes.server import Response
from tests.samples import example


class SyncingCluster(FakeKubernetes):
    """Deploys nothing until it is asked to sync, so a receipt can pass only if mergeops really drove it."""

    def __init__(self, git, application_path, scratch):
        super().__init__(paging_required=False)
        self._git, self._scratch = git, scratch
        self._app = yaml.safe_load(example()[application_path])
        self._app["metadata"] |= {"uid": "application", "resourceVersion": "1"}
        self._app["status"] = {}
        self.add(self._app, manifest("Namespace", "kube-system", metadata={"uid": "cluster"}))
        self.add(yaml.safe_load(example()["argocd/project.yaml"]))
        self._sync(git.head)

    def respond(self, request):
        if request.path.endswith("/proxy/"):
            return Response(200)
        if request.method != "PATCH":
            return super().respond(request)
        assert request.path.endswith(f"/applications/{self._app['metadata']['name']}"), request.path
        if "dryRun" not in request.query:
            patch = json.loads(request.body)
            if patch["metadata"].get("annotations", {}).get(REFRESH):
                self._app["status"]["sync"] = {"status": "OutOfSync", "revision": self._git.head}
            if "operation" in patch:
                self._sync(patch["operation"]["sync"]["revision"])
        return Response.json(200, self._app)

    def _sync(self, commit):
        spec, status = self._app["spec"], self._app["status"]
        namespace, helm = spec["destination"]["namespace"], spec["source"]["helm"]
        self._git.git("worktree", "add", "--detach", self._scratch / commit, commit)
        chart = self._scratch / commit / spec["source"]["path"]
        values = [f"--values={chart / each}" for each in helm["valueFiles"]]
        command = ["helm", "template", helm["releaseName"], chart, f"--namespace={namespace}", *values]
        for each in filter(None, yaml.safe_load_all(subprocess.check_output(command))):
            each["metadata"] |= {"namespace": namespace, "uid": each["kind"]}
            self.add(each)
            if each["kind"] == "Deployment":
                self._roll_out(each)
        status["sync"] = {"status": "Synced", "revision": commit}
        history = status.setdefault("history", [])
        history.append({"id": len(history), "revision": commit})

    def _roll_out(self, deployment):
        name, namespace = deployment["metadata"]["name"], deployment["metadata"]["namespace"]
        replicas = deployment["spec"]["replicas"]
        shared = {"labels": deployment["spec"]["selector"]["matchLabels"], "annotations": {REVISION: "1"}}
        deployment["metadata"] |= {"uid": "deployment", "generation": 1, "annotations": {REVISION: "1"}}
        counts = dict.fromkeys(("replicas", "updatedReplicas", "availableReplicas"), replicas)
        deployment["status"] = {"observedGeneration": 1, **counts}
        owned = {"uid": "replica-set", "ownerReferences": [{"uid": "deployment"}]}
        self.add(manifest("ReplicaSet", name, namespace, metadata=shared | owned))
        for number in range(replicas):
            ready = pod(f"{name}-{number}", namespace)
            ready["metadata"] |= shared | {"uid": f"pod-{number}", "ownerReferences": [{"uid": "replica-set"}]}
            ready["spec"] |= deployment["spec"]["template"]["spec"]
            self.add(ready)
        endpoints = [{"targetRef": {"name": f"{name}-{number}"}} for number in range(replicas)]
        listed = manifest("EndpointSlice", name, namespace, metadata={"uid": "slice", "labels": {SERVICE_LABEL: name}})
        self.add(listed | {"endpoints": endpoints})
