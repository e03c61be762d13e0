"""The steps and checks that follow a change in git."""

import pytest
import yaml
from pydantic import TypeAdapter

from mergeops.apps.fields import spell
from mergeops.contracts.check import AnyCheck
from tests.lab.cluster_fixtures import application, deployment

URL = "https://example.com/infra.git"


@pytest.fixture
def after(repository):
    def change(base, edits):
        repository.merge(base)
        steps, checks = repository.delivery(repository.merge(edits))
        adapter = TypeAdapter(list[AnyCheck])
        assert adapter.validate_python(yaml.safe_load(yaml.safe_dump(adapter.dump_python(checks)))) == checks
        return steps, checks

    return change


def configured(delivery):
    app = {"name": "web", "path": "web", "namespace": "shop", "delivery": delivery}
    return {".github/mergeops.yaml": {"apps": [app]}, "web/web.yaml": deployment()}


def with_env(**variables):
    body = deployment()
    body["spec"]["template"]["spec"]["containers"][0]["env"] = [{"name": k, "value": v} for k, v in variables.items()]
    return body


def types(checks):
    return [each.type for each in checks]


@pytest.mark.parametrize("auto_sync", [False, True])
def test_argocd_is_synced_without_pruning(after, auto_sync):
    base = {"app.yaml": application("web", URL, "web", "shop", auto_sync=auto_sync), "web/web.yaml": deployment()}
    (sync,), checks = after(base, {"web/web.yaml": deployment(replicas=5)})
    assert (sync.op, sync.prune, sync.at_commit, sync.awaits_spec) == ("argocd.sync", False, True, False)
    assert types(checks) == ["argocd.synced", "fields", "ready"]
    assert checks[1].name == "Deployment/web in shop has the planned spec.replicas"


@pytest.mark.parametrize("revision", ["v1.2.3", "web-1.0.0", "0123abc", "refs/tags/stable", "1.*"])
def test_nothing_follows_for_a_pinned_application(after, revision):
    app = application("web", URL, "web", "shop")
    app["spec"]["source"]["targetRevision"] = revision
    assert after({"app.yaml": app, "web/web.yaml": deployment()}, {"web/web.yaml": deployment(tag="2")}) == ([], [])


def test_the_parent_comes_first(after):
    base = {"root.yaml": application("root", URL, "apps", "argocd"), "web/web.yaml": deployment()}
    base["apps/a.yaml"] = application("a", URL, "web", "shop")
    steps, _ = after(base, {"apps/a.yaml": application("a", URL, "web", "store")})
    assert [(each.app, each.awaits_spec) for each in steps] == [("root", False), ("a", True)]


@pytest.mark.parametrize(("delivery", "ops"), [("external", []), ("kubectl", ["kubernetes.apply"])])
def test_only_configured_deliveries_are_driven(after, delivery, ops):
    steps, checks = after(configured(delivery), {"web/web.yaml": deployment(tag="2")})
    assert ([each.op for each in steps], types(checks)) == (ops, ["fields", "ready"])


@pytest.mark.parametrize(("delivery", "ops"), [("external", []), ("helm", ["helm.upgrade"])])
def test_a_chart_that_the_teams_pipeline_deploys_is_only_verified(after, delivery, ops):
    template = yaml.safe_dump(deployment(replicas="N")).replace(": N\n", ": {{ .Values.replicas }}\n")
    chart = {"web/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}", "web/templates/web.yaml": template}
    steps, checks = after(
        configured(delivery) | chart | {"web/values.yaml": "replicas: 1"}, {"web/values.yaml": "replicas: 2"}
    )
    assert ([each.op for each in steps], types(checks)[-2:]) == (ops, ["fields", "ready"])


def test_flux_is_only_watched(after):
    metadata, spec = {"name": "web", "namespace": "flux-system"}, {"path": "./web", "targetNamespace": "shop"}
    flux = {"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "metadata": metadata, "spec": spec}
    steps, checks = after({"flux/web.yaml": flux, "web/web.yaml": deployment()}, {"web/web.yaml": deployment(tag="2")})
    assert (steps, types(checks)) == ([], ["flux.applied", "fields", "ready"])


def test_checks_hold_no_secret_and_see_a_removed_variable(after):
    base = configured("external") | {"web/web.yaml": with_env(OLD="1")}
    edited = with_env(MODE="fast", DB_PASSWORD="hunter2hunter2", DSN="postgres://app:s3cr3t-value@db/shop")
    _, (fields, _) = after(base, {"web/web.yaml": edited})
    assert "hunter2" not in fields.model_dump_json() and "s3cr3t" not in fields.model_dump_json()
    expected = {spell(each.steps).partition(".env")[2]: each.value for each in fields.fields}
    assert expected.items() >= {("[name=OLD]", None), ("[name=MODE].value", "fast")}


def test_replicas_that_an_autoscaler_owns_are_not_checked(after):
    spec = {"scaleTargetRef": {"kind": "Deployment", "name": "web"}}
    scaler = {
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": {"name": "web"},
        "spec": spec,
    }
    _, checks = after(configured("external") | {"web/hpa.yaml": scaler}, {"web/web.yaml": deployment(replicas=5)})
    assert types(checks) == ["ready"]
