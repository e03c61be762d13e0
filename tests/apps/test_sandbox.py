"""A PR's content is untrusted."""

import json

import pytest

from mergeops.apps.render import sandbox
from tests.fakes.charts import FakeChartHost
from tests.fakes.git import Symlink
from tests.samples import application, archive, chart, deployment, dump, kustomization, manifest

PRIVATE = "not-for-the-pr"


@pytest.fixture
def host():
    with FakeChartHost() as host:
        host.publish("1.0.0")
        yield host


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/kustomization.yaml").write_text(kustomization("a.yaml"))
    (tmp_path / "outside/a.yaml").write_text(dump(manifest("ConfigMap", PRIVATE)))
    return tmp_path / "outside"


@pytest.fixture
def rendered(catalog_of):
    def render(files):
        catalog = catalog_of(files)
        return catalog.rendered(catalog.targets[0])

    return render


def test_nothing_outside_the_snapshot_is_read(rendered, outside):
    climb = "../" * 12 + str(outside)
    attempts = [
        {"k/kustomization.yaml": kustomization(str(outside))},
        {"k/kustomization.yaml": kustomization(climb)},
        {"k/kustomization.yaml": dump({"Resources": [climb]})},
        {"k/kustomization.yaml": kustomization(configMapGenerator=[{"name": "a", "Files": [f"a={climb}/a.yaml"]}])},
        {"k/kustomization.yaml": kustomization("a.yaml"), "k/a.yaml": Symlink(f"{outside}/a.yaml")},
        chart("k")
        | {"k/kustomization.yaml": None, "k/a.yaml": None, "k/templates/b.yaml": Symlink(f"{outside}/a.yaml")},
    ]
    for files in attempts:
        result = rendered(files)
        assert "outside the repository" in result.error
        assert PRIVATE not in repr(result.resources)


def test_no_host_is_reached_unless_the_server_allows_it(rendered, host):
    schema = json.dumps({"$ref": f"{host.url}/schema.json"})
    builtin = {
        "apiVersion": "builtin",
        "kind": "PatchTransformer",
        "metadata": {"name": "p"},
        "path": f"{host.url}/p.yaml",
    }
    assert "was not fetched" in rendered({"k/kustomization.yaml": kustomization(f"{host.url}/a.yaml")}).gaps[0].reason
    patched = rendered({"k/kustomization.yaml": kustomization(patches=[{"path": f"{host.url}/p.yaml"}])})
    assert "was not fetched" in patched.gaps[0].reason
    assert rendered({"k/kustomization.yaml": kustomization(transformers=[dump(builtin)])}).error
    dependency = {"name": "api", "version": "1.0.0", "repository": host.url}
    files = chart("c", dependencies=[dependency]) | {
        "k/kustomization.yaml": None,
        "c/values.schema.json": schema,
        "c/charts/sub-1.0.0.tgz": archive(chart("sub", "") | {"sub/values.schema.json": schema}),
    }
    result = rendered(files)
    assert [each.label for each in result.resources] == ["Deployment/c", "HelmValues/api", "HelmChart/api"]
    assert host.requests == []


def test_an_allowed_host_gives_charts_and_dependencies(catalog_of, host, monkeypatch):
    monkeypatch.setenv("MERGEOPS_FETCH", "true")
    monkeypatch.setenv("MERGEOPS_CHART_HOSTS", host.host)
    inflated = {"name": "api", "repo": host.url, "version": "1.0.0", "releaseName": "b", "valuesInline": {"size": 2}}
    catalog = catalog_of(
        {
            "app.yaml": application("a", repoURL=host.url, chart="api", targetRevision="1.0.0"),
            "k/kustomization.yaml": kustomization(helmCharts=[inflated], namePrefix="k-"),
            **chart(
                "c", "", dependencies=[{"name": "api", "version": "1.x", "repository": f"oci://{host.host}/charts"}]
            ),
        }
    )
    found = [each.label for target in catalog.targets for each in catalog.rendered(target).resources]
    assert found == ["Deployment/a", "Deployment/k-b", "Deployment/c", "Application/a"]


def test_plugins_are_never_run(rendered, tmp_path):
    function = manifest("Run", "x", "example.com/v1")
    function["metadata"]["annotations"] = {"config.kubernetes.io/function": "exec: {path: ./run.sh}"}
    files = {"k/kustomization.yaml": kustomization(generators=["g.yaml"]), "k/g.yaml": dump(function)}
    assert "plugins are never run" in rendered(files | {"k/run.sh": f"touch {tmp_path}/ran"}).gaps[0].reason
    assert not (tmp_path / "ran").exists()


def test_programs_get_no_credentials(monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", PRIVATE)
    environment = sandbox.run(["env"], {})
    assert "HOME=" in environment
    assert PRIVATE not in environment


@pytest.mark.parametrize(
    ("limit", "value", "template", "problem"),
    [
        ("TIMEOUT_SECONDS", 0.3, "{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}", "took longer"),
        ("MAX_OUTPUT_BYTES", 20_000, deployment() + '# {{ repeat 99999 "x" }}', "wrote more"),
        # Linux may let through the one mapping that crosses the limit, and refuses the next.
        (
            "MAX_MEMORY_BYTES",
            2**29,
            '{{ $x := repeat 600000000 "x" }}{{ $y := repeat 600000000 "y" }}{{ $x }}',
            "memory",
        ),
    ],
    ids=["time", "output", "memory"],
)
def test_limits(rendered, monkeypatch, limit, value, template, problem):
    monkeypatch.setattr(sandbox, limit, value)
    assert problem in rendered(chart("c", template)).error


def test_the_same_content_is_rendered_once():
    files = {"marker": b"one"}
    first = sandbox.run(["sh", "-c", "echo $$"], files)
    assert sandbox.run(["sh", "-c", "echo $$"], files) == first
    assert sandbox.run(["sh", "-c", "echo $$"], {"marker": b"two"}) != first
