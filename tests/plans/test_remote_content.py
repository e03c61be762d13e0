"""kubectl applies all of a target's objects, so a plan must notice when a remote source changes any of them."""

from datetime import timedelta

import pytest

from mergeops.contracts.scope import Scope
from mergeops.core.clusters import Cluster, Identity
from mergeops.core.settings import load_settings
from mergeops.flows.planning import catalog_at
from mergeops.plans.build import build_plan
from mergeops.plans.edits import Scale
from mergeops.repo.config import load_config
from tests.fakes.charts import FakeChartHost
from tests.planning import NOW
from tests.samples import chart, deployment, dump, kustomization, manifest

pytestmark = pytest.mark.usefixtures("fetching")


def settings(mode):
    return dump(manifest("ConfigMap", "settings", data={"mode": mode}))


@pytest.fixture
def digester(snapshot_of):
    """Gives a function that plans the same change on the same commit, each time with a new fetcher."""

    def for_kustomization(text):
        config = "apps: [{name: api, environment: dev, delivery: kubectl, namespace: shop}]"
        main = snapshot_of(
            {".github/mergeops.yaml": config, "api/dev/api.yaml": deployment(), "api/dev/kustomization.yaml": text}
        )
        scope = Scope({"main": Cluster(reader=Identity())}, lambda _: None)

        def digest():
            catalog, actions = catalog_at(load_settings(), main, load_config(main)), [Scale(app="api", replicas=5)]
            return build_plan("test", "Scale", actions, catalog, scope, NOW, timedelta(hours=1)).plan.digest

        return digest

    return for_kustomization


def test_a_remote_branch_that_moves(digester, git_host):
    base = git_host.add("acme/base", {"kustomization.yaml": kustomization("a.yaml"), "a.yaml": settings("safe")})
    digest = digester(kustomization("api.yaml", f"{git_host.url}/acme/base.git?ref=main"))
    planned = digest()
    base.commit({"README.md": "Changes no object."})
    assert digest() == planned
    base.commit({"a.yaml": settings("unsafe")})
    assert digest() != planned


def test_a_chart_that_is_published_again(digester):
    with FakeChartHost() as host:
        host.publish("1.0.0", chart("db", settings("safe")), "db")
        digest = digester(kustomization("api.yaml", helmCharts=[{"name": "db", "repo": host.url, "version": "1.0.0"}]))
        planned = digest()
        host.publish("1.0.0", chart("db", settings("unsafe")), "db")
        assert digest() != planned
