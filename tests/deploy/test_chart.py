"""What the chart renders. tests/lab/test_chart.py installs it."""

from functools import cache

import pytest
import yaml

from mergeops.core.clusters import Identity
from mergeops.core.settings import load_settings
from tests.deploy.chart import CHART, ROLES, example_values, helm, rights_in
from tests.harness import PROJECT, files_in


def render(values):
    finished = helm("template", "--namespace=mergeops", "mergeops", values=values)
    assert finished.returncode == 0, finished.stderr
    return {(each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(finished.stdout) if each}


@cache
def example():
    return render(example_values())


def pod_of(objects, role):
    return objects["Deployment", f"mergeops-{role}"]["spec"]["template"]


def selected(objects, labels):
    return [each for each in ROLES if labels.items() <= pod_of(objects, each)["metadata"]["labels"].items()]


def secrets_of(pod):
    """A Secret's name for the whole of it, or else NAME/KEY."""
    (container,) = pod["spec"]["containers"]
    variables = (each["valueFrom"]["secretKeyRef"] for each in container["env"] if "valueFrom" in each)
    found = {f"{each['name']}/{each['key']}" for each in variables}
    for volume in (each["secret"] for each in pod["spec"]["volumes"] if "secret" in each):
        found |= {f"{volume['secretName']}/{each['key']}" for each in volume.get("items", ())} or {volume["secretName"]}
    return found


@pytest.fixture
def settings_of(tmp_path, monkeypatch):
    def load(objects):
        (tmp_path / "settings.toml").write_text(objects["ConfigMap", "mergeops"]["data"]["settings.toml"])
        monkeypatch.setenv("MERGEOPS_SETTINGS_FILE", str(tmp_path / "settings.toml"))
        return load_settings()

    return load


def test_the_manuals_example_gives_settings_whose_files_are_mounted(settings_of):
    settings = settings_of(example())
    here, there = settings.clusters["in-cluster"], settings.clusters["eu"]
    assert (here.reader, here.applier, here.prometheus.url) == (
        Identity(),
        Identity(),
        "http://prometheus.monitoring:9090",
    )
    assert settings.bindings["acme/infra"].namespaces == ["shop", "payments"]
    mounts = {each["mountPath"] for each in pod_of(example(), "applier")["spec"]["containers"][0]["volumeMounts"]}
    assert {str(there.reader.kubeconfig.parent), str(there.applier.kubeconfig.parent)} <= mounts


def test_each_role_holds_only_its_own_secrets():
    both = {"mergeops/github-app-id", "mergeops/github-private-key", "mergeops/database-url", "eu-reader"}
    for_reading = {"mergeops/github-webhook-secret", "mergeops-model/anthropic-api-key"}
    assert secrets_of(pod_of(example(), "reader")) == both | for_reading
    assert secrets_of(pod_of(example(), "applier")) == both | {"eu-applier"}
    assert "Secret" not in {kind for kind, _ in example()}


def test_new_settings_restart_the_pods_and_jobs_get_their_time(settings_of):
    objects = render({"settings": {"shutdown_seconds": 90.5, "max_turns": 8, "deep_model": 'a "b"\nc'}})
    settings = settings_of(objects)
    assert (settings.max_turns, settings.deep_model) == (8, 'a "b"\nc')
    assert settings.clusters["in-cluster"].applier is None
    for role in ROLES:
        assert pod_of(objects, role)["spec"]["terminationGracePeriodSeconds"] > settings.shutdown_seconds + 10
        assert pod_of(objects, role)["metadata"]["annotations"] != pod_of(example(), role)["metadata"]["annotations"]


def test_it_can_leave_its_own_cluster_alone(settings_of):
    objects = render({"cluster": {"name": ""}})
    assert (settings_of(objects).clusters, [kind for kind, _ in objects if "Role" in kind]) == ({}, [])
    assert pod_of(objects, "reader")["spec"]["automountServiceAccountToken"] is False


def test_only_the_readers_webhooks_are_exposed():
    (rule,) = example()["Ingress", "mergeops"]["spec"]["rules"]
    paths = {each["path"]: each["pathType"] for each in rule["http"]["paths"]}
    assert paths == {"/webhooks/github": "Exact", "/webhooks/alertmanager": "Exact"}
    assert selected(example(), example()["Service", "mergeops"]["spec"]["selector"]) == ["reader"]
    assert all(each["from"] for each in example()["NetworkPolicy", "mergeops-applier"]["spec"]["ingress"])


def test_the_alert_rules_arrive_whole_and_both_roles_are_scraped():
    chosen = {"enabled": True, "labels": {"release": "monitoring"}}
    objects = render({"prometheusRule": chosen, "podMonitor": chosen})
    rule, monitor = objects["PrometheusRule", "mergeops"], objects["PodMonitor", "mergeops"]
    assert rule["spec"] == yaml.safe_load((CHART / "files/alerts.yaml").read_text())
    assert rule["metadata"]["labels"]["release"] == monitor["metadata"]["labels"]["release"] == "monitoring"
    assert selected(objects, monitor["spec"]["selector"]["matchLabels"]) == ["reader", "applier"]


def test_the_reader_has_the_same_rights_as_in_other_clusters():
    _, role, _ = yaml.safe_load_all((PROJECT / "infra/roles/kubernetes-rbac.yaml").read_text())
    assert rights_in(example()["ClusterRole", "mergeops:mergeops-read"]["rules"]) == rights_in(role["rules"])


def other_cluster(**settings):
    reader = {"kubeconfig": "/etc/mergeops/shared/eu/kubeconfig"}
    return {"secretFiles": {"shared": ["eu"]}, "settings": {"clusters": {"eu": {"reader": reader, **settings}}}}


def reader_rule(resource, verb):
    return {"reader": {"extraRules": [{"apiGroups": [""], "resources": [resource], "verbs": [verb]}]}}


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"cluster": {"namespaces": ["shop", "mergeops"]}}, "mergeops' own namespace"),
        ({"cluster": {"helmNamespaces": ["mergeops"]}}, "mergeops' own namespace"),
        ({"cluster": {"argocdNamespace": "mergeops"}}, "mergeops' own namespace"),
        ({"cluster": {"argocdNamespace": "argocd", "helmNamespaces": ["argocd"]}}, "credentials that write"),
        ({"cluster": {"namespace": ["shop"]}}, "schema"),
        (reader_rule("pods", "delete"), "may only get, list and watch"),
        (reader_rule("secrets", "list"), "leads to the applier's credentials"),
        ({"secretFiles": {"applier": ["eu"], "shared": ["eu"]}}, "the reader must not mount it"),
        ({"secretFiles": {"shared": ["all"]}, "secrets": {"anthropicApiKey": {"name": "all"}}}, "the model's key"),
        ({"settings": {"github_webhook_secret": "s3cret"}}, "Name a Secret"),
        (other_cluster(applier={"kubeconfig": "/etc/mergeops/shared/eu/admin"}), "must be /etc/mergeops/applier/"),
        (other_cluster(alertmanager_applier={"token_file": "/etc/mergeops/shared/eu/t"}), "secretFiles.applier"),
        (other_cluster(reader={}), "eu.reader.kubeconfig must be"),
    ],
)
def test_values_that_would_undo_the_separation_are_refused(values, reason):
    finished = helm("template", "--namespace=mergeops", "mergeops", values=values)
    assert finished.returncode and reason in finished.stderr, finished.stderr


def test_mergeops_own_review_finds_nothing_high(reviewed):
    def serious(review):
        assert {each.path for each in review.not_reviewed} <= {".github/mergeops.yaml"}
        return {each.rule for each in review.findings if each.severity in ("high", "critical")}

    app = {"name": "mergeops", "environment": "production", "namespace": "mergeops", "path": "chart"}
    values = example_values() | {"podMonitor": {"enabled": True}}
    files = {f"chart/{path}": content for path, content in files_in(CHART).items()} | {
        ".github/mergeops.yaml": yaml.safe_dump({"apps": [app | {"values": ["values.yaml"]}]}),
        "values.yaml": yaml.safe_dump(values),
    }
    review = reviewed({"README.md": "The shop"}, files)
    assert {"Deployment", "Ingress", "Role"} <= {each.kind for each in review.changes}
    assert serious(review) == set()

    values["applier"]["extraRules"] = [{"apiGroups": [""], "resources": ["pods/exec"], "verbs": ["create"]}]
    assert serious(reviewed({}, {"values.yaml": yaml.safe_dump(values)})) == {"access/rbac-escalation"}
