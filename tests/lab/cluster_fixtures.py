"""The lab as mergeops meets a real cluster: a reader that cannot write, an applier, and a git server."""

import json
import os
import secrets
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from mergeops.apply.clusters import Clusters
from mergeops.apply.execute import dry_run, execute, preflight
from mergeops.apply.verify import verify
from mergeops.core.clusters import Cluster, Identity
from mergeops.core.settings import Settings
from mergeops.store.database import Database
from mergeops.store.effects import Effects
from mergeops.store.schema import effects
from tests.integrations.kubernetes.actions.repository import Repository

ACCOUNTS = "mergeops-tests"
IMAGE = "127.0.0.1:5000/busybox"
SERVING = "echo ok > /www/index.html; exec httpd -f -p 8080 -h /www"
# Beyond the built-in `view`. Secrets are only for Helm's history, and are granted in each test's namespace.
READER_RULES = [
    {"apiGroups": [group], "resources": resources, "verbs": ["get", "list"]}
    for group, resources in {
        "": ["nodes", "persistentvolumes"],
        "apiextensions.k8s.io": ["customresourcedefinitions"],
        "argoproj.io": ["applications", "appprojects"],
        "networking.k8s.io": ["ingressclasses"],
        "rbac.authorization.k8s.io": ["roles", "rolebindings", "clusterroles", "clusterrolebindings"],
        "storage.k8s.io": ["storageclasses"],
        "traefik.io": ["ingressroutes", "ingressroutetcps", "middlewares", "traefikservices"],
    }.items()
]
APPLIER_RULES = [
    {"apiGroups": ["argoproj.io"], "resources": ["applications"], "verbs": ["get", "create", "patch", "delete"]},
    {"apiGroups": ["argoproj.io"], "resources": ["appprojects"], "verbs": ["get", "create", "patch"]},
    {"apiGroups": [""], "resources": ["namespaces"], "resourceNames": ["kube-system"], "verbs": ["get"]},
]
HELM_HISTORY_RULES = [{"apiGroups": [""], "resources": ["secrets"], "verbs": ["get", "list"]}]


def lab_state():
    return Path(os.environ["MERGEOPS_LAB"], "state")


def create(kubectl, *objects):
    kubectl("apply", "--server-side", "--force-conflicts", "-f", "-", stdin=yaml.safe_dump_all(objects))


def _role(name, rules):
    return {
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "ClusterRole",
        "metadata": {"name": name},
        "rules": rules,
    }


def _binding(account, role, namespace=None):
    return {
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "RoleBinding" if namespace else "ClusterRoleBinding",
        "metadata": {"name": f"mergeops-{account}-{role}", **({"namespace": namespace} if namespace else {})},
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": role},
        "subjects": [{"kind": "ServiceAccount", "name": account, "namespace": ACCOUNTS}],
    }


@pytest.fixture(scope="session")
def lab_cluster(kubectl, tmp_path_factory):
    """The applier may patch Applications, and change what is in a `namespace` of the fixture below."""
    accounts = ("reader", "applier")
    create(
        kubectl,
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": ACCOUNTS}},
        *(
            {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name, "namespace": ACCOUNTS}}
            for name in accounts
        ),
        _role("mergeops-reader", READER_RULES),
        _role("mergeops-applier", APPLIER_RULES),
        _role("mergeops-helm-history", HELM_HISTORY_RULES),
        _binding("reader", "view"),
        _binding("reader", "mergeops-reader"),
        _binding("applier", "mergeops-applier"),
    )
    folder, identities = tmp_path_factory.mktemp("kubeconfigs"), {}
    for account in accounts:
        config = yaml.safe_load((lab_state() / "admin.kubeconfig").read_text())
        config["users"][0]["user"] = {
            "token": kubectl("create", "token", account, "-n", ACCOUNTS, "--duration=6h").strip()
        }
        (folder / account).touch(0o600)
        (folder / account).write_text(json.dumps(config))
        identities[account] = Identity(kubeconfig=folder / account)
    return Cluster(**identities, uid=kubectl("get", "namespace", "kube-system", "-o", "jsonpath={.metadata.uid}"))


@pytest.fixture
def namespace(kubectl, lab_cluster):
    with new_namespace(kubectl) as name:
        yield name


@contextmanager
def new_namespace(kubectl):
    """Applications that deploy to it, or whose names start with it, are deleted with it."""
    name = f"t{secrets.token_hex(4)}"
    create(
        kubectl,
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}},
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default", "namespace": name}},
        _binding("applier", "edit", name),
        _binding("reader", "mergeops-helm-history", name),
    )
    yield name
    for app in json.loads(kubectl("get", "applications", "-n", "argocd", "-o", "json"))["items"]:
        if app["spec"]["destination"].get("namespace") == name or app["metadata"]["name"].startswith(name):
            kubectl("delete", "application", app["metadata"]["name"], "-n", "argocd", "--wait=false")
    kubectl("delete", "namespace", name, "--wait=false")


@pytest.fixture
def serve_git():
    """Gives the address at which Argo CD reads a local repository, bare or not. It sees new commits at once."""
    links = []

    def serve(path):
        links.append(lab_state() / "git" / secrets.token_hex(6))
        links[-1].symlink_to(Path(path).absolute())
        return f"git://127.0.0.1/{links[-1].name}"

    yield serve
    for link in links:
        link.unlink()


def deployment(name="web", *, tag="1", replicas=1, script="trap exit TERM; sleep 3600 & wait", kind="Deployment"):
    container = {"name": "app", "image": f"{IMAGE}:{tag}", "imagePullPolicy": "Never", "command": ["sh", "-c", script]}
    template = {
        "metadata": {"labels": {"app": name}},
        "spec": {"terminationGracePeriodSeconds": 1, "containers": [container]},
    }
    spec = {"selector": {"matchLabels": {"app": name}}, "template": template}
    spec |= {} if kind == "DaemonSet" else {"replicas": replicas}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def application(name, url, path, namespace, *, auto_sync=False):
    spec = {
        "project": "default",
        "source": {"repoURL": url, "path": path, "targetRevision": "main"},
        "destination": {"server": "https://kubernetes.default.svc", "namespace": namespace},
        **({"syncPolicy": {"automated": {}}} if auto_sync else {}),
    }
    metadata = {"name": name, "namespace": "argocd"}
    return {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": spec}


class Live:
    """Takes actions through the stages that a plan does."""

    def __init__(self, cluster, checkout):
        self.clusters, self.repository = Clusters({"lab": cluster}), Repository(checkout)
        self.reader, self.writer = self.clusters.reader("lab"), self.clusters.writer("lab")
        self.effects = Effects(Database(Settings()))

    def plan(self, action, files=None):
        run = self.repository.merge(files or {})
        prepared = action.prepared(run.catalog, self.reader)
        assert prepared.prepared(run.catalog, self.reader) == prepared
        # What is applied has been through the plan file.
        return type(action).model_validate(yaml.safe_load(yaml.safe_dump(prepared.model_dump(mode="json")))), run

    def apply(self, action, files=None):
        prepared, run = self.plan(action, files)
        return self.carry_out([prepared], prepared.checks(run.catalog), run)

    def deliver(self, files):
        run = self.repository.merge(files)
        return self.carry_out(*self.repository.delivery(run), run)

    def carry_out(self, actions, checks, run):
        """Gives the verdict, and all that was said on the way to it."""
        assert preflight(actions, self.clusters, run, self.effects) == []
        results = dry_run(actions, self.clusters, run) + execute(actions, self.clusters, run, self.effects)
        assert all(each.status == "ok" for each in results), results
        status, verified = self.verify(checks, run)
        return status, "\n".join(f"{each.name}: {each.detail}" for each in (*results, *verified))

    def verify(self, checks, run, timeout=45):
        return verify(checks, self.clusters, run, timeout=timeout, settle=1)

    def lose_result(self, action, run):
        """Executes it, forgets the result as a kill would, and executes it again."""
        (first,) = execute([action], self.clusters, run, self.effects)
        Database(Settings()).write(effects.update().values(result=None))
        assert preflight([action], self.clusters, run, self.effects) == []
        (second,) = execute([action], self.clusters, run, self.effects)
        assert first.status == second.status == "ok", (first, second)


@pytest.fixture
def live(lab_cluster, checkout):
    return Live(lab_cluster, checkout)


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)
