import pytest

from mergeops.answers.prose import as_answer
from tests.answers.asking import get, source, values
from tests.samples import application, chart, deployment, dump, example, flux_kustomization, kustomization, manifest

PRODUCTION = "charts/checkout/values-production.yaml"


def helm_release(name="cache", version="1.2.3", **values):
    wanted = {"chart": "redis", "version": version, "sourceRef": {"kind": "HelmRepository", "name": "charts"}}
    release = manifest("HelmRelease", name, "helm.toolkit.fluxcd.io/v2", spec={"chart": {"spec": wanted}})
    release["spec"]["values"] = values
    repository = manifest("HelmRepository", "charts", "source.toolkit.fluxcd.io/v1", spec={"url": "https://c.test"})
    return {
        "clusters/production/apps.yaml": flux_kustomization(name, f"./apps/{name}", targetNamespace="shop"),
        f"apps/{name}/kustomization.yaml": kustomization("release.yaml"),
        f"apps/{name}/release.yaml": dump(release, repository),
    }


def test_each_field_of_the_example_has_its_value_and_line(catalog_of):
    catalog = catalog_of(example())
    for name, field, value, path, line in [
        ("checkout", "version", "2.14.1", PRODUCTION, 'tag: "2.14.1"'),
        ("checkout", "memory limit", "768Mi", PRODUCTION, "memory: 768Mi"),
        ("checkout", "hostname", "checkout.shop.example.com", PRODUCTION, "host: checkout.shop.example.com"),
        ("checkout", "LOG_LEVEL", "info", "charts/checkout/values.yaml", "LOG_LEVEL: info"),
        ("checkout", "autoscaling.maxReplicas", 12, PRODUCTION, "maxReplicas: 12"),
        ("checkout", "chart version", "0.8.0", "charts/checkout/Chart.yaml", "version: 0.8.0"),
        ("catalog", "replicas", 4, "apps/catalog/overlays/prod/kustomization.yaml", "count: 4"),
        ("terraform", "log_retention_days", 90, "terraform/environments/production.tfvars", "log_retention_days = 90"),
    ]:
        assert values(catalog, name, field, "prod") == [(value, (path, line))]


def test_a_line_with_the_same_value_that_loses_is_not_named(catalog_of):
    files = chart() | {"charts/api/big.yaml": "size: 1\n"}
    files["argo/api.yaml"] = application("api", path="charts/api", helm={"valueFiles": ["big.yaml"]})
    assert values(catalog_of(files), "api", "replicas") == [(1, ("charts/api/big.yaml", "size: 1"))]


def test_a_parameter_of_an_application_wins(catalog_of):
    declared = application("api", path="charts/api", helm={"parameters": [{"name": "tag", "value": "7.1"}]})
    catalog = catalog_of(chart() | {"argo/api.yaml": declared})
    assert values(catalog, "api", "image") == [("api:7.1", ("argo/api.yaml", "value: '7.1'"))]


def test_an_unfetched_chart_answers_from_its_values_and_says_so(catalog_of):
    catalog = catalog_of(helm_release(replicaCount=3))
    assert values(catalog, "cache", "chart version") == [("1.2.3", ("apps/cache/release.yaml", "version: 1.2.3"))]
    result = get(catalog, "cache", "replicas")
    assert [(each.value, source(catalog, each)[1]) for each in result.values] == [(3, "replicaCount: 3")]
    assert not result.complete and "redis 1.2.3 was not rendered" in result.unread[0].reason


def test_what_an_unfetched_chart_may_set_is_not_called_unset(catalog_of):
    assert get(catalog_of(helm_release()), "cache", "memory limit").status == "not_rendered"


def test_an_unknown_field_gets_the_nearest_names(catalog_of):
    result = get(catalog_of({"api/a.yaml": deployment(env=[{"name": "LOG_LEVEL", "value": "a"}])}), "api", "LOG_LEVL")
    assert (result.status, result.choices[0]) == ("not_found", "LOG_LEVEL")


@pytest.mark.parametrize("field", [None, "variables", "DB_PASSWORD", "url", "args"])
def test_secrets_stay_hidden(catalog_of, field):
    secret = dump(manifest("Secret", "db", stringData={"url": "pg-4711-xyzzy"}))
    workload = deployment(args=["--url=pg-4711-xyzzy"], env=[{"name": "DB_PASSWORD", "value": "xyzzy-0815-plugh"}])
    catalog = catalog_of({"api/a.yaml": f"{secret}---\n{workload}"})
    result = get(catalog, "api", field)
    assert result.values
    assert "xyzzy" not in result.model_dump_json() + as_answer(result, catalog.tree.snapshot).model_dump_json()
