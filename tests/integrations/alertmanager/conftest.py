from datetime import UTC, datetime, timedelta

import pytest

from mergeops.apply.execute import dry_run
from mergeops.apps.comparison import Comparison
from mergeops.contracts.run import Run
from mergeops.core.settings import Settings
from mergeops.flows.applying import execute_plan, verify_plan
from mergeops.flows.planning import server_scope
from mergeops.plans.build import build_plan
from mergeops.plans.ops import parse_action
from mergeops.plans.receipt import Receipt
from mergeops.store.database import Database
from mergeops.store.effects import Effects
from tests.fakes.alertmanager import FakeAlertmanager


class Server:
    """Its one cluster has no applier, and a Kubernetes API that is out of reach."""

    def __init__(self, alertmanager, catalog, folder):
        (folder / "write-token").write_text("only-for-writing\n")
        self.cluster = {
            "reader": {"kubeconfig": folder / "absent"},
            "alertmanager": {"url": alertmanager.url},
            "alertmanager_applier": {"url": alertmanager.url, "token_file": folder / "write-token"},
        }
        self.binding = {"clusters": ["prod"], "namespaces": ["shop", "team-*"], "read_only_namespaces": ["docs"]}
        self.is_private, self.catalog = True, catalog
        self.run = Run("test", catalog, lambda _: False)

    @property
    def settings(self):
        return Settings(clusters={"prod": self.cluster}, bindings={"acme/infra": self.binding})

    def scope(self):
        return server_scope(self.settings, "acme/infra", is_private=self.is_private)

    def plan(self, *actions):
        typed, now = list(map(parse_action, actions)), datetime.now(UTC)
        return build_plan("test", "Do it", typed, self.catalog, self.scope()[0], now, timedelta(hours=1)).plan

    def dry_run(self, plan):
        return dry_run(plan.steps, self.scope()[1], self.run)

    def merge(self, plan):
        (scope, clusters), effects = self.scope(), Effects(Database(self.settings))
        landed = Comparison(self.catalog, self.catalog)
        receipt = execute_plan(Receipt(plan_id=plan.id, status="ok"), plan, landed, scope, clusters, self.run, effects)
        return verify_plan(receipt, plan, clusters, self.run, 0, 0) if receipt.status == "ok" else receipt


@pytest.fixture
def alertmanager():
    with FakeAlertmanager() as fake:
        yield fake


@pytest.fixture
def server(alertmanager, catalog_of, tmp_path):
    return Server(alertmanager, catalog_of({"README.md": "Infrastructure"}), tmp_path)
