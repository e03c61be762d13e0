import pytest

from mergeops.answers.prose import as_answer
from tests.answers.asking import get, source, values
from tests.samples import (
    TEMPLATE,
    application,
    chart,
    deployment,
    dump,
    example,
    flux_kustomization,
    kustomization,
    manifest,
)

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


def test_a_variable_is_what_the_container_gets(catalog_of):
    settings = dump(manifest("ConfigMap", "settings", data={"LEVEL": "info", "PORT": "80"}))
    sources = [{"configMapRef": {"name": "settings"}}, {"configMapRef": {"name": "settings"}, "prefix": "OLD_"}]
    workload = deployment(env=[{"name": "LEVEL", "value": "debug"}], envFrom=sources)
    catalog = catalog_of({"api/a.yaml": f"{settings}---\n{workload}"})
    found = {name: [value for value, _ in values(catalog, "api", name)] for name in ("LEVEL", "PORT", "OLD_LEVEL")}
    assert found == {"LEVEL": ["debug"], "PORT": ["80"], "OLD_LEVEL": ["info"]}


def test_a_variable_that_may_come_from_a_secret_is_not_called_unset(catalog_of):
    result = get(catalog_of({"api/a.yaml": deployment(envFrom=[{"secretRef": {"name": "db"}}])}), "api", "DB_HOST")
    assert (result.status, result.unread[0].reason) == (
        "not_rendered",
        "It takes all keys of the Secret db as variables.",
    )


def test_a_setting_inside_a_file_or_a_flag(catalog_of):
    settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  app.ini: |\n"
    settings += "    timeout = 30s\n    password = xyzzy-0815-plugh\n"
    workload = deployment(args=["--log-level=warn", "--workers", "8"])
    catalog = catalog_of({"api/a.yaml": workload, "api/c.yaml": settings})
    assert values(catalog, "api", "timeout") == [("30s", ("api/c.yaml", "timeout = 30s"))]
    assert values(catalog, "api", "log-level") == [("warn", ("api/a.yaml", "- --log-level=warn"))]
    assert values(catalog, "api", "--workers") == [("8", ("api/a.yaml", "- '8'"))]
    assert "xyzzy" not in get(catalog, "api", "password").model_dump_json()


def test_one_part_of_a_target_that_holds_many(catalog_of):
    def routed(name):
        backend = {"path": "/", "backend": {"service": {"name": name, "port": {"number": 80}}}}
        spec = {"rules": [{"host": f"{name}.test", "http": {"paths": [backend]}}]}
        return dump(manifest("Service", name), manifest("Ingress", f"to-{name}", "networking.k8s.io/v1", spec=spec))

    releases = [helm_release(name, version)[f"apps/{name}/release.yaml"] for name, version in (("a", "1"), ("b", "2"))]
    parts = [deployment("web", replicas=2), routed("web"), deployment("web-admin", replicas=3), routed("web-admin")]
    parts += [releases[0].partition("---\n")[0], releases[1]]
    catalog = catalog_of(
        {"clusters/production/all.yaml": flux_kustomization("all", "./all"), "all/all.yaml": "---\n".join(parts)}
    )
    assert [each.value for each in get(catalog, "web").values] == ["api:1.0", 2, "web.test"]
    assert get(catalog, "web").complete
    assert [each.value for each in get(catalog, "b", "version").values] == ["2"]


def test_a_value_that_git_does_not_hold_is_marked(catalog_of):
    declared = flux_kustomization("api", "./api", postBuild={"substituteFrom": [{"kind": "Secret", "name": "vars"}]})
    catalog = catalog_of({"clusters/production/api.yaml": declared, "api/a.yaml": deployment(image="api:${TAG}")})
    assert [(each.value, each.is_known) for each in get(catalog, "api", "image").values] == [("api:${TAG}", False)]


def test_a_version_from_files_that_are_not_the_deployed_revision_says_so(catalog_of):
    declared = application("api", path="api", targetRevision="v1.0.0")
    (value,) = get(catalog_of({"argo/api.yaml": declared, "api/a.yaml": deployment()}), "api", "version").values
    assert value.note == "It deploys the revision v1.0.0, and was rendered from this commit's files instead."


def test_the_line_is_found_among_many_with_the_same_value(catalog_of):
    files = chart(template=TEMPLATE.replace(".Values.size", ".Values.z.size"))
    files["charts/api/values.yaml"] += "".join(f"a{each}:\n  replicas: 2\n" for each in range(20)) + "z:\n  size: 2\n"
    assert values(catalog_of(files), "api", "replicas") == [(2, ("charts/api/values.yaml", "size: 2"))]


def test_a_helmfile_release(catalog_of):
    helmfile = "environments:\n  staging: {values: [{size: 2}]}\n  production:\n    values:\n      - size: 6\n---\n"
    helmfile += "releases:\n  - {name: api, chart: ./charts/api, values: [api.yaml.gotmpl]}\n"
    files = chart() | {"helmfile.yaml.gotmpl": helmfile, "api.yaml.gotmpl": "size: {{ .Values.size }}\n"}
    assert values(catalog_of(files), "api", "replicas", "prod") == [(6, ("helmfile.yaml.gotmpl", "- size: 6"))]


def test_a_terragrunt_unit(catalog_of):
    unit = 'terraform {\n  source = "../../../modules/db"\n}\ninputs = {\n  size = "large"\n}\n'
    module = (
        'variable "size" {}\nvariable "zone" {}\nresource "aws_db_instance" "a" {\n  instance_class = var.size\n}\n'
    )
    catalog = catalog_of({"live/production/db/terragrunt.hcl": unit, "modules/db/main.tf": module})
    assert values(catalog, "db", "instance_class") == [
        ("large", ("live/production/db/terragrunt.hcl", 'size = "large"'))
    ]
    assert [each.is_known for each in get(catalog, "db", "zone").values] == [False]


def test_an_unfetched_base_answers_from_what_is_written_over_it(catalog_of):
    def limit(memory):
        container = {"name": "manager", "resources": {"limits": {"memory": memory}}}
        return dump(manifest("Deployment", "api", "apps/v1", spec={"template": {"spec": {"containers": [container]}}}))

    count = {
        "target": {"kind": "Deployment", "name": "api"},
        "patch": "- op: add\n  path: /spec/replicas\n  value: 3\n",
    }
    secret = {"patch": dump(manifest("Secret", "db", stringData={"url": "pg-4711-xyzzy"}))}
    base, overlay = "apps/api/base", "apps/api/overlays/production"
    catalog = catalog_of(
        {
            f"{base}/kustomization.yaml": kustomization(
                "https://git.test/acme/api.git//config?ref=v1",
                images=[{"name": "acme/api", "newTag": "v1.1"}],
                patches=[{"path": "limit.yaml"}, secret],
            ),
            f"{base}/limit.yaml": limit("1Gi"),
            f"{overlay}/kustomization.yaml": kustomization("../../base", patches=[{"path": "limit.yaml"}, count]),
            f"{overlay}/limit.yaml": limit("2Gi"),
        }
    )
    assert values(catalog, "api", "image") == [("acme/api:v1.1", (f"{base}/kustomization.yaml", "newTag: v1.1"))]
    assert values(catalog, "api", "memory limit") == [("2Gi", (f"{overlay}/limit.yaml", "memory: 2Gi"))]
    result = get(catalog, "api", "replicas")
    assert [(each.value, each.note) for each in result.values] == [(3, "Written over a base that was not fetched.")]
    assert not result.complete
    assert [each.value for each in get(catalog, "api", "stringData.url").values] == ["[redacted]"]


def test_a_file_from_windows_gives_the_same_line(catalog_of):
    saved = "\ufeff" + deployment(replicas=4).replace("\n", "\r\n")
    assert values(catalog_of({"api/a.yaml": saved}), "api", "replicas") == [(4, ("api/a.yaml", "replicas: 4"))]


def test_odd_words_find_nothing(catalog_of):
    catalog = catalog_of({"api/a.yaml": deployment()})
    for field in ("(", "[", "...", "*", "\\", "{0}", "名前", "-", "a b c d"):
        assert get(catalog, "api", field).status == "not_found", field
    assert get(catalog, "api", "x" * 1000).summary == "A name or a field can have at most 300 characters."


def test_an_operators_resource_answers_and_another_things_namesake_does_not(catalog_of):
    login = manifest("Keycloak", "login", "k8s.keycloak.org/v1", spec={"instances": 3, "version": "26.1"})
    store = manifest("Database", "store", "acme.test/v1", spec={"backups": {"replicas": 2}})
    catalog = catalog_of({"login/a.yaml": dump(login, store), "store/a.yaml": dump(store)})
    assert [values(catalog, "login", each)[0][0] for each in ("replicas", "version")] == [3, "26.1"]
    assert get(catalog, "store", "replicas").choices == ["spec.backups.replicas"]


def test_a_version_that_is_not_the_apps_own_says_whose_it_is(catalog_of):
    catalog = catalog_of({"api/a.yaml": deployment(), "login/a.yaml": deployment("login", image="postgres:15")})
    labels = [get(catalog, each, "version").values[0].label for each in ("api", "login")]
    assert labels == ["image tag", "image tag of postgres"]
