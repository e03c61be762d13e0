"""Twenty apps of different kinds, sources and deliveries, each with one change that a person makes by hand."""

import json
import shlex
import subprocess
from dataclasses import dataclass, field

import yaml

from tests.harness import eventually
from tests.lab.before_and_after import nothing_more_than
from tests.lab.cluster_fixtures import IMAGE, application, create, deployment

PORTS = [{"name": "http", "port": 80, "targetPort": 8080}]
CHART = {
    "values.yaml": """\
replicaCount: 0
image: {tag: "1"}
logLevel: info
resources: {}
podAnnotations: {}
env: {MODE: fast, REGION: eu}
budget: {enabled: true}
""",
    "templates/app.yaml": """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  labels: {app.kubernetes.io/managed-by: {{ .Release.Service }}}
  annotations:
spec:
  replicas: {{ .Values.replicaCount }}
  strategy:
  selector: {matchLabels: {app: {{ .Release.Name }}}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      terminationGracePeriodSeconds: 1
      securityContext: {}
      containers:
        - name: app
          image: IMAGE:{{ .Values.image.tag }}
          imagePullPolicy:
          command: [sleep, "3600"]
          resources: {{ toJson .Values.resources }}
          env:
            {{- range $name, $value := .Values.env }}
            - {name: {{ $name }}, value: {{ quote $value }}}
            {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data:
  flags: --log-level={{ .Values.logLevel }}
  workers: "4"
{{- if .Values.budget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: {{ .Release.Name }}}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: {{ .Release.Name }}}}}
{{- end }}
""".replace("IMAGE", IMAGE),
}


@dataclass
class App:
    name: str
    delivery: str
    source: str
    """`manifests`, `overlay` or `chart`."""
    by_hand: str
    """The arguments of kubectl."""
    drifts: str
    """The end of the path that must be found. Empty for an object that is deleted."""
    objects: list = field(default_factory=list)
    options: dict = field(default_factory=dict)
    """More of the Application's spec."""


def thing(api_version, kind, name, **parts):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **parts}


def workload(name, kind="Deployment", **container):
    """It runs no pod."""
    body = deployment(name, replicas=0, kind=kind)
    pod = body["spec"]["template"]["spec"]
    pod["containers"][0] |= container
    pod |= {"nodeSelector": {"pool": "none"}} if kind == "DaemonSet" else {}
    return body


def patch(target, body, how="strategic"):
    return f"patch {target} --type={how} -p '{json.dumps(body)}'"


def in_pod(**spec):
    return {"spec": {"template": {"spec": spec}}}


def _claiming(body):
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1024Mi"}}}
    body["spec"] |= {"serviceName": "ledger", "volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": claim}]}
    return body


_ENV = [{"name": "MODE", "value": "fast"}, {"name": "POD", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}]
_JOB = {"spec": {"template": {"spec": workload("x")["spec"]["template"]["spec"] | {"restartPolicy": "Never"}}}}
_SCALED = {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "search"}, "maxReplicas": 3}
_RULE = {"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}
_PATH = {"path": "/", "pathType": "Prefix", "backend": {"service": {"name": "portal", "port": {"number": 80}}}}
_POLICY = {"podSelector": {"matchLabels": {"app": "fence"}}, "ingress": [{"ports": [{"port": 80}]}]}
_SERVER_SIDE = {"syncPolicy": {"syncOptions": ["ServerSideApply=true"]}}
_IGNORING = {"ignoreDifferences": [{"kind": "ConfigMap", "jsonPointers": ["/data/leader"]}]}

APPS = [
    App("cart", "argocd", "manifests", "scale deployment/cart --replicas=1", "spec.replicas", [workload("cart")]),
    App(
        "orders",
        "argocd",
        "overlay",
        "set env deployment/orders DEBUG=1",
        "[name=DEBUG].value",
        [workload("orders", env=_ENV)],
    ),
    App("mail", "helm", "chart", "set resources deployment/mail --limits=memory=64Mi", "limits.memory"),
    App("stock", "argocd", "chart", f"set image deployment/stock app={IMAGE}:2", ".image"),
    App(
        "flags",
        "argocd",
        "manifests",
        patch("configmap/flags", {"data": {"beta": "on", "leader": "b"}}),
        "data.beta",
        [thing("v1", "ConfigMap", "flags", data={"beta": "off", "leader": "a", "empty": ""})],
        _IGNORING,
    ),
    App(
        "ledger",
        "argocd",
        "manifests",
        patch("statefulset/ledger", {"spec": {"minReadySeconds": 5}}),
        "minReadySeconds",
        [_claiming(workload("ledger", "StatefulSet", resources={"requests": {"cpu": 0.1}}))],
        _SERVER_SIDE,
    ),
    App(
        "agent",
        "argocd",
        "overlay",
        patch("daemonset/agent", in_pod(tolerations=[{"operator": "Exists"}])),
        "operator",
        [workload("agent", "DaemonSet")],
    ),
    App(
        "nightly",
        "kubectl",
        "manifests",
        patch("cronjob/nightly", {"spec": {"suspend": True}}),
        "spec.suspend",
        [thing("batch/v1", "CronJob", "nightly", spec={"schedule": "0 3 1 1 *", "jobTemplate": _JOB})],
    ),
    App(
        "front",
        "kubectl",
        "manifests",
        patch("service/front", {"spec": {"ports": [{"port": 80, "targetPort": 9090}]}}),
        "targetPort",
        [thing("v1", "Service", "front", spec={"ports": PORTS, "clusterIP": ""})],
    ),
    App(
        "portal",
        "kubectl",
        "overlay",
        "annotate ingress/portal example.com/timeout=90",
        '"example.com/timeout"]',
        [
            thing(
                "networking.k8s.io/v1",
                "Ingress",
                "portal",
                spec={"rules": [{"host": "a.test", "http": {"paths": [_PATH]}}]},
            ),
            thing("v1", "Service", "portal", spec={"ports": PORTS}),
        ],
    ),
    App(
        "search",
        "external",
        "manifests",
        patch("hpa/search", {"spec": {"maxReplicas": 9}}),
        "maxReplicas",
        [workload("search"), thing("autoscaling/v2", "HorizontalPodAutoscaler", "search", spec=_SCALED)],
    ),
    App(
        "viewer",
        "external",
        "manifests",
        patch("role/viewer", {"rules": [_RULE | {"verbs": ["get", "list"]}]}),
        "verbs",
        [
            thing("rbac.authorization.k8s.io/v1", "Role", "viewer", rules=[_RULE]),
            thing("v1", "ServiceAccount", "viewer"),
        ],
    ),
    App(
        "fence",
        "external",
        "overlay",
        patch("networkpolicy/fence", {"spec": {"ingress": [{"ports": [{"port": 81}]}]}}),
        "port",
        [thing("networking.k8s.io/v1", "NetworkPolicy", "fence", spec=_POLICY)],
    ),
    App("chat", "helm", "chart", "set env deployment/chat REGION-", "[name=REGION].value"),
    App("audit", "helm", "chart", patch("configmap/audit", {"data": {"flags": "--log-level=debug"}}), "data.flags"),
    App("feed", "helm", "chart", "delete pdb/feed", ""),
    App("queue", "argocd", "chart", patch("configmap/queue", {"data": {"workers": "8"}}), "data.workers"),
    App(
        "cache",
        "argocd",
        "manifests",
        "delete configmap/cache",
        "",
        [workload("cache"), thing("v1", "ConfigMap", "cache", data={"size": "1"})],
    ),
    App(
        "pay",
        "kubectl",
        "overlay",
        patch("deployment/pay", in_pod(containers=[{"name": "app", "readinessProbe": None}])),
        "tcpSocket.port",
        [workload("pay", readinessProbe={"tcpSocket": {"port": 80}})],
    ),
    App(
        "quota",
        "argocd",
        "manifests",
        "label resourcequota/quota team=blue",
        "labels.team",
        [
            thing(
                "v1", "ResourceQuota", "quota", spec={"hard": {"requests.storage": "2048Mi", "count/jobs.batch": 1000}}
            )
        ],
    ),
]


class Fleet:
    """Some of those apps in a checkout, deployed by the real tools."""

    def __init__(self, apps, checkout, cli, kubectl, namespace, url):
        self.apps, self.checkout, self.cli, self.kubectl, self.namespace = apps, checkout, cli, kubectl, namespace
        applications = {each.name: self._application(each, url) for each in apps if each.delivery == "argocd"}
        files = {path: text for each in apps for path, text in _files(each).items()}
        files |= {f"argocd/{name}.yaml": yaml.safe_dump(each) for name, each in applications.items()}
        declared = [self._declaration(each) for each in apps if each.delivery != "argocd"]
        checkout.commit(files | {".github/mergeops.yaml": yaml.safe_dump({"apps": declared})})
        create(
            kubectl,
            *(each | {"operation": {"sync": each["spec"].get("syncPolicy", {})}} for each in applications.values()),
        )
        for each in apps:
            self.deploy(each)
        for each in applications.values():
            phase = (
                "get",
                "application",
                each["metadata"]["name"],
                "-n",
                "argocd",
                "-o",
                "jsonpath={..operationState.phase}",
            )
            eventually(lambda phase=phase: kubectl(*phase) == "Succeeded", timeout=180)

    def deploy(self, app):
        """As the team's pipeline would."""
        folder = self.checkout.path / _folder(app)
        if app.delivery == "helm":
            command = ["helm", "install", app.name, folder, "-n", self.namespace, "-f", folder / "values-staging.yaml"]
            subprocess.run(command, check=True, capture_output=True)
        elif app.delivery != "argocd":
            how = ["--server-side", "--field-manager=mergeops"] if app.delivery == "kubectl" else []
            self.kubectl("apply", *how, "-n", self.namespace, "-k" if app.source == "overlay" else "-f", str(folder))

    def change_by_hand(self, app):
        self.kubectl(*shlex.split(app.by_hand), "-n", self.namespace)

    def state(self, app):
        """What the changed object holds, by the cluster's own account. None if it is gone."""
        target = next(each for each in shlex.split(app.by_hand) if "/" in each)
        if not (text := self.kubectl("get", target, "-n", self.namespace, "--ignore-not-found", "-o", "json")):
            return None
        body = json.loads(text)
        marks = {
            key: each for part in ("labels", "annotations") for key, each in body["metadata"].get(part, {}).items()
        }
        own = {key: marks.get(key) for key in ("team", "example.com/timeout")}
        return own, body.get("spec"), body.get("rules"), body.get("data", {}) | {"leader": None}

    def drift(self, *arguments):
        return self.cli("drift", *arguments, "--repo", self.checkout.path, "--json")

    def mend(self, app, command):
        """Plans, merges and applies the command. Gives what went wrong, if anything did."""
        where = ("--repo", self.checkout.path, "--json")
        if (planned := self.cli("plan", command, *where)).code:
            return planned.err or planned.out
        self.checkout.git("merge", planned.json["branch"])
        if app.delivery == "external" and planned.json["edited_files"]:
            self.deploy(app)
        with nothing_more_than(planned.json, self.namespace):
            receipt = self.cli("apply", planned.json["id"], "--timeout", "60", *where).json
        return None if receipt["status"] == "ok" else json.dumps(receipt)

    def _application(self, app, url):
        body = application(f"{self.namespace}-{app.name}", url, _folder(app), self.namespace)
        if app.source == "chart":
            body["spec"]["source"]["helm"] = {"releaseName": app.name, "valueFiles": ["values-staging.yaml"]}
        return body | {"spec": body["spec"] | app.options}

    def _declaration(self, app):
        values = {"values": [f"{_folder(app)}/values-staging.yaml"]} if app.source == "chart" else {}
        place = {"environment": "staging", "namespace": self.namespace, "path": _folder(app)}
        return {"name": app.name, "delivery": app.delivery, **place, **values}


def _folder(app):
    return f"charts/{app.name}" if app.source == "chart" else f"apps/{app.name}/staging"


def _files(app):
    folder, manifests = _folder(app), yaml.safe_dump_all(app.objects)
    if app.source == "manifests":
        return {f"{folder}/all.yaml": manifests}
    if app.source == "overlay":
        base = {
            f"apps/{app.name}/base/all.yaml": manifests,
            f"apps/{app.name}/base/kustomization.yaml": "resources: [all.yaml]\n",
        }
        return base | {f"{folder}/kustomization.yaml": "resources: [../base]\n"}
    own = {
        "Chart.yaml": f"{{apiVersion: v2, name: {app.name}, version: 1.0.0}}\n",
        "values-staging.yaml": "logLevel: warn\n",
    }
    return {f"{folder}/{path}": text for path, text in (CHART | own).items()}


def trial(fleet):
    """For each question, the apps for which the answer was wrong, each with what happened."""
    wrong = {"freshly synced": _remaining(fleet), "found": {}, "restored": {}, "adopted": {}}
    for verb, outcome in (("restore", "restored"), ("adopt", "adopted")):
        in_git = {each.name: fleet.state(each) for each in fleet.apps}
        for app in fleet.apps:
            fleet.change_by_hand(app)
        by_name = {each["name"]: each for each in fleet.drift().json["drift"]}
        for app in fleet.apps:
            entry, wanted = by_name.get(app.name), in_git[app.name] if verb == "restore" else fleet.state(app)
            if verb == "restore" and not _is_found(app, entry):
                wrong["found"][app.name] = entry
            if problem := fleet.mend(app, entry[verb]) if entry else "It was not found.":
                wrong[outcome][app.name] = problem
            elif (state := fleet.state(app)) != wanted:
                wrong[outcome][app.name] = f"{state} is not {wanted}"
        wrong[outcome] = _remaining(fleet) | wrong[outcome]
    return wrong


def _is_found(app, entry):
    if not entry or not app.drifts:
        return bool(entry and entry["missing"])
    named = [each for each in entry["fields"] if each["path"].endswith(app.drifts)]
    return bool(named) and all(each["live"] is None or each["manager"].startswith("kubectl") for each in named)


def _remaining(fleet):
    report = fleet.drift().json
    assert report["in_step"], report
    return {
        each.get("name") or each["app"]: each for key in ("drift", "unknown", "in_progress") for each in report[key]
    }
