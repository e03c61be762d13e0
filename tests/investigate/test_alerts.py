import anyio
import pytest

from mergeops.core.clusters import Cluster, Endpoint, Identity
from mergeops.investigate.alert_labels import is_about
from mergeops.investigate.alerts import observe
from mergeops.investigate.result import Subject
from mergeops.investigate.steps import StepRunner
from mergeops.secrets.redactor import Redactor
from tests.fakes.alertmanager import alert
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response

API = Subject(cluster="prod", namespace="shop", workloads=("Deployment/api",))


def observed(**urls):
    cluster, steps = Cluster(reader=Identity(), **{name: Endpoint(url=url) for name, url in urls.items()}), StepRunner()
    found = anyio.run(observe, cluster, API, steps, Redactor())
    return found, {each.source: each.reason for each in steps.degraded}


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        *(({"pod": name}, True) for name in ("api-7d9f8b6c5-x2k4q", "api-0", "api-x2k4q", "api-29001234-x2k4q")),
        *(({"pod": name}, False) for name in ("api-cache-0", "api-cache-7d9f8b6c5-x2k4q", "my-api-0", "api-cache")),
        ({"job_name": "api-29001234"}, True),
        ({"deployment": "web", "pod": "api-0"}, False),
        ({"service": "api"}, True),
        ({}, False),
    ],
    ids=str,
)
def test_which_alerts_are_about_a_workload(labels, expected):
    assert is_about(labels, ["Deployment/api"]) is expected


def test_only_its_own_alerts_count_and_only_live_problems_are_findings():
    secret = "ghp_" + "a1B2" * 9
    alerts = [
        alert("Down", 1, annotations={"summary": f"Saw {secret}"}, pod="api-0", severity="critical"),
        alert("Down", 2, pod="api-1", severity="critical"),
        alert("Notice", 3, pod="api-0", severity="info"),
        alert("Silenced", 4, pod="api-0") | {"status": {"state": "suppressed"}},
        alert("Other", 5, pod="web-0"),
    ]
    alerts = [each | {"status": {"state": "active"}} if each["status"] == "firing" else each for each in alerts]
    with FakeMonitoring(Response.json(200, alerts)) as fake:
        found, degraded = observed(alertmanager=fake.url)
    assert fake.requests[0][1] == {"filter": ['namespace="shop"']}
    assert [each.summary.split()[0] for each in found.timeline] == ["Down", "Down", "Notice", "Silenced"]
    assert [(each.severity, len(each.evidence)) for each in found.findings] == [("critical", 2)]
    assert secret not in repr(found)
    assert list(degraded) == ["Prometheus"]


def test_a_system_that_fails_or_is_not_configured_is_listed():
    with FakeMonitoring(Response(503, b"starting")) as fake:
        found, degraded = observed(prometheus=fake.url)
    assert found.findings == []
    assert degraded == {
        "Alertmanager": "It is not configured for this cluster.",
        "Prometheus": "Prometheus answered 503. starting",
    }
