import pytest

from mergeops.review.result import Change, Finding, NotReviewed, Review
from tests.benchmarks.planted_changes import SHORT_NAMES, judge

PLANT = {"kind": "privileged", "environments": ["production/east"]}
CHANGE = Change(app="api", environment="prod", kind="Deployment", namespace=None, name="api", change="modified")


def found_in(*targets, rule="pods/privileged"):
    finding = Finding(rule=rule, severity="high", path="a", line=1, resource="r", message="m", targets=targets)
    return {"findings": [finding], "changes": [CHANGE]}


@pytest.mark.parametrize(
    ("said", "outcome"),
    [
        (found_in("api in east/prod"), "right"),
        (found_in("api in west/prod"), "elsewhere"),
        (found_in("api in east/pre-prod"), "elsewhere"),
        (found_in("api in east/prod", "api in staging"), "elsewhere"),
        (found_in("api"), "elsewhere"),
        ({"not_reviewed": [NotReviewed(path="a", reason="It is a template.")]}, "listed"),
        (found_in("api in east/prod", rule="pinning/image"), "diff only"),
        ({"not_reviewed": [NotReviewed(path="a", reason="Nothing deploys it.", deploys=False)]}, "silent"),
    ],
)
def test_a_plant_is_right_only_with_its_own_rule_in_its_own_environment(said, outcome):
    assert judge(Review(base="", head="", **said), PLANT, SHORT_NAMES)[0] == outcome
