import pytest

from mergeops.core.resources import Resource
from tests.integrations.kubernetes.rules.harm import harm, verdicts, workload
from tests.integrations.kubernetes.rules.judging import manifest


@pytest.mark.parametrize(
    ("resources", "fix", "in_plan"),
    [
        ("limits: {memory: 512m}", "512Mi", "failure"),
        ("limits: {memory: 512}", "512Mi", "failure"),
        ("limits: {memory: 2Mi}", "2Gi", "warning"),
        ("requests: {memory: 256m}", "256Mi", "warning"),
        ("requests: {ephemeral-storage: 2}", "2Gi", "warning"),
        ("requests: {cpu: 500}", "500m", "warning"),
        ("requests: {cpu: 100M}", "100m", "warning"),
        ("limits: {cpu: 250Mi}", "250m", "warning"),
    ],
)
def test_wrong_units(resources, fix, in_plan):
    (found,) = harm(workload(f"resources: {{{resources}}}"))
    assert (found.rule, found.severity, found.fix, found.in_plan) == ("harm/wrong-unit", "high", fix, in_plan)


@pytest.mark.parametrize("amounts", ["memory: 512M", "memory: 1288490188800m", "memory: 0", "cpu: 64", "cpu: '${CPU}'"])
def test_unusual_amounts_that_may_be_meant(amounts):
    assert harm(workload(f"resources: {{limits: {{{amounts}}}}}")) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("512Mi", "512Gi", ["wrong-unit medium"]), ("512Mi", "8Gi", []), ("512m", "512Mi", [])],
)
def test_a_jump_of_one_unit(old, new, expected):
    before, after = (workload(f"resources: {{requests: {{memory: {each}}}}}") for each in (old, new))
    assert verdicts(after, before) == expected


@pytest.mark.parametrize(("enabled", "expected"), [(True, ["wrong-unit high"]), (False, [])])
def test_the_values_of_a_chart_that_is_not_rendered(enabled, expected):
    values = {"server": {"enabled": enabled, "resources": {"limits": {"memory": "512m"}}}}
    assert verdicts(Resource("values", "HelmValues", "api", values)) == expected


@pytest.mark.parametrize(
    ("spec", "is_found"),
    [
        ("minReplicaCount: 5, maxReplicaCount: 2", True),
        ("minAllowed: {memory: 2Gi}, maxAllowed: {memory: 1Gi}", True),
        ("annotations: {autoscaling.knative.dev/min-scale: '3', autoscaling.knative.dev/max-scale: '2'}", True),
        ("resources: {requests: {memory: 2Gi}, limits: {memory: 1Gi}}", True),
        ("minReplicaCount: 2, maxReplicaCount: 2", False),
        ("minScale: 2, maxScale: 0", False),
    ],
)
def test_a_minimum_above_its_maximum(spec, is_found):
    assert verdicts(manifest("Custom", f"spec: {{{spec}}}")) == ["minimum-above-maximum high"] * is_found
