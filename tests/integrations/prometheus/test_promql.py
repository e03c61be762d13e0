from datetime import timedelta

import promql_parser as ast
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mergeops.core.errors import InputError
from mergeops.core.http_api import quoted
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.promql import is_same_query
from mergeops.integrations.prometheus.promql_counters import is_counter, metric_of, raw_selectors
from mergeops.integrations.prometheus.promql_text import spell


@pytest.mark.parametrize(
    "text",
    [
        r'a{b="c\"d\\e\nf", g!~"h\\.i"}',
        "sum without (a) (rate(b[90s] offset 1h)) / on (c) group_left (d) e > bool 0.5",
        "topk(scalar(a), -b ^ 2) unless ignoring (c) d @ end()",
        "max_over_time((a + 1)[1h:] offset 1d) * on () group_right () min_over_time(b[1h:1500ms])",
        'label_replace({"a.b"="c"}, "d", "$1\\"", "e", "(.*)")',
    ],
)
def test_a_query_is_written_as_it_was_read(text):
    assert spell(promql.parse(text)) == text


def test_backticks_hold_no_escapes():
    assert spell(promql.parse('a{b=~`\\d+"`, c="`"} # `')) == r'a{b=~"\\d+\"", c="`"}'


def test_every_selector_is_confined():
    query = promql.parse('topk(scalar(a), rate(b{namespace=~".*"}[5m] offset 1m)) or max_over_time({job="c"}[1h:])')
    assert promql.confine(query, ["x-1", "y"]) == (
        'topk(scalar(a{S}), rate(b{namespace=~".*", S}[5m] offset 1m)) or max_over_time({job="c", S}[1h:])'
    ).replace("S", 'namespace=~"x-1|y"')


@given(
    st.lists(st.sampled_from([*"\"'`\\{}()#,\n ", " or other", "} + other{a=", ") (other) + sum by ("])).map("".join)
)
def test_no_text_in_a_query_becomes_a_selector(text):
    literal, name = quoted(text), quoted("a" + text)
    query = promql.parse(f'label_replace(sum by ({name}) (a{{b={literal}, {name}="c"}}), "d", {literal}, "e", "f")')
    (selector,) = promql.selectors(ast.parse(promql.confine(query, ["shop"])))
    assert [each.value for each in selector.matchers.matchers] == [text, "c", "shop"]


@pytest.mark.parametrize(
    ("text", "namespaces", "reason"),
    [
        ('absent(up{namespace="bank"})', ["shop"], "bank is outside"),
        ("up", [], "No namespace"),
        ("info(up)", ["shop"], "does not name"),
        ('up{a="1" or b="2"}', ["shop"], "no `or`"),
    ],
)
def test_what_cannot_be_confined_is_refused(text, namespaces, reason):
    with pytest.raises(InputError, match=reason):
        promql.confine(promql.parse(text), namespaces)


@pytest.mark.parametrize("text", ["sum(", "", "(" * 1500 + "a" + ")" * 1500, "-" * 200 + "a", "a" * 4001])
def test_what_cannot_be_parsed_is_refused(text):
    with pytest.raises(InputError, match="PromQL"):
        promql.parse(text)


@pytest.mark.parametrize(
    ("edge", "past", "days"),
    [
        ("rate(a[31d])", "rate(a[31d1s])", 0),
        ("a offset 31d", "a offset 31d1s", 0),
        ("rate(a[1d] offset 1d)", "rate(a[1d] offset 25h)", 29),
        ("max_over_time(rate(a[1d])[29d:1h] offset 1d)", "max_over_time(rate(a[2d])[29d:1h] offset 1d)", 0),
        ("max_over_time(a[11000s:1s])", "max_over_time(a[11001s:1s])", 0),
        ("max_over_time(a[1m:10s])", "max_over_time(a[1m:1s])", 1),
        ("a @ end()", "a @ 1000", 0),
        ("a offset 1s", "a offset -1s", 0),
    ],
)
def test_how_far_a_query_reaches_is_bounded(edge, past, days):
    promql.require_bounded(promql.parse(edge), timedelta(days=days))
    with pytest.raises(InputError):
        promql.require_bounded(promql.parse(past), timedelta(days=days))


@pytest.mark.parametrize(
    "text",
    ["c", "sum(c) > 1", "c - c offset 1h", "delta(c[5m])", "rate(sum(c)[5m:])", '{__name__="c"}', "c and rate(d[5m])"],
)
def test_a_raw_use_is_found(text):
    assert set(map(metric_of, raw_selectors(promql.parse(text)))) == {"c"}


@pytest.mark.parametrize(
    "text",
    [
        *(f"{each}(c[5m])" for each in ("rate", "irate", "increase", "resets", "changes", "absent_over_time")),
        *(f"{each}(c)" for each in ("absent", "count", "timestamp", "group")),
        "count(sum by (a) (c) > 0)",
        "rate((c)[5m:1m])",
        "rate(d[5m]) unless c",
    ],
)
def test_a_legitimate_use_is_allowed(text):
    assert list(raw_selectors(promql.parse(text))) == []


def test_the_type_decides_and_the_name_only_without_one():
    types = {"hits": "counter", "free_total": "gauge", "time": "histogram", "gc": "summary", "old_total": "unknown"}
    counters = ["hits", "hits_total", "time", "time_bucket", "time_sum", "gc_count", "old_total", "new_count"]
    assert [each for each in counters if not is_counter(each, types)] == []
    assert [each for each in ("free_total", "gc", "new", "job:bytes_total") if is_counter(each, types)] == []


@pytest.mark.parametrize(
    ("loaded", "is_same"),
    [
        ('sum by (a, b) (rate(c{d="1",e="2",namespace="shop"}[1m])) > 0.1', True),
        ('sum by (a, b) (rate(c{d="1",e="2"}[1m])) > 0.2', False),
        ('sum by (a, b) (rate(c{d="1",e!="2"}[1m])) > 0.1', False),
        ('sum by (a) (rate(c{d="1",e="2"}[1m])) > 0.1', False),
        ('sum by (a, b) (rate(c{d="1",e="2"}[2m])) > 0.1', False),
    ],
)
def test_a_rule_is_known_again_as_prometheus_prints_it(loaded, is_same):
    planned = promql.parse("sum(rate(c{e='2', d='1'}[60s])) by (b, a)\n> 1e-1")
    assert is_same_query(planned, promql.parse(loaded), "shop") == is_same
