import json
from datetime import UTC, datetime

import pytest

from mergeops.plans.plan import Intent
from tests.fakes.alertmanager import FakeAlertmanager

# A day after the plan files were written, and two before they expire.
WHILE_PLANS_ARE_OPEN = datetime(2026, 1, 2, tzinfo=UTC)


@pytest.fixture
def unexpired(monkeypatch):
    """Judges every plan's expiry at a moment when the released plan files were still open."""
    has_expired = Intent.has_expired
    monkeypatch.setattr(Intent, "has_expired", lambda self, _now: has_expired(self, WHILE_PLANS_ARE_OPEN))


@pytest.fixture
def alertmanager():
    with FakeAlertmanager() as fake:
        yield fake


@pytest.fixture
def bind_clusters(alertmanager, monkeypatch, tmp_path):
    """Gives the server the two clusters that the released one had. Unless told, it cannot reach their Kubernetes."""
    out_of_reach = {"reader": {"kubeconfig": str(tmp_path / "absent")}}
    # Nothing asks Prometheus, but a plan's condition needs an address for it.
    monitoring = {name: {"url": alertmanager.url} for name in ("alertmanager", "alertmanager_applier", "prometheus")}
    binding = {"clusters": ["*"], "namespaces": ["*"], "cluster_kinds": ["*"], "argocd_projects": ["*"]}

    def bind(staging=out_of_reach):
        clusters = {"staging": staging | monitoring, "production": out_of_reach}
        monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps(clusters))
        monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": binding}))

    return bind
