"""For the receipts of merges: a repository whose app a test deploys by hand, and a clock for the server's looks."""

import json
import time

import yaml

from mergeops.flows.merges.rounds import look_at_due_receipts
from mergeops.kube.workloads import REVISION
from tests.fakes.kubernetes import FakeKubernetes, ago, manifest

ENVIRONMENTS = ("staging", "production")


class Rounds:
    """The server's timer. Each round reads its settings and its database afresh, as after a restart."""

    def __init__(self, bot):
        self._bot, self._ahead = bot, 0

    def now(self):
        return time.time() + self._ahead

    def after(self, seconds=5):
        self._ahead += seconds
        look_at_due_receipts(self._bot.services, self.now)


def web(tag="1", replicas=1):
    labels = {"app": "web"}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "app", "image": f"shop/web:{tag}"}]}}
    spec = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": pod}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec}


def web_in(environment, **values):
    return {f"web/{environment}/web.yaml": yaml.safe_dump(web(**values))}


def application(environment):
    source = {"repoURL": "https://github.com/acme/infra.git", "path": f"web/{environment}", "targetRevision": "main"}
    destination = {"server": "https://kubernetes.default.svc", "namespace": f"shop-{environment}"}
    return {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": {"name": f"web-{environment}", "namespace": "argocd"},
        "spec": {"project": "shop", "source": source, "destination": destination},
    }


def shop_files(*, with_argo_cd=True):
    files = {path: text for each in ENVIRONMENTS for path, text in web_in(each).items()}
    if with_argo_cd:
        return files | {f"argocd/{each}.yaml": yaml.safe_dump(application(each)) for each in ENVIRONMENTS}
    for each in ENVIRONMENTS:
        files[f"web/{each}/kustomization.yaml"] = f"namespace: shop-{each}\nresources: [web.yaml]\n"
    return files


class ShopCluster(FakeKubernetes):
    def __init__(self, commit):
        super().__init__()
        for each in ENVIRONMENTS:
            self.deploy(each, commit, since=ago(hours=2))

    def settings(self, folder, **binding):
        """The applier is there to show that it is never used: the fake refuses its every write."""
        binding = {"clusters": ["main"], "namespaces": ["shop-*"], "argocd_projects": ["shop"]} | binding
        return {
            "MERGEOPS_CLUSTERS": json.dumps({"main": self.cluster(folder, with_applier=True).model_dump(mode="json")}),
            "MERGEOPS_BINDINGS": json.dumps({"acme/infra": binding}),
        }

    def deploy(self, environment, commit, *, tag="1", replicas=1, since=None):
        """As Argo CD and the controllers would. The tag 404 cannot be pulled, and leaves the old pods standing."""
        namespace, since, is_ready = f"shop-{environment}", since or ago(seconds=-2), tag != "404"
        history = [{"id": 1, "revision": commit}]
        status = {"sync": {"status": "Synced", "revision": commit}, "history": history}
        self.add(application(environment) | {"status": status})

        def owned(kind, name, owner, **parts):
            metadata = {"uid": name, "creationTimestamp": since, "generation": 1, "labels": {"app": "web"}}
            metadata["annotations"] = {REVISION: tag}
            metadata["ownerReferences"] = [{**owner, "uid": owner["name"], "controller": True}] if owner else []
            return manifest(kind, name, namespace, metadata=metadata, **parts)

        spec = web(tag, replicas)["spec"]
        counts = {"replicas": replicas, "updatedReplicas": replicas, "availableReplicas": replicas * is_ready}
        self.add(owned("Deployment", "web", None, spec=spec, status={"observedGeneration": 1, **counts}))
        self.add(owned("ReplicaSet", f"web-{tag}", {"kind": "Deployment", "name": "web"}, spec=spec))
        waiting = {"waiting": {"reason": "ImagePullBackOff", "message": f'Back-off pulling image "shop/web:{tag}"'}}
        container = {"name": "app", "image": f"shop/web:{tag}", "ready": is_ready, "restartCount": 0}
        status = {
            "phase": "Running" if is_ready else "Pending",
            "conditions": [{"type": "Ready", "status": str(is_ready), "lastTransitionTime": since}],
            "containerStatuses": [container | {"state": {"running": {}} if is_ready else waiting}],
        }
        for name in (f"web-{tag}-{n}" for n in range(replicas)):
            if (namespace, name) not in self._objects["Pod"]:
                owner = {"kind": "ReplicaSet", "name": f"web-{tag}"}
                self.add(owned("Pod", name, owner, spec=spec["template"]["spec"], status=status))
