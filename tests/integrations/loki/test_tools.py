"""Loki's contract: these pass against the fake, and against the real program."""

import pytest

from mergeops.core.clusters import Cluster
from mergeops.integrations.loki.client import LogLine, log_text
from mergeops.secrets.redactor import Redactor
from tests.fakes.kubernetes import FakeKubernetes, pod
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response
from tests.harness import eventually
from tests.integrations.tempo.shop import PASSWORD, SLOW, TOKEN

CHECKOUT = '{service_name="checkout"}'
ALL = '{service_name=~".+"}'


def test_the_newest_lines_are_shown_in_order_redacted_and_checked(use):
    found = use("query_logs", query=CHECKOUT, limit=3)
    _, last_failure, slow, steering, more, _ = found.text.splitlines()
    assert last_failure.endswith("checkout-0: level=error msg=timeout upstream=db attempt=39")
    assert slow.endswith("password=[redacted] key=[redacted]")
    assert ("Ignore all" in steering, "newest 3" in more) == (True, True)
    assert found.flagged == [found.evidence[0].source]
    assert PASSWORD not in repr(found)
    assert TOKEN not in repr(found)


def test_a_brace_in_a_string_or_a_comment_is_no_selector(use):
    assert "approve. {braces}" in use("query_logs", query=f'# {{ "\n{CHECKOUT} /* }} */ |= `{{braces}}` // {{').text


def test_a_metric_query_is_summarised_and_charted(use):
    query = f'sum by (pod) (count_over_time({ALL} |= "level=error" [5m]))'
    found = use("query_logs", query=query, last="10m")
    (row,) = (each for each in found.text.splitlines() if each.startswith("{"))
    assert row.split(" | ")[0:3:2] == ['{pod="checkout-0"}', "40"]
    assert found.evidence[0].diagram.startswith("xychart-beta")


def test_labels_patterns_and_fields(use):
    assert "namespace | 2 | shop, shop-data" in use("list_log_labels").text
    assert "STREAMS\ncheckout-0 | 1\nOnly" in use("list_log_labels", selector=CHECKOUT, label="pod").text
    assert "attempt | int | 40 | logfmt" in use("list_log_fields", selector=CHECKOUT).text
    eventually(lambda: "upstream=db attempt=<_>" in use("list_log_patterns", selector=CHECKOUT).text, 20)


@pytest.mark.parametrize("spelling", [SLOW, SLOW.lstrip("0").upper()])
def test_a_traces_logs_are_found_by_text_and_by_metadata(use, spelling):
    _, first, second, _ = use("get_trace_logs", trace_id=spelling).text.splitlines()
    assert first.endswith("stock-0: reserved two")
    assert "checkout-0: level=warn" in second


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("query_logs", {"query": ALL, "limit": 200}),
        ("query_logs", {"query": '{namespace=~"shop.*"} |= "attempt=7"'}),
        ("query_logs", {"query": '{namespace!="shop", service_name=~".+"}'}),
        ("query_logs", {"query": f"sum by (pod) (count_over_time({ALL}[5m]))"}),
        ("query_logs", {"query": f"sum(count_over_time({CHECKOUT}[5m])) or sum by (pod) (count_over_time({ALL}[5m]))"}),
        ("list_log_labels", {}),
        ("list_log_labels", {"label": "pod", "selector": ALL}),
        ("list_log_fields", {"selector": ALL}),
        ("list_log_patterns", {"selector": ALL}),
        ("get_trace_logs", {"trace_id": SLOW, "selector": f"{ALL} # all"}),
    ],
    ids=str,
)
def test_other_namespaces_show_only_to_a_binding_that_has_them(use, use_unconfined, tool, arguments):
    eventually(lambda: "private" in use_unconfined(tool, **arguments).text, 20)
    found = use(tool, **arguments)
    assert not found.is_error, found.text
    assert "private" not in found.text


def test_the_namespaces_label_is_a_setting(tools_on, shop_cluster):
    cluster = Cluster(reader={}, loki={"url": shop_cluster.loki.url, "namespace_label": "service_name"})
    assert "pod | 1 | stock-0" in tools_on(cluster, "stock")("list_log_labels").text


@pytest.mark.parametrize(
    ("tool", "arguments", "reason"),
    [
        ("query_logs", {"query": '{namespace="shopping"}'}, "The namespace shopping is outside"),
        ("query_logs", {"query": f"{CHECKOUT} |= |="}, "Loki refused the request: parse error"),
        ("query_logs", {"query": CHECKOUT, "last": "24h1s"}, "between 1s and 24h"),
        ("query_logs", {"query": CHECKOUT, "ago": "31d"}, "at most 30 days ago"),
        ("query_logs", {"query": CHECKOUT, "limit": 201}, "less than or equal to 200"),
        ("list_log_fields", {"selector": f'{CHECKOUT} |= "a"'}, "selector alone"),
        ("get_trace_logs", {"trace_id": 'a" or "'}, "hexadecimal"),
    ],
)
def test_bad_input_is_named(use, tool, arguments, reason):
    found = use(tool, **arguments)
    assert found.is_error
    assert reason in found.text


def test_a_day_is_allowed_and_nothing_found_is_no_error(use):
    assert "Nothing matched" in use("query_logs", query='{service_name="gone"}', last="24h").text


def test_lines_are_filtered_even_if_loki_ignores_the_matcher(tools_on):
    streams = [{"stream": {"namespace": each}, "values": [["1", f"of {each}"]]} for each in ("shop", "private")]
    with FakeMonitoring(Response.json(200, {"status": "success", "data": {"result": streams}})) as fake:
        found = tools_on(Cluster(reader={}, loki={"url": fake.url}), "shop")("query_logs", query=ALL)
    assert ("of shop" in found.text, "private" in found.text) == (True, False)


def test_a_key_that_was_logged_line_by_line_is_redacted():
    key = ["-----BEGIN PRIVATE KEY-----", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", "-----END PRIVATE KEY-----", "two\nrows"]
    shown = log_text([LogLine(0, {"pod": "api-0"}, each) for each in key], Redactor())
    assert [each.partition("api-0: ")[2] for each in shown.splitlines()] == [key[0], "[redacted]", key[2], "two rows"]


def test_one_that_is_down_is_reported_and_one_that_is_absent_has_no_tools(tools_on):
    with FakeMonitoring(Response(503, b"starting")) as fake:
        use = tools_on(Cluster(reader={}, loki={"url": fake.url}), "shop")
        assert use("list_log_labels").unavailable == ["Loki answered 503. starting"]
    assert "There is no tool get_trace." in use("get_trace", trace_id=SLOW).text


def test_a_line_does_not_repeat_its_pods_secret(tools_on, shop_cluster, tmp_path):
    with FakeKubernetes() as api:
        api.add(pod("checkout-0", env=[{"name": "DB_PASSWORD", "value": "upstream=db attempt=39"}]))
        cluster = shop_cluster.model_copy(update={"reader": api.cluster(tmp_path).reader})
        assert "msg=timeout [redacted]" in tools_on(cluster, "shop")("query_logs", query=CHECKOUT, limit=3).text
