"""Whole reviews and plans of changes that cannot be applied."""

import pytest

from mergeops.core.settings import load_settings
from mergeops.flows.review import compare, review_by_rules
from mergeops.repo.config import load_config
from tests.fakes.kubernetes import FakeKubernetes
from tests.planning import scope_of
from tests.samples import application, chart, deployment, dump, kustomization, line_of, manifest

PATH = "apps/shop/production/app.yaml"
APP = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 3
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop, tier: pod}
    spec:
      containers:
        - name: web
          image: registry.example/shop:1.2.3
          imagePullPolicy: Always
          readinessProbe: {httpGet: {path: /, port: 8080}}
          resources:
            requests:
              memory: 256Mi
            limits:
              memory: 512Mi
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: shop}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: shop}}}
"""
NEWER_FIELD = dump(manifest("Service", "shop", spec={"clusterIP": "None", "trafficDistribution": "PreferClose"}))


@pytest.mark.parametrize(
    ("old", "new", "rule", "is_fixed"),
    [
        ("replicas: 3", "replicas: three", "invalid/type", False),
        ("readinessProbe", "readynessProbe", "invalid/unknown-field", True),
        ("policy/v1", "policy/v1beta1", "invalid/api", True),
        ("app: shop, tier", "app: store, tier", "invalid/value", False),
        ("512Mi", "128Mi", "invalid/value", False),
        ("512Mi", "512MB", "invalid/value", True),
        ("Always", "Allways", "invalid/value", True),
        ("kind: Deployment", "kind: Deploymnet", "invalid/api", True),
    ],
)
def test_one_edit_is_one_finding_on_its_line(reviewed, old, new, rule, is_fixed):
    edited = APP.replace(old, new)
    (finding,) = reviewed({PATH: APP}, {PATH: edited}).findings
    assert (finding.rule, finding.severity, finding.line) == (rule, "high", line_of(edited, new))
    assert finding.suggestion == (APP.split("\n")[finding.line - 1] if is_fixed else None)


def test_an_old_mistake_is_not_reported_again(reviewed):
    broken = APP.replace("readinessProbe", "readynessProbe")
    assert reviewed({PATH: broken}, {PATH: broken.replace("1.2.3", "1.2.4")}).findings == []


@pytest.mark.parametrize("key", ["kind", "apiVersion"])
@pytest.mark.parametrize(
    ("path", "text", "others"),
    [
        (PATH, APP, {}),
        (PATH, APP.partition("---")[0], {}),
        (PATH, APP, {"apps/shop/production/kustomization.yaml": kustomization("app.yaml")}),
        (PATH, APP, {"argo/shop.yaml": application("shop", path="apps/shop/production")}),
        ("charts/api/templates/app.yaml", APP, chart()),
    ],
    ids=["manifests", "alone", "kustomize", "argocd", "helm"],
)
def test_a_lost_header_line_breaks_the_target_and_removes_nothing(reviewed, key, path, text, others):
    line = next(each for each in text.splitlines(keepends=True) if each.startswith(key))
    review = reviewed(others | {path: text}, {path: text.replace(line, "", 1)})
    (finding,) = review.findings
    assert (finding.rule, finding.side, finding.line) == ("render/broken", "base", line_of(text, line.strip()))
    assert key in finding.message
    assert [each for each in review.changes if each.change == "removed"] == []


def test_the_config_gives_each_environment_its_version(reviewed):
    config = "kubernetes_version: 1.30\nenvironments:\n  prod:\n    kubernetes_version: v1.29.4\n"
    paths = ["apps/shop/production/service.yaml", "apps/shop/staging/service.yaml"]
    (finding,) = reviewed({".github/mergeops.yaml": config}, dict.fromkeys(paths, NEWER_FIELD)).findings
    assert finding.path == paths[0]
    assert "is not a field in Kubernetes 1.29" in finding.message


@pytest.mark.parametrize(("config", "rule"), [("", "invalid/api"), ("kubernetes_version: 1.25\n", "api/deprecated")])
def test_the_cluster_tells_its_version_unless_the_config_does(snapshot_of, tmp_path, config, rule):
    spec = {"maxReplicas": 3, "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "shop"}}
    autoscaler = dump(manifest("HorizontalPodAutoscaler", "shop", "autoscaling/v2beta2", spec=spec))
    base = snapshot_of({".github/mergeops.yaml": config, PATH: deployment("shop")})
    head = snapshot_of({"apps/shop/production/autoscaler.yaml": autoscaler})
    with FakeKubernetes() as cluster:
        scope = scope_of("main", cluster.cluster(tmp_path))
        review = review_by_rules(compare(load_settings(), load_config(base), base, head), scope)
    assert [each.rule for each in review.findings if "1.26" in each.message] == [rule]


def test_a_new_chart_may_leave_values_to_its_pipeline(reviewed):
    image = "'registry.example/shop:{{ .Values.release }}'"
    template = APP.replace("registry.example/shop:1.2.3", image).replace("Always", "Sometimes")
    assert [
        each.rule for each in reviewed({"README.md": ""}, chart(template=template)).findings if each.severity == "high"
    ] == ["invalid/value"]


def test_a_reference_in_a_missing_charts_values_is_no_object(reviewed):
    def app(name):
        values = {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}}
        source = {"repoURL": "https://charts.example", "chart": "a", "targetRevision": "1.0.0"}
        return {"app.yaml": application("a", helm={"valuesObject": values}, **source)}

    assert reviewed(app("one"), app("two")).findings == []
