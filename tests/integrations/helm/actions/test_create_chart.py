import json
from datetime import UTC, datetime, timedelta

import pytest
import yaml
from pydantic import ValidationError

from mergeops.contracts.scope import Scope
from mergeops.core.errors import InputError
from mergeops.integrations.helm.actions.chart import Install
from mergeops.integrations.helm.actions.create_chart import CreateChart, chart_folder, write_chart
from mergeops.plans.build import build_plan
from mergeops.plans.ops import parse_actions
from mergeops.plans.plan import plan_file, read_plan_file
from tests.samples import application, chart

EMPTY = {"README.md": "Infrastructure"}
WORKER = {"name": "orders", "image": "example.com/orders:1.10"}
AWKWARD = {"ON": "y", "TAG": "1e3", "TEMPLATE": "{{ .Release.Name }}", "LINES": "a: b\n# c\n", "EMPTY": ""}
FULL = WORKER | {
    "description": "Takes orders: fast #1",
    "port": 8080,
    "replicas": 2,
    "args": ["--port", "8080"],
    "probes": {"readiness": "/ready", "liveness": "/live"},
    "env": AWKWARD,
    "env_from_secret_keys": {"DB_PASSWORD": {"secret_name": "orders-db", "key": "password"}},
    "existing_secrets": ["orders-api"],
    "image_pull_secrets": ["registry"],
    "ingress": {"host": "orders.example.com", "tls_secret_name": "orders-tls"},
    "autoscaling": {"max_replicas": 5},
    "disruption_budget": True,
}


def plan(catalog, *actions):
    scope = Scope({}, lambda cluster: None, is_local=True)
    return build_plan("new", "Make it.", actions, catalog, scope, datetime.now(UTC), timedelta(hours=1))


def objects_of(draft):
    (target,) = draft.catalog.targets
    return {each.kind: each.body for each in draft.catalog.rendered(target).resources}


def test_a_full_chart_makes_what_was_described_and_passes_the_review(catalog_of):
    draft = plan(catalog_of(EMPTY), CreateChart(**FULL))
    assert [(each.rule, each.severity) for each in draft.plan.findings] == [("exposure/ingress", "medium")]
    assert "must exist: orders-api, orders-db, orders-tls, registry." in draft.plan.warnings[0]
    assert read_plan_file(plan_file(draft.plan), draft.plan.path).actions == draft.plan.actions

    objects = objects_of(draft)
    assert objects.keys() == {"Deployment", "Service", "Ingress", "HorizontalPodAutoscaler", "PodDisruptionBudget"}
    assert "replicas" not in objects["Deployment"]["spec"]
    assert objects["HorizontalPodAutoscaler"]["spec"]["minReplicas"] == 2
    (container,) = objects["Deployment"]["spec"]["template"]["spec"]["containers"]
    assert (container["image"], container["args"]) == (FULL["image"], FULL["args"])
    assert {each["name"]: each.get("value", each.get("valueFrom")) for each in container["env"]} == AWKWARD | {
        "DB_PASSWORD": {"secretKeyRef": {"name": "orders-db", "key": "password"}}
    }

    values, schema, readme = (
        draft.catalog.tree.text(f"charts/orders/{each}") for each in ("values.yaml", "values.schema.json", "README.md")
    )
    assert yaml.safe_load(values).keys() == json.loads(schema)["properties"].keys() - {"global"}
    assert all(f"`{key}`" in readme for key in yaml.safe_load(values))


def test_a_worker_is_one_deployment_and_nothing_waits_for_it(catalog_of):
    image = f"example.com/orders@sha256:{'a' * 64}"
    draft = plan(catalog_of(EMPTY), CreateChart(name="orders", image=image))
    assert objects_of(draft)["Deployment"]["spec"]["template"]["spec"]["containers"][0]["image"] == image
    assert [each.kind for each in draft.plan.changes] == ["Deployment"]
    assert (draft.plan.findings, draft.plan.checks, draft.plan.risk.level) == ([], [], "low")


def test_a_chart_that_git_already_deploys_is_verified(catalog_of):
    draft = plan(catalog_of({"app.yaml": application("orders", path="charts/orders")}), CreateChart(**WORKER))
    assert draft.plan.checks and not draft.plan.undeployed_charts


def test_the_schema_catches_a_misspelt_key(catalog_of):
    install = Install(release="orders", namespace="shop", chart="charts/orders", values={"replicas": 2})
    with pytest.raises(InputError, match="replicas"):
        plan(catalog_of(EMPTY), CreateChart(**WORKER), install)


def test_a_chart_that_renders_but_fails_the_lint_is_refused(catalog_of, monkeypatch):
    def with_stray_file(name, facts):
        return write_chart(name, facts) | {"templates/stray.md": b""}

    monkeypatch.setattr("mergeops.integrations.helm.actions.create_chart.write_chart", with_stray_file)
    with pytest.raises(InputError, match="linted, 1 chart"):
        CreateChart(**WORKER).edit(catalog_of(EMPTY))


@pytest.mark.parametrize(
    ("charts", "expected"),
    [
        ({"tests/web": "web"}, "charts/orders"),
        ({"helm/web": "web", "helm/api": "api", "infra/x": "x", "helm/web/charts/a": "a"}, "helm/orders"),
        ({"apps/web/chart": "web"}, "apps/orders/chart"),
    ],
)
def test_it_goes_where_the_other_charts_are(catalog_of, charts, expected):
    catalog = catalog_of({f"{folder}/Chart.yaml": f"name: {name}" for folder, name in charts.items()})
    assert chart_folder(catalog, "orders", None) == expected


def test_refusals(catalog_of):
    catalog = catalog_of(chart("charts/api"))
    for changes, problem in [
        ({"name": "api"}, "holds files already"),
        ({"path": "charts/api/more"}, "part of the chart in charts/api"),
        ({"path": "../orders"}, "outside the repository"),
        ({"path": "/"}, "absolute"),
        ({"image": "127.0.0.1:5000/orders"}, "Which version"),
        ({"image": "orders:latest"}, "Which version"),
        ({"image": "orders:1 --privileged"}, "is not a tag"),
        ({"env": {"DB_PASSWORD": "hunter"}}, "DB_PASSWORD is a secret"),
        ({"env": {"URL": "postgres://app:hunter2@db/app"}}, "never holds a secret"),
        ({"args": ["--token", "hunter"]}, "is a secret"),
    ]:
        with pytest.raises(InputError, match=problem):
            plan(catalog, CreateChart(**WORKER | changes))


@pytest.mark.parametrize(
    "changes",
    [
        {"name": "Orders"},
        {"user": 0},
        {"ingress": {"host": "orders.example.com"}},
        {"probes": {"readiness": "/"}},
        {"replicas": 3, "autoscaling": {"max_replicas": 2}},
        {"resources": {"cpu": "2", "cpu_limit": "500m"}},
        {"resources": {"memory": "512m"}},
    ],
)
def test_a_description_that_cannot_work_is_rejected(changes):
    with pytest.raises(ValidationError):
        CreateChart(**WORKER | changes)


def test_an_actions_file_may_leave_whole_numbers_bare():
    text = "- {op: helm.create_chart, name: a, image: 'a:1', env: {PORT: 80, V: %s}, resources: {cpu: 0.5}}"
    (action,) = parse_actions(text % "'1.10'", "actions.yaml")
    assert (action.env, action.resources.cpu) == ({"PORT": "80", "V": "1.10"}, "0.5")
    assert parse_actions(text % "1.10", "actions.yaml") == [action]
