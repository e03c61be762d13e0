import pytest

from tests.integrations.kubernetes.rules.harm import verdicts, workload


@pytest.mark.parametrize(
    ("selector", "is_idle"),
    [
        ("", True),
        ("labelSelector: {matchLabels: {app: web}}", True),
        ("labelSelector: {matchLabels: {app: api}}", False),
        ("labelSelector: {matchLabels: {app: '${APP}'}}", False),
        ("labelSelector: {matchLabels: {job-name: api}}", False),
        ("labelSelector: {}", False),
    ],
)
def test_a_constraint_must_count_its_own_pods(selector, is_idle):
    spread = workload(pod=f"topologySpreadConstraints: [{{maxSkew: 1, topologyKey: zone, {selector}}}]")
    assert verdicts(spread) == ["unmatched-spread medium"] * is_idle
