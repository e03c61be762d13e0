"""Repositories in which every tenant runs one service in three environments, from a shared base or a shared chart.

Each comes with a change to the shared part: a higher memory limit, and a container that may gain privileges. One
tenant in seven sets its own limit in production, so the change does not reach all targets alike.
"""

from typing import NamedTuple

from tests.samples import URL, dump, example, kustomization, manifest

ENVIRONMENTS = ("dev", "staging", "production")
CHART = "charts/checkout"


class Fleet(NamedTuple):
    files: dict
    change: dict
    commands: list
    """Those that render its targets, when run at its top."""


def of_overlays(targets):
    files, commands = {f"base/{name}": text for name, text in BASE.items()}, []
    for number, tenant, environment in _targets(targets):
        folder = f"tenants/{tenant}/{environment}"
        files |= {f"{folder}/{name}": text for name, text in _overlay(number, tenant, environment).items()}
        commands.append(["kustomize", "build", folder])
    files["argocd/tenants.yaml"] = _application_set({"path": "{{.path.path}}"})
    return Fleet(files, _changed(files, "base/deployment.yaml"), commands)


def of_releases(targets):
    files, commands = {path: text for path, text in example().items() if path.startswith(f"{CHART}/")}, []
    files = {path: text for path, text in files.items() if "/values-" not in path}
    for number, tenant, environment in _targets(targets):
        path = f"tenants/{tenant}/{environment}/values.yaml"
        files[path] = dump(_values(number, tenant, environment))
        commands.append(["helm", "template", tenant, CHART, f"--namespace={tenant}-{environment}", f"--values={path}"])
    helm = {"releaseName": "{{index .path.segments 1}}", "valueFiles": ["/{{.path.path}}/values.yaml"]}
    files["argocd/tenants.yaml"] = _application_set({"path": CHART, "helm": helm})
    return Fleet(files, _changed(files, f"{CHART}/values.yaml"), commands)


def _targets(count):
    return [(n // 3, f"tenant{n // 3:03}", ENVIRONMENTS[n % 3]) for n in range(count)]


def _changed(files, path):
    before_limit, _, rest = files[path].rpartition("memory: 256Mi")
    text = f"{before_limit}memory: 384Mi{rest}"
    return {path: text.replace("allowPrivilegeEscalation: false", "allowPrivilegeEscalation: true")}


def _application_set(source):
    name = "{{index .path.segments 1}}-{{.path.basename}}"
    spec = {
        "project": "tenants",
        "source": {"repoURL": URL, "targetRevision": "main", **source},
        "destination": {"name": "{{.path.basename}}", "namespace": name},
        "syncPolicy": {"automated": {"prune": True}},
    }
    generator = {"git": {"repoURL": URL, "revision": "main", "directories": [{"path": "tenants/*/*"}]}}
    template = {"metadata": {"name": name}, "spec": spec}
    body = {"goTemplate": True, "generators": [generator], "template": template}
    return dump(manifest("ApplicationSet", "tenants", "argoproj.io/v1alpha1", spec=body))


def _own_limit(number, environment):
    return {"resources": {"limits": {"memory": "1Gi"}}} if environment == "production" and number % 7 == 3 else {}


def _values(number, tenant, environment):
    return {
        "image": {"tag": f"2.{number % 9}.0"},
        "env": {"TENANT": tenant, "DB_HOST": f"{tenant}.db.{environment}.example.com"},
        "ingress": {"host": f"{tenant}.{environment}.example.com"},
        "autoscaling": {"enabled": environment == "production", "maxReplicas": 4 + number % 5},
        **_own_limit(number, environment),
    }


def _overlay(number, tenant, environment):
    container = {"name": "portal", "env": [{"name": "TENANT", "value": tenant}], **_own_limit(number, environment)}
    patch = manifest("Deployment", "portal", "apps/v1", spec={"template": {"spec": {"containers": [container]}}})
    host = [{"op": "replace", "path": "/spec/rules/0/host", "value": f"{tenant}.{environment}.example.com"}]
    settings = [f"DB_HOST={tenant}.db.{environment}.example.com"]
    return {
        "deployment.yaml": dump(patch),
        "kustomization.yaml": kustomization(
            "../../../base",
            namespace=f"{tenant}-{environment}",
            labels=[{"pairs": {"example.com/tenant": tenant}, "includeTemplates": True}],
            images=[{"name": "registry.example.com/acme/portal", "newTag": f"2.{number % 9}.0"}],
            configMapGenerator=[{"name": "portal", "behavior": "merge", "literals": settings}],
            patches=[{"path": "deployment.yaml"}, {"target": {"kind": "Ingress"}, "patch": dump(host)}],
        ),
    }


DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: portal
spec:
  selector:
    matchLabels:
      app: portal
  template:
    metadata:
      labels:
        app: portal
    spec:
      serviceAccountName: portal
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: portal
          image: registry.example.com/acme/portal:2.0.0
          ports:
            - name: http
              containerPort: 8080
          envFrom:
            - configMapRef:
                name: portal
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
          resources:
            requests:
              cpu: 100m
              memory: 256Mi
            limits:
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
"""
OTHER_OBJECTS = """\
apiVersion: v1
kind: ServiceAccount
metadata: {name: portal}
---
apiVersion: v1
kind: Service
metadata: {name: portal}
spec: {selector: {app: portal}, ports: [{name: http, port: 80, targetPort: http}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: portal}
spec:
  ingressClassName: traefik
  rules:
    - host: portal.example.com
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: portal, port: {name: http}}}}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: portal}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: portal}
  minReplicas: 2
  maxReplicas: 6
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: portal}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: portal}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: portal}
spec:
  podSelector: {matchLabels: {app: portal}}
  ingress: [{from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: traefik}}}], ports: [{port: http}]}]
"""
BASE = {
    "deployment.yaml": DEPLOYMENT,
    "objects.yaml": OTHER_OBJECTS,
    "kustomization.yaml": kustomization(
        "deployment.yaml",
        "objects.yaml",
        configMapGenerator=[{"name": "portal", "literals": ["LOG_LEVEL=info", "TIMEOUT_SECONDS=10"]}],
    ),
}
