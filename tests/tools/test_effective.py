import pytest

from tests.samples import application, chart, deployment, dump, example, manifest
from tests.tools.test_toolbox import use


@pytest.mark.parametrize(
    ("app", "environment", "field", "value", "path", "line"),
    [
        ("checkout", "prod", "memory limit", "768Mi", "charts/checkout/values-production.yaml", "    memory: 768Mi"),
        ("checkout", "prod", "image", "2.14.1", "charts/checkout/values-production.yaml", '  tag: "2.14.1"'),
        ("checkout", "prod", "LOG_LEVEL", "info", "charts/checkout/values.yaml", "  LOG_LEVEL: info"),
        ("catalog", "production", "replicas", "4", "apps/catalog/overlays/prod/kustomization.yaml", "    count: 4"),
        ("terraform", "stg", "log retention", "14", "terraform/environments/staging.tfvars", "log_retention_days = 14"),
    ],
)
def test_the_value_in_force_and_the_line_that_sets_it(workspace_of, app, environment, field, value, path, line):
    workspace = workspace_of(example())
    output = use(workspace, "effective_value", app=app, environment=environment, field=field)
    assert f"{value}` [{path}:" in output.text
    assert (output.reads[0].path, workspace.main.lines(path)[output.reads[0].start_line - 1]) == (path, line)


def test_comparing_environments(workspace_of):
    text = use(workspace_of(example()), "compare_environments", app="checkout", one="staging", other="prod").text
    assert "is `debug` [charts/checkout/values-staging.yaml:" in text
    assert "and `info` [charts/checkout/values.yaml:" in text
    assert "`HorizontalPodAutoscaler/checkout` is absent in staging and present in prod" in text


def test_a_history_makes_its_commits_citable(workspace_of):
    workspace_of({"api/a.yaml": deployment(replicas=1)})
    workspace = workspace_of({"api/a.yaml": deployment(replicas=2)})
    output = use(workspace, "value_history", app="api", field="replicas")
    assert f"from `1` to `2` [commit {workspace.main.commit[:7]}]" in output.text
    assert output.reads[0].commit == workspace.main.commit


def test_finding_uses(workspace_of):
    output = use(workspace_of(example()), "find_uses", thing="Service/cart-store")
    assert "checkout uses it in staging, production" in output.text
    assert output.reads[0].path == "charts/checkout/values.yaml"


def test_an_unclear_app_gets_the_choices(workspace_of):
    workspace = workspace_of(example())
    output = use(workspace, "effective_value", app="catalog", environment="qa", field="x")
    assert output.is_error and "`catalog in production`, `catalog in staging`" in output.text
    assert use(workspace, "apps", containing="checkout in s").text.startswith(
        "checkout in staging: namespace shop-staging"
    )


def test_secrets_stay_hidden(workspace_of):
    secret = dump(manifest("Secret", "db", stringData={"url": "pg-4711-xyzzy"}))
    workspace = workspace_of({"api/a.yaml": f"{secret}---\n{deployment(args=['--url=pg-4711-xyzzy'])}"})
    assert "url is `[redacted]`" in use(workspace, "effective_value", app="api", field="url").text
    assert "xyzzy" not in use(workspace, "effective_value", app="api", field="args").text


def test_search_knows_what_a_file_feeds_whatever_it_is_called(workspace_of):
    files = chart("charts/generic") | {"v/a.yaml": "size: 2\n", "v/b.yaml": "size: 9\n", "v/c.yaml": "size: 5\n"}
    for name, values in (("billing-staging", "a"), ("search-prod", "b"), ("billing-prod", "c")):
        files[f"argo/{values}.yaml"] = application(
            name, path="charts/generic", helm={"valueFiles": [f"/v/{values}.yaml"]}
        )
    assert workspace_of(files).search("what size is billing in production?").passages[0].path == "v/c.yaml"
