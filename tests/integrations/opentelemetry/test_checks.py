import pytest

from mergeops.integrations.opentelemetry.checks import judge_operated
from tests.integrations.opentelemetry.telemetry import collector


@pytest.mark.parametrize(
    ("spec", "status", "state", "words"),
    [
        ({}, None, "unready", "has not taken up"),
        ({}, {"observedGeneration": 1}, "unready", "has not taken up"),
        ({}, {"observedGeneration": 2}, "unready", "no workload"),
        ({}, {"conditions": [{"type": "Ready", "status": "False", "reason": "Bad"}]}, "unready", "reports Bad"),
        ({"mode": "sidecar"}, {"observedGeneration": 2}, "skipped", "Not checked"),
        ({"managementState": "unmanaged"}, None, "skipped", "Not checked"),
    ],
)
def test_a_collector_that_is_not_seen_running_does_not_pass(spec, status, state, words):
    verdict = judge_operated(collector(**spec) | {"metadata": {"generation": 2}, "status": status}, [])
    assert (verdict.state, words in verdict.detail) == (state, True)
