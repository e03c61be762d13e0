"""Stores that several clusters share."""

import time
from datetime import timedelta

import pytest
from pydantic import ValidationError

from mergeops.core.clusters import Cluster, Endpoint, LokiEndpoint, TempoEndpoint
from mergeops.core.errors import UnreachableError
from mergeops.core.settings import Settings
from mergeops.core.window import Window
from mergeops.integrations.loki.client import Loki
from mergeops.integrations.prometheus.client import Prometheus
from mergeops.integrations.prometheus.scoped import ScopedMetrics
from mergeops.integrations.prometheus.tools.discovery import GetCardinality
from mergeops.integrations.tempo.client import Tempo
from tests import telemetry
from tests.fakes.monitoring import FakeMonitoring

NOTHING = {"query": {"result": []}}


@pytest.mark.parametrize(
    ("ours", "theirs", "is_read"),
    [
        ({}, {}, False),
        ({"labels": {"cluster": "a"}}, {}, False),
        ({"labels": {"cluster": "a"}}, {"labels": {"region": "b"}}, False),
        ({"labels": {"cluster": "a"}}, {"labels": {"cluster": "b"}}, True),
        ({"tenant": "a"}, {"tenant": "b"}, True),
    ],
)
def test_a_store_that_cannot_tell_two_clusters_apart_is_not_asked(ours, theirs, is_read):
    with FakeMonitoring(NOTHING) as fake:
        stores = {"a": {"url": fake.url, **ours}, "b": {"url": f"{fake.url}/", **theirs}}
        settings = Settings(clusters={name: {"reader": {}, "prometheus": each} for name, each in stores.items()})
        client = Prometheus(settings.without_appliers().clusters["a"].prometheus)
        if is_read:
            client.query("up")
        else:
            with pytest.raises(UnreachableError, match="data of the cluster b"):
                client.query("up")
        assert len(fake.requests) == is_read


def test_every_selector_of_a_metrics_query_asks_for_the_cluster():
    targets = [{"labels": {"cluster": each}, "scrapePool": "api", "health": "up"} for each in ("a.1", "b")]
    with FakeMonitoring(NOTHING | {"targets": {"activeTargets": targets}}) as fake:
        client = Prometheus(Endpoint(url=fake.url, labels={"cluster": "a.1"}))
        client.query('rate(errors{job="api"}[5m]) / up')
        own = r'cluster=~"a\\.1"'
        assert fake.requests[0][1]["query"] == [f'rate(errors{{job="api", {own}}}[5m]) / up{{{own}}}']
        assert [each.labels for each in client.targets()] == [{"cluster": "a.1"}]


def test_the_series_of_a_shared_store_are_counted_for_one_cluster():
    counted = {"query": {"result": [{"metric": {"__name__": "up"}, "value": [0, "3"]}]}, "metadata": {}}
    with FakeMonitoring(counted) as fake:
        metrics = ScopedMetrics(Prometheus(Endpoint(url=fake.url, labels={"cluster": "a"})), None, None)
        reading = GetCardinality().read(metrics)
        asked = fake.requests[-1][1]["query"][0]
    assert 'cluster=~"a"' in asked and "3 series." in str(reading)


@pytest.mark.parametrize("namespaces", [None, ["shop"]])
def test_logs_and_traces_are_those_of_one_cluster(tmp_path, namespaces):
    at, recent = time.time() - 100, Window.last(timedelta(minutes=10))
    with telemetry.loki(tmp_path) as logs, telemetry.tempo(tmp_path) as (traces, receiver):
        for name in ("a", "b"):
            telemetry.send_logs(logs, {"namespace": "shop", "cluster": name}, (at, f"from {name}"))
            telemetry.send_trace(receiver, name * 32, at, telemetry.span("shop/api", "GET", 0, 50), cluster=name)
        telemetry.await_traces(traces, 2)
        loki = Loki(LokiEndpoint(url=logs, labels={"cluster": "a"}), namespaces)
        assert [each.text for each in loki.lines('{namespace="shop"}', recent, 10)] == ["from a"]
        tempo = Tempo(TempoEndpoint(url=traces, labels={"k8s.cluster.name": "a"}), namespaces)
        assert [each.trace_id for each in tempo.search("{}", recent, 10)] == ["a" * 32]
        assert tempo.trace("a" * 32) and not tempo.trace("b" * 32)


def test_labels_are_refused_where_they_would_do_nothing():
    with pytest.raises(ValidationError, match="only prometheus, alertmanager, loki, tempo"):
        Cluster(reader={}, traefik={"url": "http://a", "labels": {"cluster": "a"}})
