import subprocess
import sys

import pytest

from tests.samples import example

VALUES = "charts/checkout/values-staging.yaml"


@pytest.fixture(autouse=True)
def branch(checkout, monkeypatch):
    checkout.commit(example())
    checkout.git("switch", "-c", "change")
    checkout.commit(example(VALUES, "replicaCount: 1", "replicaCount: 2\nsecurityContext: {privileged: true}"))
    checkout.git("switch", "main")
    checkout.commit(example("apps/catalog/overlays/prod/kustomization.yaml", "count: 4", "count: 5"))
    checkout.git("switch", "change")
    monkeypatch.chdir(checkout.path)


def test_json_shows_only_what_the_branch_changes(cli):
    result = cli("review", "--base", "main", "--head", "change", "--json")
    assert result.code == 1
    (finding,), (change,) = result.json["findings"], result.json["changes"]
    assert (
        finding.items()
        >= {"rule": "pods/privileged", "path": VALUES, "line": 2, "resource": "Deployment/checkout"}.items()
    )
    assert change.items() >= {"app": "checkout", "environment": "staging", "namespace": "shop-staging"}.items()
    assert change["fields"][0] == {"path": "spec.replicas", "before": 1, "after": 2, "source": f"{VALUES}:1"}


def test_for_people_and_sarif(cli):
    assert f"CRITICAL {VALUES}:2  pods/privileged" in cli("review").out
    (result,) = cli("review", "--sarif").json["runs"][0]["results"]
    place = {"artifactLocation": {"uri": VALUES}, "region": {"startLine": 2}}
    assert (result["level"], result["locations"]) == ("error", [{"physicalLocation": place}])


def test_exit_codes(cli):
    assert cli("review", "--base", "change", "--head", "main").code == 0
    unknown = cli("review", "--base", "--output=x")
    assert (unknown.code, "is not a commit" in unknown.err) == (2, True)


@pytest.mark.slow
def test_a_model_free_review_loads_no_heavy_sdk():
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "mergeops", "review"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in imports.stderr.splitlines()}
    assert "mergeops.review.engine" in loaded
    assert not loaded & {"anthropic", "mcp", "kubernetes", "dbos", "sqlalchemy"}
