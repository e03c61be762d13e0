"""A chart is rendered without its dashboards to find what it declares, and that changes no result."""

import pytest

from mergeops.apps.catalog import owners
from mergeops.apps.catalog.bulk_templates import without_bulk_templates
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.render import sandbox
from mergeops.apps.tree import Tree
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests import generated_apps
from tests.samples import application, chart, flux_kustomization

TEMPLATE = "root/templates/dashboards.yaml"
DASHBOARDS = generated_apps.DASHBOARDS.replace("$.Values.environment", "`prod`")
FILES = {
    **chart(),
    **chart("root", application("api", path="charts/api")),
    TEMPLATE: DASHBOARDS,
    "root/dashboards/api.json": "{}",
}


@pytest.fixture
def catalog_at(checkout):
    return lambda files: Catalog(Tree(Snapshot(checkout.path, checkout.commit(files), Redactor())), RepoConfig())


@pytest.fixture
def given_to_helm(monkeypatch):
    given, run = [], sandbox.run

    def recording(command, files, *arguments, **options):
        given.append(set(files))
        return run(command, files, *arguments, **options)

    monkeypatch.setattr(sandbox, "run", recording)
    return given


def test_the_targets_are_the_same_without_them(catalog_at, given_to_helm, monkeypatch):
    targets = catalog_at(FILES).targets
    assert given_to_helm
    assert not any("chart/dashboards/api.json" in files for files in given_to_helm)
    monkeypatch.setattr(owners, "without_bulk_templates", lambda tree, target: target)
    assert catalog_at({}).targets == targets
    assert "chart/dashboards/api.json" in given_to_helm[-1]


def test_a_review_shows_a_changed_dashboard(catalog_at):
    (target,) = Comparison(catalog_at(FILES), catalog_at({"root/dashboards/api.json": "[]"})).targets
    assert [(each.resource.kind, each.resource.name) for each in target.changes] == [("ConfigMap", "api")]


def test_what_a_mended_owner_deploys_is_new(catalog_at):
    broken = catalog_at(FILES | {TEMPLATE: DASHBOARDS.replace("`prod`", "$.Values.absent")})
    changes = Comparison(broken, catalog_at(FILES)).targets
    assert {(each.target.app, bool(each.before)) for each in changes} == {("root", True), ("api", False)}


@pytest.mark.parametrize(
    "files",
    [
        {TEMPLATE: DASHBOARDS.replace("kind: ConfigMap", "kind: Secret")},
        {TEMPLATE: DASHBOARDS.replace("kind: ConfigMap", "kind: {{ $.Values.kind }}")},
        {TEMPLATE: f"{DASHBOARDS}---\n{application('more', path='charts/api')}"},
        {TEMPLATE: DASHBOARDS + '---\n{{ .Files.Get "more.yaml" }}\n'},
        {TEMPLATE: DASHBOARDS + '---\n{{ if true }}{{ include "more" . }}{{ end }}\n'},
        {TEMPLATE: DASHBOARDS + '{{ $_ := set .Values "size" 2 }}\n'},
        {TEMPLATE: DASHBOARDS + '{{ if true }}{{ end }}{{ define "more" }}{{ end }}\n'},
        {"root/templates/sum.yaml": '# {{ include (print $.Template.BasePath "/dashboards.yaml") . | sha256sum }}'},
    ],
)
def test_a_template_that_may_do_more_is_kept(catalog_at, files):
    light = catalog_at(FILES)
    (root,) = (each for each in light.targets if each.app == "root")
    assert without_bulk_templates(light.tree, root) != root
    assert without_bulk_templates(catalog_at(files).tree, root) == root


def test_flux_may_read_any_config_map(catalog_at, given_to_helm):
    assert catalog_at(FILES | {"root/templates/flux.yaml": flux_kustomization("queue", "./queue")}).targets
    assert all("chart/dashboards/api.json" in files for files in given_to_helm)
