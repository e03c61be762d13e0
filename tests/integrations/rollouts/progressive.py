"""Rollouts as git and a cluster have them, and the ops on them."""

import yaml

from mergeops.integrations.rollouts.client import API_VERSION
from tests.samples import deployment, manifest

GATE, TIMER = {"pause": {}}, {"pause": {"duration": "10m"}}
ERRORS = 'sum(rate(errors_total{pod=~"web-{{args.pod-hash}}-.*"}[2m]))'


def weight(percent):
    return {"setWeight": percent}


def analysis(name="errors", **more):
    return {"analysis": {"templates": [{"templateName": name, **more}]}}


def web(replicas=4, **spec):
    body = yaml.safe_load(deployment("web", replicas=replicas))
    body["spec"] = {key: each for key, each in (body["spec"] | spec).items() if each is not None}
    return body


def rollout(*steps, name="web", strategy=None, spec=None, **canary):
    own = spec or web()["spec"]
    strategy = strategy or {"canary": {"steps": list(steps), **canary}}
    return manifest("Rollout", name, API_VERSION, spec=own | {"strategy": strategy})


def referring(scale_down="never"):
    workload = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web", "scaleDown": scale_down}
    return rollout(weight(20), GATE, spec={"replicas": 4, "workloadRef": workload})


def running(body, index=0, pause=None, **status):
    """In mid-update, unless the status says otherwise."""
    paused = {"phase": "Paused", "controllerPause": True, "pauseConditions": [{"reason": pause, "startTime": "noon"}]}
    usual = {"observedGeneration": "1", "phase": "Progressing", "currentPodHash": "new", "stableRS": "old"}
    metadata = body["metadata"] | {"namespace": "shop", "uid": "one", "generation": 1, "resourceVersion": "7"}
    status = usual | {"currentStepIndex": index} | (paused if pause else {}) | status
    return body | {"metadata": metadata, "status": status}


def paused(*steps, index=1, **status):
    return running(rollout(*steps), index, "CanaryPauseStep", **status)


def in_git(name, /, **fields):
    return {"op": f"rollouts.{name}", "app": "web", **fields}


def live_op(name, /, **fields):
    return {"op": f"rollouts.{name}", "name": "web", "namespace": "shop", **fields}


def canary(*weights, **fields):
    return in_git("canary", steps=[{"weight": each} for each in weights], **fields)


def template(query=ERRORS, **fields):
    usual = {"name": "errors", "address": "http://prometheus:9090", "query": query, "at_most": 0.01}
    return in_git("analysis_template", **usual | fields)


def merged(draft):
    """Each object's spec once the plan is merged, by its label."""
    assert not draft.plan.risk.denied, draft.plan.risk.reasons
    found = (each for target in draft.catalog.targets for each in draft.catalog.rendered(target).resources)
    return {each.label: each.body.get("spec") for each in found}
