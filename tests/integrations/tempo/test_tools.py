"""Tempo's contract: these pass against the fake, and against the real program."""

import pytest

from mergeops.core.clusters import Cluster
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response
from tests.integrations.tempo.shop import FOREIGN, PASSWORD, SLOW, TOKEN

CHECKOUT = '{ resource.service.name = "checkout" }'


def rows(found):
    return [each.split(" | ") for each in found.text.splitlines()[1:] if " | " in each][1:]


def test_a_search_gives_each_traces_longest_match_slowest_first(use):
    found = rows(use("search_traces", query=CHECKOUT))
    assert [(each[0], each[2]) for each in found] == [(SLOW, "3.8 s"), *((str(n) * 32, "50 ms") for n in (1, 2, 3))]
    assert "service.name=checkout" in found[0][3]
    assert "first 2 that it found" in use("search_traces", query=CHECKOUT, limit=2).text


def test_a_trace_shows_what_it_waited_for_and_the_rest_only_as_time(use):
    found = use("get_trace", trace_id=SLOW.lstrip("0"))
    assert f"Trace {SLOW} took 4 s, 60% of it in checkout SELECT." in found.text
    path = found.text.partition("own part:\n")[2].partition("\nSpans that failed: 2.")[0]
    assert [each.partition(";")[0] for each in path.splitlines()] == [
        "- (elsewhere): 1 s (25%)",
        "- checkout POST /pay: 200 ms (5%)",
        "- stock GET /stock: 400 ms (10%)",
        "- checkout SELECT: 2.4 s (60%)",
    ]
    assert "prices 300 ms" in found.text
    assert "- checkout SELECT: timeout for [redacted]" in found.text
    assert '-->|"2.4 s, 60%"|' in found.evidence[0].diagram
    assert found.flagged == [found.evidence[0].source]
    assert not any(each in repr(found) for each in (PASSWORD, TOKEN, "private"))


def test_a_trace_of_another_namespace_looks_like_none(use, use_unconfined):
    assert "private audit" in use_unconfined("get_trace", trace_id=FOREIGN).text
    foreign, absent = (use("get_trace", trace_id=each).text.replace(each, "ID") for each in (FOREIGN, "e" * 32))
    assert foreign == absent == "Tempo has no trace ID with a span in this repository's scope."


def test_rate_errors_and_duration(use):
    found = use("get_trace_metrics", last="10m")
    table = {each[0]: each[1:] for each in rows(found)}
    assert list(table) == ["checkout", "stock", "prices"] or list(table) == ["checkout", "prices", "stock"]
    assert table["checkout"][:3] == ["4", "0.006667", "25.0%"]
    median, _, highest = (each.split() for each in table["checkout"][3:6])
    assert (25 <= float(median[0]) <= 100, median[1]) == (True, "ms")
    assert (1.9 <= float(highest[0]) <= 7.6, highest[1]) == (True, "s")
    assert table["stock"][2] == "0.0%"


def test_the_topology_has_services_databases_and_elsewhere(use):
    found = use("get_service_topology")
    assert rows(found) == [
        ["checkout", "stock", "4", "0", "20 ms"],
        ["(elsewhere)", "checkout", "1", "1", "3.8 s"],
        ["checkout", "(elsewhere)", "1", "unknown", "800 ms"],
        ["checkout", "postgresql", "1", "1", "2.4 s"],
        ["checkout", "prices", "1", "0", "300 ms"],
    ]
    assert found.evidence[0].diagram.count("-->") == 5


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search_traces", {"query": "{}"}),
        ("search_traces", {"query": '{ name = "none" || duration > 1s } // }'}),
        ("search_traces", {"query": '{ name = `}` } || { resource.k8s.namespace.name =~ "shop.*" } | select(name)'}),
        ("search_traces", {"query": "{} | { duration > 1s } | select(name)"}),
        ("get_trace", {"trace_id": SLOW}),
        ("get_trace_metrics", {}),
        ("get_trace_metrics", {"spans": "{} // all", "by": "name"}),
        ("get_trace_metrics", {"spans": '{ name = "none" } || { duration > 1s }'}),
        ("get_service_topology", {"spans": CHECKOUT}),
    ],
    ids=str,
)
def test_other_namespaces_show_only_to_a_binding_that_has_them(use, use_unconfined, tool, arguments):
    assert "private" in use_unconfined(tool, **arguments).text
    found = use(tool, **arguments)
    assert not found.is_error, found.text
    assert "checkout" in found.text or "/pay" in found.text
    assert "private" not in found.text


def test_the_namespaces_attribute_is_a_setting(tools_on, shop_cluster):
    cluster = Cluster(reader={}, tempo={"url": shop_cluster.tempo.url, "namespace_attribute": "service.name"})
    assert [each[2] for each in rows(tools_on(cluster, "prices")("search_traces", query="{}"))] == ["300 ms"]


@pytest.mark.parametrize(
    ("tool", "arguments", "reason"),
    [
        ("search_traces", {"query": '{ resource.k8s.namespace.name = "edge" }'}, "The namespace edge is outside"),
        ("search_traces", {"query": "{ nonsense = 1 }"}, "Tempo refused the request: invalid TraceQL"),
        ("get_trace_metrics", {"by": "rootServiceName"}, "outside this repository's scope"),
        ("get_trace_metrics", {"by": "name) || ({}"}, "should match pattern"),
        ("get_trace", {"trace_id": "../../status"}, "hexadecimal"),
    ],
)
def test_bad_input_is_named(use, tool, arguments, reason):
    found = use(tool, **arguments)
    assert found.is_error
    assert reason in found.text


@pytest.mark.parametrize("tool", ["get_trace_metrics", "get_service_topology"])
def test_a_day_is_allowed_and_nothing_found_is_no_error(use, tool):
    assert "No span matched" in use(tool, spans='{ name = "none" }', last="24h").text


def test_spans_are_filtered_even_if_tempo_ignores_the_condition(tools_on):
    def trace(id, namespace):
        attributes = [{"key": "k8s.namespace.name", "value": {"stringValue": namespace}}] if namespace else []
        return {"traceID": id, "spanSets": [{"spans": [{"attributes": attributes}]}]}

    answer = {"traces": [trace("a", "shop"), trace("b", "private"), trace("c", None)]}
    with FakeMonitoring(Response.json(200, answer)) as fake:
        found = tools_on(Cluster(reader={}, tempo={"url": fake.url}), "shop")("search_traces", query="{}")
    assert [each[0] for each in rows(found)] == ["a".zfill(32)]
