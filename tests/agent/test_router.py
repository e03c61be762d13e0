import pytest

from mergeops.agent.budget import route
from mergeops.core.settings import Settings


@pytest.mark.parametrize(
    ("question", "model"),
    [
        ("what is the log retention in staging?", "routine"),
        ("who owns the DNS module", "routine"),
        ("where is the runbook for failing pods?", "routine"),
        ("why is retention 14 days?", "routine"),
        ("why is checkout crashing since yesterday?", "deep"),
        ("api.example.com doesn't resolve", "deep"),
        ("Grow the staging pool disk to 500 GB", "routine"),
        ("give it a 500 GB disk, and 502 replicas", "routine"),
        ("checkout returns 502", "deep"),
        ("lots of 500s from the cart", "deep"),
        ("our bill doubled in May", "deep"),
        ("what's wrong with the cart?", "deep"),
        ("look:\n" + "a log line\n" * 10, "deep"),
    ],
)
def test_routes(question, model):
    assert route(question, Settings(routine_model="routine", deep_model="deep")).model == model
