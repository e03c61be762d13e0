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
from tests.fakes.flux import FakeFlux
from tests.integrations.flux.objects import SPEC, kustomization, repository
from tests.integrations.flux.render.repositories import shop
from tests.samples import deployment


class Server:
    """mergeops with one cluster, in which Flux has applied the repository's last commit."""

    def __init__(self, api, catalog_of, folder):
        self.api, self._catalog_of, self._folder = api, catalog_of, folder
        self.binding = {"namespaces": ["shop", "flux-system"]}
        self._databases = 0
        self.commit(shop(**SPEC) | {"apps/shop/api.yaml": deployment()})
        api.add(repository(self.revision))
        self.deployed()

    def commit(self, files):
        self.catalog = self._catalog_of(files)
        self.revision = f"main@sha1:{self.catalog.tree.snapshot.commit}"

    def deployed(self, *place, **details):
        """Puts a Kustomization in the cluster. By default it holds nothing, so there are no workloads to wait for."""
        self.api.add(body := kustomization(*place, **{"revision": self.revision, "holds": ()} | details))
        return body

    def bind_to_everything(self):
        self.binding = {"namespaces": ["*"], "cluster_kinds": ["*"]}

    def scope(self):
        identity = self.api.cluster(self._folder).reader
        clusters = {"prod": {"reader": identity, "applier": identity}}
        settings = Settings(clusters=clusters, bindings={"acme/infra": {"clusters": ["prod"], **self.binding}})
        return server_scope(settings, "acme/infra", is_private=True)

    def plan(self, *actions, id="test", scope=None):
        typed, now = list(map(parse_action, actions)), datetime.now(UTC)
        return build_plan(id, "Do it", typed, self.catalog, scope or self.scope()[0], now, timedelta(hours=1)).plan

    def dry_run(self, plan):
        return dry_run(plan.steps, self.scope()[1], self._run(plan))

    def merge(self, plan):
        """Each call has a database of its own, as two people who run `mergeops apply` do."""
        assert not plan.risk.denied, plan.risk.reasons
        self._databases += 1
        effects = Effects(Database(Settings(database_url=f"sqlite:///{self._folder}/{self._databases}.db")))
        landed = Comparison(self.catalog, self.catalog)
        receipt = execute_plan(
            Receipt(plan_id=plan.id, status="ok"), plan, landed, *self.scope(), self._run(plan), effects
        )
        return self.verify(plan, receipt) if receipt.status == "ok" else receipt

    def verify(self, plan, receipt=None):
        receipt = receipt or Receipt(plan_id=plan.id, status="ok")
        return verify_plan(receipt, plan, self.scope()[1], self._run(plan), 0, 0)

    def _run(self, plan):
        return Run(plan.id, self.catalog, lambda _: False)


@pytest.fixture
def api():
    with FakeFlux() as fake:
        yield fake


@pytest.fixture
def server(api, catalog_of, tmp_path):
    return Server(api, catalog_of, tmp_path)
