"""The config's own rules judge a plan's edits and its live actions."""

from datetime import timedelta

import pytest
import yaml

from mergeops.core.clusters import Binding
from mergeops.plans.build import build_plan
from mergeops.plans.ops import parse_action
from tests.fakes.kubernetes import FakeKubernetes
from tests.planning import NOW, scope_of
from tests.review.test_team_rules import PROD, REPLICAS, config
from tests.samples import deployment

SHRINK = {"op": "file.write", "path": PROD, "content": deployment(replicas=1)}
SCALE = {"op": "kubernetes.scale", "name": "live", "namespace": "shop", "replicas": 1}
DELETE = {"op": "kubernetes.delete", "kind": "Deployment", "name": "live", "namespace": "shop"}
WAIVER = {"rule": "team/*", "reason": "It is being retired"}


@pytest.fixture
def plan(catalog_of, tmp_path):
    live = yaml.safe_load(deployment("live", replicas=3))
    live["metadata"] |= {"namespace": "shop", "uid": "1", "resourceVersion": "1"}
    with FakeKubernetes() as cluster:
        cluster.add(live)
        scope = scope_of("main", cluster.cluster(tmp_path), Binding(clusters=["main"], namespaces=["*"]))

        def build(rules, action):
            catalog = catalog_of(rules | {PROD: deployment(replicas=2)})
            return build_plan("test", "Do it", [parse_action(action)], catalog, scope, NOW, timedelta(hours=1)).plan

        yield build


@pytest.mark.parametrize("action", [SHRINK, SCALE], ids=["edit", "live"])
def test_a_rule_that_would_fail_a_check_refuses_a_plan_unless_it_is_waived(plan, action):
    risk = plan(config(), action).risk
    assert (risk.denied, REPLICAS["message"] in " ".join(risk.reasons)) == (True, True)
    assert not plan(config(waivers=[WAIVER]), action).risk.denied


@pytest.mark.parametrize("action", [SHRINK, SCALE], ids=["edit", "live"])
def test_a_milder_rule_is_a_finding(plan, action):
    planned = plan(config(severity="medium"), action)
    assert not planned.risk.denied
    assert "team/two-replicas" in [each.rule for each in planned.findings]


def test_a_live_deletion_is_judged_by_the_live_object(plan):
    assert plan(config(operations="DELETE", expression="oldObject.spec.replicas == 0"), DELETE).risk.denied
    assert not plan(config(operations="DELETE", expression="oldObject.spec.replicas == 3"), DELETE).risk.denied
