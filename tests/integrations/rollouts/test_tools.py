from dataclasses import replace

import anyio
import pytest

from mergeops.core.clusters import Binding
from mergeops.integrations.rollouts.client import API_VERSION, HASH_LABEL
from mergeops.kube.live import Live
from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests.fakes.kubernetes import FakeKubernetes
from tests.integrations.rollouts.progressive import GATE, TIMER, paused, rollout, running, web, weight

TOKEN = "Bearer not-for-the-model"


def owned(api_version, kind, pod_hash, owner="one", **parts):
    metadata = {"name": f"web-{pod_hash}", "namespace": "shop", "labels": {HASH_LABEL: pod_hash}}
    metadata |= {"ownerReferences": [{"uid": owner}], "creationTimestamp": "2020-01-01T00:00:00Z"}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **parts}


def replica_set(pod_hash, pods, owner="one"):
    return owned("apps/v1", "ReplicaSet", pod_hash, owner, spec=web(pods)["spec"], status={"availableReplicas": pods})


@pytest.fixture
def read(workspace_of, tmp_path):
    with FakeKubernetes() as api:
        live = Live({"main": api.cluster(tmp_path)}, Binding(clusters=["main"], namespaces=["shop"]))
        toolbox = Toolbox(replace(workspace_of({"README.md": "Infra"}), live=live), built_in_tools("rollouts").tools)

        def call(objects, tool, **arguments):
            api.add(*objects)
            return anyio.run(toolbox.call, tool, arguments).text

        yield call


def test_the_status_tells_the_wanted_weight_from_the_actual_one(read):
    sets = (replica_set("old", 3), replica_set("new", 1), replica_set("foreign", 9, owner="two"))
    text = read([paused(weight(5), TIMER, weight(50), GATE), *sets], "rollouts_status", rollout="web")
    for fact in (
        "goes on by itself after 10m",
        "new revision: 5%",
        "pods: 25% (1 of 4)",
        "2 | pause for 10m | current",
    ):
        assert fact in text


def test_trouble_comes_first_and_other_namespaces_not_at_all(read):
    broken, foreign = running(rollout(name="worker"), phase="Degraded"), running(rollout(name="vault"))
    foreign["metadata"]["namespace"] = "bank"
    text = read([paused(weight(5), GATE), broken, foreign], "rollouts_list")
    assert text.index("worker") < text.index("web | canary | Paused | step 2 of 2, 5%") and "vault" not in text
    for tool in ("rollouts_status", "rollouts_analysis"):
        assert "outside this repository's scope" in read([], tool, rollout="vault", namespace="bank")


def test_an_analysis_shows_its_measurements_and_no_credentials(read):
    provider = {"prometheus": {"query": "errors", "headers": [{"key": "X-Auth", "value": TOKEN}]}}
    metric = {"name": "errors", "provider": provider, "successCondition": "result[0] < 0.01"}
    measured = {
        "name": "errors",
        "phase": "Failed",
        "failed": 1,
        "measurements": [{"phase": "Failed", "value": "[0.2]"}],
    }
    status = {"phase": "Failed", "metricResults": [measured]}
    run = owned(API_VERSION, "AnalysisRun", "new", spec={"metrics": [metric]}, status=status)
    text = read([paused(weight(5), GATE), run], "rollouts_analysis", rollout="web")
    for fact in ("the newest revision", "Failed (1 failed)", "query: errors", "result[0] < 0.01", "Failed | [0.2]"):
        assert fact in text
    assert TOKEN not in text
