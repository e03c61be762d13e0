import re
import socket
from pathlib import Path

import jsonschema
import pytest
import yaml

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.tree import Tree
from mergeops.core.settings import Settings
from mergeops.flows.setup.proposal import open_decisions, propose
from mergeops.repo.config import RepoConfig, parse_config
from tests.harness import EXAMPLE, PROJECT, files_in

CONFIG = ".github/mergeops.yaml"
SERVICE = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n"
OVERLAY = "resources: [../../base]\n"
UNMANAGED = {
    "web/base/kustomization.yaml": "resources: [service.yaml]\n",
    "web/base/service.yaml": SERVICE,
    **{f"web/overlays/{name}/kustomization.yaml": OVERLAY for name in ("stg", "prod-eu", "blue", "no")},
    "charts/api/Chart.yaml": "apiVersion: v2\nname: api\nversion: 1.0.0\n",
    "charts/api/values-dev.yaml": "replicas: 1\n",
    "tools/service.yaml": SERVICE,
    ".github/workflows/ci.yaml": "on: push\njobs: {}\n",
}
REMOTE_CHART = """\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: ingress-prod}
spec:
  source: {repoURL: "https://robot:hunter2hunter2@charts.example.com:8443/a", chart: ingress, targetRevision: 1.0.0}
  destination: {namespace: ingress}
"""


def results(snapshot, config):
    catalog = Catalog(Tree(snapshot), config)
    return [(each, catalog.environments.is_production(each.environment)) for each in catalog.targets]


def example():
    return {path: content for path, content in files_in(EXAMPLE).items() if path != CONFIG}


@pytest.mark.parametrize(
    "files",
    [
        example(),
        UNMANAGED,
        {"README.md": "Nothing yet.\n"},
        {f"x/overlays/{name}/kustomization.yaml": "{}" for name in ("a\nreview: 1", "b\u2028c: [", "#: 'é", "\x1b")},
    ],
    ids=["example", "unmanaged", "empty", "odd names"],
)
def test_the_proposal_is_valid_and_changes_no_result(snapshot_of, files):
    snapshot = snapshot_of(files)

    text = propose(snapshot, Settings()).text

    config = parse_config(text.encode())
    assert results(snapshot, config) == results(snapshot, RepoConfig())
    assert config.model_copy(update={"environments": {}}).model_dump() == RepoConfig().model_dump()
    jsonschema.validate(yaml.safe_load(text), yaml.safe_load((PROJECT / "docs/mergeops.schema.json").read_text()))


def test_it_points_out_what_needs_a_decision(snapshot_of):
    proposal = propose(snapshot_of(UNMANAGED), Settings())

    decisions = {each.topic: each for each in proposal.decisions}
    assert list(decisions) == ["environment", "no-environment", "delivery"]
    assert decisions["environment"].environments == ["blue", "no"]
    assert [each["name"] for each in decisions["no-environment"].apps] == ["tools"]
    assert {each["name"]: each["delivery"] for each in decisions["delivery"].apps} == {
        "web": "kubectl",
        "tools": "kubectl",
        "api": "helm",
    }
    assert list(parse_config(proposal.text.encode()).environments) == ["production", "staging", "development"]
    assert proposal.text.count("DECIDE") == 3


def test_taking_every_suggestion_settles_every_decision(snapshot_of):
    snapshot = snapshot_of(UNMANAGED)
    taken = re.sub(r"^( *)# ", r"\1", propose(snapshot, Settings()).text, flags=re.MULTILINE)

    catalog = Catalog(Tree(snapshot), parse_config(taken.encode()))

    assert open_decisions(catalog) == []
    assert not catalog.environments.is_production("no")
    assert catalog.environments.is_production("prod-eu")


def test_a_chart_host_is_named_until_the_server_allows_it(snapshot_of, monkeypatch):
    monkeypatch.setenv("MERGEOPS_FETCH", "true")
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("setup looked up a host"))
    snapshot = snapshot_of({"argocd/ingress.yaml": REMOTE_CHART})

    lists = ("ghcr.io", "*.example.com:8443", "")
    before, *allowing = (propose(snapshot, Settings(chart_hosts=hosts)) for hosts in lists)

    assert (
        "allows them: charts.example.com:8443." in {each.topic: each.text for each in before.decisions}["chart-hosts"]
    )
    assert "hunter2" not in before.model_dump_json()
    assert "chart-hosts" not in [each.topic for after in allowing for each in after.decisions]


def test_alone_it_prints_only_the_file_and_touches_nothing(cli, checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    checkout.commit(UNMANAGED)

    done = cli("setup", "--config-only", "--repo", checkout.path)

    assert done.code == 0
    assert "staging" in parse_config(done.out.encode()).environments
    assert checkout.git("status", "--porcelain") == ""
    assert not (tmp_path / "config").exists()


def test_write_saves_it_may_be_repeated_and_never_overwrites(cli, checkout):
    checkout.commit(UNMANAGED)
    command, file = ("setup", "--config-only", "--write", "--json", "--repo", checkout.path), checkout.path / CONFIG

    first, second = cli(*command), cli(*command)
    assert (first.code, second.code) == (0, 0)
    assert Path(first.json["config"]["written_to"]) == file
    assert file.read_text() == first.json["config"]["text"]

    file.write_text("access: {deny: [someone]}\n")
    third = cli(*command)
    assert (third.code, file.read_text()) == (2, "access: {deny: [someone]}\n")
    assert "never overwritten" in third.err


def test_a_committed_config_is_kept_and_only_what_it_leaves_open_is_asked(cli, checkout):
    settled = "".join(f"  - {{name: {name}, delivery: external}}\n" for name in ("web", "api", "tools"))
    checkout.commit(UNMANAGED | {CONFIG: f"environments: {{staging: {{aliases: [blue]}}}}\napps:\n{settled}"})

    done = cli("setup", "--config-only", "--write", "--repo", checkout.path)

    assert done.code == 0
    assert "their names say nothing: no." in done.out
    assert "`external`" not in done.out
    assert checkout.git("status", "--porcelain") == ""
