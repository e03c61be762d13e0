import pytest

from tests.integrations.kubernetes.rules.harm import autoscaler, harm, verdicts, workload
from tests.integrations.kubernetes.rules.judging import manifest
from tests.samples import application, deployment, dump, with_fields

REQUESTS = "resources: {requests: {cpu: 100m}}"
MEMORY = "metrics: [{resource: {name: memory, target: {type: %s}}}]"


@pytest.mark.parametrize(
    ("metrics", "container", "is_found"),
    [
        ("", "", True),
        (MEMORY % "Utilization", REQUESTS, True),
        (MEMORY % "AverageValue", "", False),
        ("", REQUESTS, False),
        ("", "resources: {limits: {cpu: 1}}", False),
    ],
)
def test_utilisation_needs_a_request(metrics, container, is_found):
    found = verdicts(autoscaler(metrics), unchanged=[workload(container)])
    assert found == ["autoscaler-without-requests medium"] * is_found


@pytest.mark.parametrize(("others", "count"), [([], 1), ([manifest("LimitRange")], 0)])
def test_a_request_that_is_removed(others, count):
    assert len(harm(workload(), workload(REQUESTS), unchanged=[autoscaler(), *others])) == count


def test_two_autoscalers_for_one_workload():
    found = verdicts(autoscaler(name="second"), unchanged=[workload(REQUESTS), autoscaler()])
    assert found == ["autoscaler-overruled medium"]


SCALER = {
    "apiVersion": "autoscaling/v2",
    "kind": "HorizontalPodAutoscaler",
    "metadata": {"name": "api"},
    "spec": {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "api"}, "maxReplicas": 4},
}


def api(**fields):
    return {"prod/api.yaml": deployment(resources={"requests": {"cpu": "100m"}}, **fields)}


def overruled(review):
    return [each.path for each in review.findings if each.rule == "harm/autoscaler-overruled"]


def test_replicas_in_git_under_a_new_autoscaler(reviewed):
    assert overruled(reviewed(api(replicas=3), {"prod/hpa.yaml": dump(SCALER)})) == ["prod/hpa.yaml"]


@pytest.mark.parametrize(
    ("edit", "expected"),
    [({"replicas": 3}, ["prod/api.yaml"]), ({"image": "api:2.0"}, []), ({"replicas": "three"}, [])],
)
def test_an_edit_under_an_old_autoscaler(reviewed, edit, expected):
    assert overruled(reviewed(api() | {"prod/hpa.yaml": dump(SCALER)}, api(**edit))) == expected


def test_argo_cd_may_be_told_to_ignore_the_count(reviewed):
    ignoring = {"ignoreDifferences": [{"kind": "Deployment", "jsonPointers": ["/spec/replicas"]}]}
    declared = {"argo/api.yaml": with_fields(application("api", path="prod"), spec=ignoring)}
    assert overruled(reviewed(api(replicas=3) | declared, {"prod/hpa.yaml": dump(SCALER)})) == []


@pytest.mark.parametrize(("count", "is_maximum_raised"), [(4, False), (5, True)])
def test_the_advice_of_scale_leaves_the_autoscaler_valid(cli, checkout, count, is_maximum_raised):
    checkout.commit(api() | {"prod/hpa.yaml": dump(SCALER)})
    said = str(cli("plan", f"scale api to {count} in prod", "--repo", checkout.path, "--json").json)
    assert f"set spec.minReplicas={count} in prod/hpa.yaml" in said
    assert (f"first use `set spec.maxReplicas={count} in prod/hpa.yaml`" in said) == is_maximum_raised
