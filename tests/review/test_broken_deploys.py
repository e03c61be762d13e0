"""A healthy production app, and the single edits that break it. Each is one finding, in the app that it breaks."""

from tests.samples import line_of

APP = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, namespace: NS}
spec:
  replicas: 3
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop, tier: pod}}
    spec:
      serviceAccountName: shop-sa
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: web
          image: registry.example/shop:1.2.3
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          ports: [{name: http, containerPort: 8080}]
          envFrom: [{configMapRef: {name: shop-settings}}]
          readinessProbe: {httpGet: {path: /, port: http}}
          resources: {requests: {memory: 256Mi}, limits: {memory: 512Mi}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: shop-sa, namespace: NS}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop-settings, namespace: NS}
data: {MODE: live}
---
apiVersion: v1
kind: Service
metadata: {name: shop, namespace: NS}
spec:
  selector: {app: shop}
  ports: [{port: 80, targetPort: http}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop, namespace: NS}
spec:
  rules:
    - host: shop.example
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: shop, port: {number: 80}}}}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: shop, namespace: NS}
spec: {minReplicas: 3, maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: shop, namespace: NS}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: shop}}}
"""
# The text that is replaced, its replacement, and the finding.
EDITS = {
    "wrong-type": ("replicas: 3", "replicas: three", "high invalid/type"),
    "misspelt-field": ("readinessProbe", "readynessProbe", "high invalid/unknown-field"),
    "removed-api": ("policy/v1", "policy/v1beta1", "high invalid/api"),
    "pod-labels": ("app: shop, tier", "app: store, tier", "high invalid/value"),
    "service-selector": ("selector: {app: shop}", "selector: {app: store}", "high reference/unresolved"),
    "target-port": ("targetPort: http", "targetPort: web", "high reference/unresolved"),
    "ingress-backend": ("service: {name: shop", "service: {name: store", "high reference/unresolved"),
    "configmap-renamed": ("metadata: {name: shop-settings", "metadata: {name: shop-conf", "high reference/unresolved"),
    "account-renamed": ("metadata: {name: shop-sa", "metadata: {name: shop-id", "high reference/unresolved"),
    "hpa-target": ("Deployment, name: shop", "Deployment, name: store", "high reference/unresolved"),
    "pdb-blocks-drain": ("maxUnavailable: 1", "maxUnavailable: 0", "medium harm/blocked-drain"),
    "probe-port": ("path: /, port: http", "path: /, port: web", "high harm/probe-port"),
    "limit-below-request": ("512Mi", "128Mi", "high invalid/value"),
    "millibytes": ("256Mi}, limits: {memory: 512Mi", "256m}, limits: {memory: 512m", "high harm/wrong-unit"),
    "kind-typo": ("kind: Deployment\n", "kind: Deploymnet\n", "high invalid/api"),
    "kind-line-lost": ("kind: Deployment\n", "", "high render/broken"),
}


def test_each_of_many_broken_apps_gets_its_own_finding(reviewed):
    base, change, expected = {}, {}, []
    for app, (old, new, finding) in EDITS.items():
        path = f"apps/{app}/production/app.yaml"
        base[path] = APP.replace("NS", app)
        change[path] = base[path].replace(old, new)
        expected.append((path, line_of(APP, old.strip()), finding))

    findings = reviewed(base, change).findings

    assert sorted((each.path, each.line, f"{each.severity} {each.rule}") for each in findings) == sorted(expected)
