import pytest

from tests.integrations.kubernetes.rules.harm import harm, verdicts, workload


def probed(port, declared=8080, probe="readinessProbe", more=""):
    return workload(
        f"ports: [{{name: http, containerPort: {declared}}}], {probe}: {{httpGet: {{port: {port}}}}}, {more}"
    )


@pytest.mark.parametrize(("probe", "in_plan"), [("readinessProbe", "failure"), ("livenessProbe", "warning")])
def test_a_name_that_the_container_lacks(probe, in_plan):
    (found,) = harm(probed("web", probe=probe))
    assert (found.rule, found.fix, found.in_plan) == ("harm/probe-port", "http", in_plan)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (probed(8080), probed(8080, 9090), ["probe-port medium"]),
        (probed("http"), probed(8000), ["probe-port medium"]),
        (probed("http"), probed("http", "8080, protocol: UDP"), ["probe-port medium"]),
        (None, probed(8081), ["probe-port low"]),
        (probed(8080), probed(9090, 9090), []),
        (probed(8081), probed(8081, 9090), []),
        (probed(8080), probed(8081, more="args: ['--health=:8081']"), []),
    ],
)
def test_a_number_that_is_not_declared(before, after, expected):
    assert verdicts(after, before) == expected
