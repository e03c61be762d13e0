"""With no cluster, nothing is said to be fine."""

import json
import socket
import subprocess
import sys

import pytest

from mergeops.apply.clusters import Clusters
from mergeops.apply.execute import dry_run, execute, preflight
from mergeops.apply.verify import verify
from mergeops.core.clusters import Cluster, Identity
from mergeops.core.settings import Settings
from mergeops.integrations.kubernetes.actions.restart import Restart
from mergeops.store.database import Database
from mergeops.store.effects import Effects

RESTART = Restart(kind="Deployment", name="web", namespace="shop")


@pytest.fixture(params=["refuses", "has no kubeconfig"])
def identity(request, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        config = {
            "current-context": "c",
            "contexts": [{"name": "c", "context": {"cluster": "c"}}],
            "clusters": [{"name": "c", "cluster": {"server": f"https://127.0.0.1:{closed.getsockname()[1]}"}}],
        }
        if request.param == "refuses":
            (tmp_path / "kubeconfig").write_text(json.dumps(config))
        yield Identity(kubeconfig=tmp_path / "kubeconfig")


def test_each_stage_says_so(identity, repository):
    clusters, run = Clusters({"far": Cluster(reader=identity, applier=identity)}), repository.merge({})
    effects = Effects(Database(Settings()))
    assert clusters.reachable_reader(None) is None
    assert [each.status for each in dry_run([RESTART], clusters, run)] == ["skipped"]
    assert [each.status for each in preflight([RESTART], clusters, run, effects)] == ["pending"]
    assert [each.status for each in execute([RESTART, RESTART], clusters, run, effects)] == ["pending", "skipped"]
    status, (result,) = verify(RESTART.checks(run.catalog), clusters, run, timeout=0, settle=0)
    assert status == "pending" and "out of reach" in result.detail


@pytest.mark.slow
def test_importing_loads_no_kubernetes_client():
    modules = "mergeops.apply.execute, mergeops.integrations.kubernetes.deploy"
    script = f"import sys, {modules}; sys.exit('kubernetes' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
