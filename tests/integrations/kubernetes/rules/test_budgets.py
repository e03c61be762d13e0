import pytest

from tests.integrations.kubernetes.rules.harm import autoscaler, harm, verdicts, workload
from tests.integrations.kubernetes.rules.judging import manifest


def budget(limit, name="api", app="api"):
    return manifest("PodDisruptionBudget", f"spec: {{selector: {{matchLabels: {{app: {app}}}}}, {limit}}}", name)


@pytest.mark.parametrize(
    ("limit", "replicas", "is_blocked"),
    [
        ("maxUnavailable: 0", 3, True),
        ("maxUnavailable: 0%", 3, True),
        ("", 3, True),
        ("minAvailable: 0", 3, False),
        ("minAvailable: 3", 3, True),
        ("minAvailable: 70%", 3, True),
        ("minAvailable: 66%", 3, False),
        ("maxUnavailable: 1%", 3, False),
        ("minAvailable: 1", 0, False),
        ("minAvailable: 1", "'${N}'", False),
    ],
)
def test_a_budget_with_no_room(limit, replicas, is_blocked):
    found = verdicts(budget(limit), unchanged=[workload(spec=f"replicas: {replicas}")])
    assert found == ["blocked-drain medium"] * is_blocked


def test_replicas_that_fall_to_meet_it():
    (found,) = harm(workload(spec="replicas: 2"), workload(spec="replicas: 3"), unchanged=[budget("minAvailable: 2")])
    assert found.field == ("spec", "replicas")


def test_an_autoscalers_minimum_stands_for_the_replicas():
    others = [workload(), budget("minAvailable: 2")]
    (found,) = harm(autoscaler("minReplicas: 2"), autoscaler("minReplicas: 3"), unchanged=others)
    assert found.field == ("spec", "minReplicas")


def test_an_old_conflict_is_not_reported_again():
    assert harm(workload("image: 'a:2'"), workload("image: 'a:1'"), unchanged=[budget("minAvailable: 1")]) == []


def test_two_new_objects_give_one_finding():
    one, other = workload(), budget("minAvailable: 1")
    assert (len(harm(one, added=[other])), len(harm(other, added=[one]))) == (0, 1)


@pytest.mark.parametrize(("app", "expected"), [("api", ["blocked-drain medium"]), ("web", [])])
def test_two_budgets_for_one_pod(app, expected):
    others = [workload(spec="replicas: 3"), budget("maxUnavailable: 1")]
    assert verdicts(budget("maxUnavailable: 1", "second", app), unchanged=others) == expected
