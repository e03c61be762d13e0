import pytest
from hypothesis import given
from hypothesis import strategies as st

from mergeops.integrations.tempo.spans import Span, Trace


def trace(**spans):
    return Trace("t", (Span(id, *rest[:3], kind="".join(rest[3:])) for id, rest in spans.items()))


@pytest.mark.parametrize(
    ("children", "path"),
    [
        pytest.param({"a": ("r", 100, 400), "b": ("r", 500, 900)}, {"r": 300, "a": 300, "b": 400}, id="in turn"),
        pytest.param({"a": ("r", 0, 600), "b": ("r", 100, 900)}, {"r": 200, "b": 800}, id="side by side"),
        pytest.param({"a": ("r", 0, 510), "b": ("r", 500, 1000)}, {"r": 0, "a": 500, "b": 500}, id="clock skew"),
        pytest.param({"a": ("r", 800, 5000), "b": ("a", 2000, 3000)}, {"r": 800, "a": 200}, id="outlives its parent"),
        pytest.param({"a": ("r", 100, 900, "consumer")}, {"r": 1000}, id="not waited for"),
        pytest.param({"a": ("lost", 0, 9000)}, {"r": 1000}, id="orphan"),
    ],
)
def test_the_critical_path(children, path):
    found = trace(r=("", 0, 1000), **children).critical_path()
    assert {span.id: time for span, time in found.items()} == path


def test_self_time_counts_overlapping_children_once():
    found = trace(r=("", 0, 100), a=("r", 10, 50), b=("r", 20, 30), c=("r", 40, 60), d=("r", 90, 200))
    assert found.self_time(found.root) == 40


def test_a_deep_trace_needs_no_recursion():
    assert len(Trace("t", (Span(str(n), str(n - 1), n, 9999 - n) for n in range(3000))).critical_path()) == 3000


@given(st.lists(st.tuples(st.integers(-1, 8), st.integers(0, 300), st.integers(0, 300)), min_size=1, max_size=9))
def test_whatever_the_parents_and_clocks_the_parts_add_up_to_the_root(spans):
    found = Trace("t", (Span(str(id), str(parent), start, end) for id, (parent, start, end) in enumerate(spans)))
    path = found.critical_path()
    assert path.total() == found.root.duration
    assert all(0 <= time <= span.duration for span, time in path.items())
