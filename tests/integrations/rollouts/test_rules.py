import json

import pytest

from mergeops.core.errors import InputError
from mergeops.integrations.rollouts.client import REVISION
from tests.integrations.rollouts.progressive import (
    GATE,
    TIMER,
    analysis,
    canary,
    in_git,
    live_op,
    paused,
    referring,
    rollout,
    running,
    web,
    weight,
)
from tests.integrations.traefik.edge import path_of, repository, service, writing

USUAL = rollout(weight(20), GATE)
SPELLINGS = ("typed", "kubernetes.apply", "kubernetes.update", "file.write", "value.set")


def said(draft):
    return " ".join([*draft.plan.risk.reasons, *draft.plan.warnings])


@pytest.fixture(params=SPELLINGS)
def spelled(request, planned_live):
    """Plans a change to `USUAL`, given as the typed op, as the object, and as one of its values."""

    def plan(typed, body, key, value, asked="Do it"):
        action = {
            "typed": typed,
            "kubernetes.apply": {"op": request.param, "manifest": body, "namespace": "shop"},
            "kubernetes.update": {"op": request.param, "kind": "Rollout", "name": "web", "namespace": "shop"}
            | {"patch": {"spec": {"strategy": body["spec"]["strategy"]}}},
            "file.write": writing(body),
            "value.set": {"op": request.param, "path": path_of(USUAL), "key": key, "value": json.dumps(value)},
        }[request.param]
        files = None if request.param.startswith("kubernetes") else repository(USUAL)
        return planned_live([running(USUAL, stableRS="new")], action, files=files, request=asked)

    return plan


def test_a_step_above_half_must_be_asked_for(spelled):
    def step(percent, asked="Do it"):
        key = "spec.strategy.canary.steps[0].setWeight"
        return spelled(canary(percent), rollout(weight(percent), GATE), key, percent, asked)

    at_edge, past, asked = step(50), step(51), step(51, "Start at 51%")
    assert not at_edge.plan.risk.denied and "above 50%" not in said(at_edge)
    assert past.plan.risk.denied and 'does not say "51%"' in said(past)
    assert (asked.plan.risk.denied, asked.plan.risk.level) == (False, "high") and "explicit approval" in said(asked)


def test_what_a_rollout_names_must_exist(spelled):
    body = rollout(weight(20), GATE, stableService="gone")
    draft = spelled(canary(20, analysis="gone"), body, "spec.strategy.canary.stableService", "gone")
    assert draft.plan.risk.denied and "/gone, which does not exist in shop" in said(draft)


@pytest.mark.parametrize(
    ("body", "denial"),
    [
        (rollout(weight(500), GATE, trafficRouting={"maxTrafficWeight": 1000}), None),
        (rollout(weight(501), GATE, trafficRouting={"maxTrafficWeight": 1000}), '"51%"'),
        (rollout(weight(80.0), GATE), '"80%"'),
        (rollout(weight("80"), GATE), "not a number from 0 to 100"),
        (rollout({"experiment": {"templates": [{"weight": 30}, {"weight": 30}]}}, GATE), '"60%"'),
        (rollout({"setMirrorRoute": {"match": [{}], "percentage": 20}}, GATE), None),
        (rollout({"setMirrorRoute": {"match": [{}], "percentage": 21}}, GATE), '"21%"'),
        (rollout(), "straight to 100%"),
        (rollout(analysis("gone"), GATE), "AnalysisTemplate/gone, which does not exist"),
        (rollout(analysis("shared", clusterScope=True), GATE, canaryService="canary"), None),
        (rollout(None, 3, ["pause"], {"analysis": 1}, GATE, trafficRouting="x"), None),
    ],
)
def test_other_forms_of_steps(planned, body, denial):
    draft = planned(repository(USUAL), writing(body))
    assert draft.plan.risk.denied == bool(denial) and (denial or "") in said(draft)


def test_a_step_that_was_already_there_needs_no_new_approval(planned):
    draft = planned(repository(rollout(weight(80), GATE)), canary(10, 80))
    assert not draft.plan.risk.denied


def test_a_service_that_a_rollout_needs_cannot_be_removed(planned):
    files = repository(rollout(weight(20), GATE, canaryService="canary"))
    assert planned(files, {"op": "file.delete", "path": "apps/web/canary-service.yaml"}).plan.risk.denied


def test_a_service_that_a_live_rollout_needs_cannot_be_deleted(planned_live):
    live = [running(rollout(weight(20), GATE, canaryService="canary")), service("canary")]
    live[1]["metadata"] |= {"uid": "1"}
    draft = planned_live(live, {"op": "kubernetes.delete", "kind": "Service", "name": "canary", "namespace": "shop"})
    assert draft.plan.risk.denied and "Service/canary, which does not exist" in said(draft)


@pytest.mark.parametrize(("percent", "is_denied"), [(50, False), (51, True)])
def test_new_steps_do_not_carry_an_update_past_half(planned_live, percent, is_denied):
    steps = weight(20), GATE, weight(percent), GATE
    change, files = writing(rollout(weight(20), TIMER, weight(percent), GATE)), repository(rollout(*steps))
    assert planned_live([paused(*steps)], change, files=files).plan.risk.denied == is_denied
    assert not planned_live([running(rollout(*steps), stableRS="new")], change, files=files).plan.risk.denied


@pytest.mark.parametrize(
    ("query", "is_denied"),
    [('sum(errors_total{a="{{ args.a }}"})', True), ("rate(errors_total[1m])", False), ("rate(a[{{args.b}}])", False)],
)
def test_an_analysis_that_is_written_by_hand_reads_no_raw_counter(planned, query, is_denied):
    header = {"apiVersion": USUAL["apiVersion"], "kind": "AnalysisTemplate", "metadata": {"name": "errors"}}
    body = header | {"spec": {"metrics": [{"name": "errors", "provider": {"prometheus": {"query": query}}}]}}
    assert planned(repository(), writing(body)).plan.risk.denied == is_denied


def test_taking_the_last_pause_from_under_an_update_is_a_promotion(planned_live):
    change, files = writing(rollout(weight(20), TIMER)), repository(USUAL)
    idle = planned_live([running(USUAL, stableRS="new")], change, files=files)
    assert not idle.plan.risk.denied and "goes to 100% by itself" in said(idle)
    assert 'does not say "100%"' in said(planned_live([paused(weight(20), GATE)], change, files=files))


@pytest.mark.parametrize(
    ("live", "fields", "needs"),
    [
        (paused(weight(20), GATE, weight(50), GATE), {}, None),
        (paused(weight(20), GATE, weight(51), GATE), {}, "51%"),
        (paused(weight(20), GATE, weight(50), GATE, weight(51), GATE), {"to_weight": 50}, None),
        (paused(weight(20), GATE, weight(50), GATE, weight(51), GATE), {"to_weight": 51}, "51%"),
        (paused(weight(20), GATE, weight(80), weight(30), GATE), {}, "80%"),
        (paused(weight(20), GATE), {}, "100%"),
        (paused(weight(20), GATE, weight(40), TIMER), {"to_weight": 40}, "100%"),
        (paused(weight(20), TIMER, weight(40), TIMER), {}, None),
        (paused(weight(20), GATE, weight(40), GATE), {"full": True}, "100%"),
        (running(rollout(strategy={"blueGreen": {}}), pause="BlueGreenPause"), {}, "100%"),
    ],
)
def test_a_promotion_is_judged_by_how_far_it_lets_the_update_go(planned_live, live, fields, needs):
    draft = planned_live([live], live_op("promote", **fields))
    assert draft.plan.risk.denied == bool(needs)
    if needs:
        assert f'does not say "{needs}"' in said(draft)
        asked = planned_live([live], live_op("promote", **fields), request=f"Go to {needs}").plan.risk
        assert (asked.denied, asked.level) == (False, "high")


def test_fully_says_100_percent_unless_it_is_negated(planned_live):
    live, action = [paused(weight(20), GATE)], live_op("promote", full=True)
    assert not planned_live(live, action, request="Promote it fully").plan.risk.denied
    assert planned_live(live, action, request="Promote it, but not fully").plan.risk.denied


@pytest.mark.parametrize(
    ("live", "action", "refusal"),
    [
        (paused(weight(20), GATE, weight(60), GATE), live_op("promote", to_weight=50), "stop only at: 60%, 100%"),
        (running(rollout(analysis(), GATE)), live_op("promote"), "at no pause"),
        (running(USUAL, abort=True, abortedAt="noon", phase="Degraded"), live_op("promote", full=True), "aborted"),
        (running(USUAL, stableRS="new"), live_op("abort"), "revert it in git"),
        (paused(weight(20), GATE), live_op("retry"), "not aborted"),
        (paused(weight(20), GATE), live_op("pause", resume=True), "Nobody has paused"),
    ],
)
def test_an_op_that_makes_no_sense_now_is_refused(planned_live, live, action, refusal):
    with pytest.raises(InputError, match=refusal):
        planned_live([live], action)


def test_a_rollout_outside_the_binding_is_not_read(planned_live):
    assert "outside this repository's scope" in said(planned_live([], live_op("abort", namespace="bank")))


def test_a_deployment_keeps_its_pods_until_the_rollout_has_its_own(planned, planned_live):
    finish, files = in_git("migrate", finish=True), repository(web(), referring())
    at_once = planned(repository(web()), in_git("migrate"), finish)
    assert at_once.plan.risk.denied and "in a plan of its own" in said(at_once)
    assert "could not be told" in said(planned(files, finish))
    old = web() | {"status": {"availableReplicas": 4}}
    for action in (finish, writing(web(0))):
        assert planned_live([old, running(referring())], action, files=files).plan.risk.denied
    short = planned_live([old, running(referring(), availableReplicas=3)], finish, files=files)
    assert not short.plan.risk.denied and "Rollout/web only 3" in said(short)


def test_scale_down_is_not_left_to_a_controller_that_would_not_do_it(planned_live):
    live = running(referring(), availableReplicas=4)
    live["metadata"]["annotations"] = {REVISION: "2"}
    objects = [web() | {"status": {"availableReplicas": 4}}, live]
    draft = planned_live(objects, in_git("migrate", finish=True), files=repository(web(None), referring()))
    assert draft.plan.risk.denied and "only at the first revision" in said(draft)


def test_a_count_in_git_that_would_fight_the_controller_is_pointed_out(planned):
    assert "will scale it up again" in said(planned(repository(web()), writing(referring("onsuccess"))))
