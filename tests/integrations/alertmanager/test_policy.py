"""The other ways to mute an alert."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
import yaml

from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.policy import Proposal
from mergeops.integrations.alertmanager.policy import muting_denials
from mergeops.integrations.alertmanager.rules import muting_configs
from mergeops.plans.build import build_plan
from mergeops.plans.ops import parse_action
from mergeops.tools.guard.verdict import judge
from tests.fakes.kubernetes import FakeKubernetes
from tests.planning import NOW, scope_of

PATH = "apps/shop/alerts.yaml"


def config(spec, kind="AlertmanagerConfig"):
    metadata = {"name": "alerts", "namespace": "shop"}
    return {"apiVersion": "monitoring.coreos.com/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec}


def dropping(regex):
    matchers = [{"name": "alertname", "matchType": "=~", "value": regex}]
    return config({"route": {"receiver": "none", "matchers": matchers}, "receivers": [{"name": "none"}]})


@pytest.mark.parametrize(("regex", "is_denied"), [("Dis.*", False), ("Di.*", True)])
def test_a_route_to_nobody_must_name_its_alerts(planned, regex, is_denied):
    text = yaml.safe_dump(dropping(regex))
    for action in (
        {"op": "kubernetes.apply", "manifest": text},
        {"op": "file.write", "path": PATH, "content": text},
        {"op": "value.set", "path": PATH, "key": "spec.route.matchers[0].value", "value": regex},
    ):
        plan = planned({PATH: yaml.safe_dump(dropping("DiskFull")), "README.md": action["op"]}, action).plan
        assert plan.risk.denied == is_denied, action
        assert "sends to nobody" in " ".join(plan.risk.reasons if is_denied else plan.warnings)


def test_a_patch_to_a_live_config_meets_the_same_rule(catalog_of, tmp_path):
    catalog, live = catalog_of({"README.md": "Infrastructure"}), dropping("DiskFull")
    live["metadata"]["uid"] = "1"
    with FakeKubernetes() as api:
        api.add(live)
        cluster = api.cluster(tmp_path)
        scope = scope_of("main", cluster, is_local=True)
        for regex, is_denied in (("Dis.*", False), ("Di.*", True)):
            place = {"kind": "AlertmanagerConfig", "name": "alerts", "namespace": "shop"}
            action = {"op": "kubernetes.update", **place, "patch": {"spec": dropping(regex)["spec"]}}
            plan = build_plan("p", "Do it", [parse_action(action)], catalog, scope, NOW, timedelta(1)).plan
            assert plan.risk.denied == is_denied


HEARD = {"receivers": [{"name": "chat", "slackConfigs": [{}]}, {"name": "none"}]}
# A review reports the warning, and a plan is denied.
DENIED = ["warning", "denial"]
WARNINGS = [{"name": "severity", "value": "warning"}]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({"inhibitRules": [{"sourceMatch": WARNINGS}]}, DENIED),
        ({"inhibitRules": [{"targetMatch": WARNINGS, "equal": ["namespace"]}]}, ["warning"]),
        ({"inhibitRules": [{"targetMatch": WARNINGS, "equal": ["alertname"]}]}, []),
        ({"inhibitRules": [{"equal": ["no_alert_has_this"]}]}, DENIED),
        ({"route": {"receiver": "chat", "muteTimeIntervals": ["always"]}, **HEARD}, DENIED),
        ({"route": {"receiver": "none", "routes": [{"receiver": "chat", "matchers": WARNINGS}]}, **HEARD}, ["warning"]),
        ({"route": {"receiver": "chat", "routes": [{"matchers": WARNINGS}]}, **HEARD}, []),
        (
            {"route": {"receiver": [], "routes": [7], "matchers": "x"}, "receivers": [3], "inhibitRules": 1},
            ["warning", *DENIED],
        ),
        (None, []),
    ],
)
def test_what_a_config_mutes(spec, expected):
    (resource,) = as_resources([config(spec)], None)
    assert [each.in_plan for each in muting_configs(resource, None)] == expected


def test_an_operators_silence_and_a_job_that_makes_one_are_denied(planned):
    pod = {"containers": [{"name": "a", "image": "am:1", "command": ["sh", "-c", "amtool silence \\\n add a=b -d 9d"]}]}
    job = config({"template": {"spec": pod}}, "Job") | {"apiVersion": "batch/v1"}
    for body in (config({"matchers": WARNINGS}, "Silence"), job):
        plan = planned({"README.md": body["kind"]}, {"op": "kubernetes.apply", "manifest": body}).plan
        assert (plan.risk.denied, "Use alertmanager.silence" in plan.risk.reasons[0]) == (True, True)


@pytest.mark.parametrize(
    ("command", "is_denied"),
    [("amtool silence add a=b", True), ("wget --post-data={} am/api/v2/silences", True), ("amtool config show", False)],
)
def test_a_command_may_not_make_a_silence(command, is_denied):
    action = {"op": "kubernetes.exec", "pod": "am-0", "namespace": "shop", "command": command.split()}
    proposal = Proposal([parse_action(action)], [], [], [], SimpleNamespace(head=None), SimpleNamespace(binding=None))
    assert bool(list(muting_denials(proposal))) == is_denied


def test_no_guarded_command_reaches_alertmanager():
    proxied = "kubectl create --raw /api/v1/namespaces/m/services/am/proxy/api/v2/silences"
    for command in ("amtool silence add a=b", "curl am/api/v2/silences", "kubectl exec am-0 -- amtool", proxied):
        assert not judge(command).allowed
