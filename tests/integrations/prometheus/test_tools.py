"""What a real Prometheus does not show on demand. The rest is in the lab's tests."""

import time
from dataclasses import replace

import anyio
import pytest

from mergeops.core.clusters import Binding, Cluster, Endpoint, Identity
from mergeops.kube.live import Live
from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response


@pytest.fixture
def fake():
    with FakeMonitoring({"metadata": {}}) as server:
        yield server


@pytest.fixture
def use(fake, workspace_of):
    clusters = {"prod": Cluster(reader=Identity(), prometheus=Endpoint(url=fake.url))}
    live = Live(clusters, Binding(clusters=["*"], namespaces=["shop"]))
    toolbox = Toolbox(replace(workspace_of({"README.md": ""}), live=live), built_in_tools("prometheus").tools)
    return lambda tool, **arguments: anyio.run(toolbox.call, tool, arguments)


def test_no_tool_is_offered_without_a_prometheus(workspace_of):
    workspace = replace(workspace_of({"README.md": ""}), live=Live({"prod": Cluster(reader=Identity())}))
    assert Toolbox(workspace, built_in_tools("prometheus").tools).definitions() == []


def test_a_range_says_when_each_series_changed_and_draws_no_gap(fake, use):
    start = int(time.time()) - 3600

    def series(name, values):
        return {"metric": {"pod": name}, "values": [[start + 60 * at, str(v)] for at, v in enumerate(values) if v]}

    found = [
        series("noisy", [1, 1.1] * 30 + [1]),
        series("step", [1] * 40 + [9] * 21),
        series("gone", [2] * 20 + [None] * 41),
        series("idle", ["NaN"] * 61),
    ]
    fake.answer["query_range"] = {"resultType": "matrix", "result": found}
    result = use("query_metrics", query="load", last="1h")
    step, gone, noisy, idle = result.text.splitlines()[4:8]
    assert step.endswith(f"rose at {time.strftime('%H:%M:%S', time.gmtime(start + 2400))}, from a mean of 1 to 9")
    assert "no data after" in gone and noisy.endswith("no lasting change") and idle.endswith("never a finite number")
    assert result.evidence[0].diagram.count("line [") == 2 and "Charted: row 1, 3." in result.text
    assert fake.requests[-1][1]["query"] == ['load{namespace=~"shop"}']


@pytest.mark.parametrize(
    ("edge", "past"),
    [
        ({"last": "31d"}, {"last": "32d"}),
        ({"last": "30d", "ago": "1d"}, {"last": "30d", "ago": "25h"}),
        ({"last": "240m", "step": "1m"}, {"last": "241m", "step": "1m"}),
        ({"last": "1h", "step": "1h"}, {"last": "1h", "step": "2h"}),
        ({"ago": "31d"}, {"ago": "32d"}),
        ({"last": "1h"}, {"last": "99999y"}),
        ({"last": "1h"}, {"last": "an hour"}),
    ],
)
def test_past_a_bound_prometheus_is_not_asked(fake, use, edge, past):
    refusal = use("query_metrics", query="up", **past)
    assert refusal.is_error and "failed:" not in refusal.text and fake.requests == []
    fake.answer |= {"query": {"result": []}, "query_range": {"result": []}}
    assert "not a zero" in use("query_metrics", query="up", **edge).text


def test_many_series_are_counted_and_the_highest_shown(fake, use):
    fake.answer["query"] = {"result": [{"metric": {"n": str(n)}, "value": [0, str(n)]} for n in range(500)]}
    text = use("query_metrics", query="load").text
    assert 'VALUE\n{n="499"} | 499' in text and text.endswith("450 more, 500 in all")


def test_partial_data_and_an_outage_are_said(fake, use):
    fake.answer = Response.json(200, {"status": "success", "data": {"result": []}, "warnings": ["a store is down"]})
    assert "Prometheus warns: a store is down" in use("query_metrics", query="count(up)").text
    fake.answer = Response(503)
    assert use("list_scrape_targets").unavailable == ["Prometheus answered 503."]


def test_of_others_rules_only_the_alerts_in_scope_show(fake, use):
    def rule(name, query, *firing):
        alerts = [{"labels": {"namespace": each}, "state": "firing"} for each in firing]
        return {"name": name, "query": query, "type": "alerting", "health": "ok", "alerts": alerts}

    listed = [
        rule("Ours", 'a{namespace="shop"}'),
        rule("Shared", 'hidden{namespace!="x"}', "shop", "bank"),
        rule("HiddenMixed", 'a{namespace="shop"} + a', "bank"),
    ]
    fake.answer["rules"] = {"groups": [{"name": "g", "file": "rules.yml", "rules": listed}]}
    text = use("list_prometheus_rules").text
    assert "Shared | - | ok | 1 firing" in text and "Ours" in text and "hidden" not in text.lower()
    assert "Rules may be missing" in text
