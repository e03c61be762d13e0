import pytest

from mergeops.integrations.rollouts.actions.interrupt import Retry
from mergeops.integrations.rollouts.actions.promote import HealthWatch
from mergeops.integrations.rollouts.checks import judge_rollout
from mergeops.integrations.rollouts.client import REVISION, Rollout
from tests.integrations.rollouts.progressive import GATE, paused, referring, rollout, running, web, weight

STEPS = (weight(20), GATE)
BODY = rollout(*STEPS)


def pod(ready=True, restarts=0):
    conditions = [{"type": "Ready", "status": str(ready)}]
    status = {"conditions": conditions, "containerStatuses": [{"name": "web", "restartCount": restarts}]}
    return {"metadata": {"name": "web-1", "uid": "1"}, "status": status}


def analysed(outcome, key="currentStepAnalysisRunStatus"):
    return {"canary": {key: {"name": "web-2", "status": outcome}}}


@pytest.mark.parametrize(
    ("body", "pods", "state"),
    [
        (running(BODY, 2, phase="Healthy", stableRS="new"), [pod()] * 4, "ok"),
        (running(BODY, 2, phase="Healthy", stableRS="new", observedGeneration="0"), [pod()] * 4, "undelivered"),
        (paused(*STEPS), [pod()], "ok"),
        (paused(*STEPS), [pod(ready=False)], "unready"),
        (paused(*STEPS), [], "unready"),
        (paused(*STEPS, pauseConditions=None), [pod()], "undelivered"),
        (paused(*STEPS, promoteFull=True), [pod()], "undelivered"),
        (running(BODY, pause="InconclusiveAnalysisRun"), [pod()], "undelivered"),
        (running(BODY, **analysed("Running")), [pod()], "undelivered"),
        (running(BODY, phase="Degraded", abort=True, abortedAt="noon"), [], "failed"),
        (running(BODY, phase="Degraded", abort=False, abortedAt="noon"), [], "undelivered"),
    ],
)
def test_readiness(body, pods, state):
    assert judge_rollout(Rollout(body), None, pods).state == state


@pytest.mark.parametrize(
    ("generation", "replicas", "state"), [(3, 0, "ok"), (4, 0, "undelivered"), (3, 1, "undelivered")]
)
def test_it_must_have_seen_its_deployment_and_scaled_it_down(generation, replicas, state):
    body = running(referring("onsuccess"), 2, phase="Healthy", stableRS="new", workloadObservedGeneration="3")
    body["metadata"]["annotations"] = {REVISION: "1"}
    deployment = web(replicas) | {"metadata": {"generation": generation}}
    assert judge_rollout(Rollout(body), deployment, [pod()] * 4).state == state


@pytest.mark.parametrize(
    ("body", "pods", "trouble"),
    [
        (paused(*STEPS), [pod(restarts=2)], "restarted"),
        (paused(*STEPS), [pod(ready=False, restarts=1)], "not ready"),
        (paused(*STEPS), [], "no new pod"),
        (paused(*STEPS, **analysed("Failed", "currentBackgroundAnalysisRunStatus")), [], "ended as Failed"),
        (running(BODY, phase="Degraded", message="ProgressDeadlineExceeded"), [], "ProgressDeadlineExceeded"),
    ],
)
def test_what_stops_a_promotion(body, pods, trouble):
    health = HealthWatch()
    assert health.trouble(Rollout(paused(*STEPS)), [pod(restarts=1)], ignores_step_analysis=False) is None
    assert trouble in health.trouble(Rollout(body), pods, ignores_step_analysis=True)


def test_a_retry_that_was_aborted_again_is_not_repeated():
    retry = Retry(name="web", namespace="shop", aborted_at="noon")
    assert not retry.is_done(Rollout(running(BODY, abort=True, abortedAt="noon")))
    assert retry.is_done(Rollout(running(BODY, abort=True, abortedAt="dusk")))
