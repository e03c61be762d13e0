"""Traces and logs as an investigation reads them."""

import anyio

from mergeops.core.clusters import Cluster
from mergeops.investigate.result import Subject
from mergeops.investigate.steps import StepRunner
from mergeops.investigate.traces import read_traces_and_logs
from mergeops.secrets.redactor import Redactor
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response
from tests.integrations.tempo.shop import PASSWORD, SLOW, TOKEN


def read(cluster, *workloads, namespace="shop"):
    steps, subject = StepRunner(), Subject(cluster="prod", namespace=namespace, workloads=workloads)
    findings = anyio.run(read_traces_and_logs, cluster, subject, steps, Redactor())
    return {each.rule: each for each in findings}, {each.source: each.reason for each in steps.degraded}


def test_latency_leads_to_a_slow_trace_and_its_logs(shop_cluster):
    found, degraded = read(shop_cluster, "Deployment/checkout")
    assert (list(found), degraded) == (["traces/latency", "traces/slow", "logs/errors"], {})
    assert found["traces/slow"].message == f"Trace {SLOW} took 4 s, 60% of it in checkout SELECT."
    trace, logs = found["traces/slow"].evidence
    assert trace.diagram.startswith("flowchart")
    assert "msg=slow" in logs.excerpt
    assert found["logs/errors"].message == "40 lines report an error in the last 15 minutes, up from 0."
    assert not any(each in repr(found) for each in (PASSWORD, TOKEN, "private", "stock"))


def test_a_whole_namespace_is_read_by_its_slowest_service(shop_cluster):
    found, _ = read(shop_cluster)
    assert "requests to checkout" in found["traces/latency"].message
    assert "logs/errors" in found


def test_a_well_workload_and_an_absent_system_add_nothing(shop_cluster):
    assert read(shop_cluster, "Deployment/prices") == ({}, {})
    assert read(shop_cluster, ".*", '"}') == ({}, {})
    assert read(Cluster(reader={}), "checkout") == ({}, {})


def test_a_system_that_is_down_is_listed_and_stops_nothing(shop_cluster):
    with FakeMonitoring(Response(503, b"starting")) as fake:
        found, degraded = read(Cluster(reader={}, tempo=shop_cluster.tempo, loki={"url": fake.url}), "checkout")
    assert (list(found), degraded) == (["traces/latency", "traces/slow"], {"Loki": "Loki answered 503. starting"})


def test_a_rise_counts_from_threefold():
    class Percentiles(FakeMonitoring):
        def respond(self, request):
            labels = [{"key": "resource.service.name", "value": {"stringValue": "api"}}]
            series = [{"labels": labels, "value": self.answer.pop(0)}] if "metrics" in request.path else []
            return Response.json(200, {"series": series})

    def rules(now, before):
        with Percentiles([now, before]) as fake:
            return list(read(Cluster(reader={}, tempo={"url": fake.url}), "api")[0])

    assert rules(0.375, 0.125) == rules(1, 1) == ["traces/latency"]
    assert rules(0.374, 0.125) == rules(0.99, 0.99) == rules(0.09, 0.001) == []
