"""Hands a Deployment's pods over to a Rollout. The Deployment stays, as the home of the pod template."""

from dataclasses import replace
from typing import Any, Literal

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.goals.count import Count
from mergeops.apps.edit.objects import objects_of, one_object, with_object, with_patch
from mergeops.apps.edit.workload_fields import Slot
from mergeops.contracts.app_objects import AppObjectsAction, ObjectName
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.rollouts.client import API_VERSION
from mergeops.kube.rollouts import autoscalers_of, refers_to

CARRIED_OVER = ("minReadySeconds", "progressDeadlineSeconds", "revisionHistoryLimit")
FIRST_STEPS: list[dict[str, Any]] = [{"setWeight": 20}, {"pause": {}}, {"setWeight": 50}, {"pause": {}}]


class Migrate(AppObjectsAction):
    """Start a Rollout beside a Deployment, with no downtime. Its canary pauses at 20% and at 50%."""

    op: Literal["rollouts.migrate"] = "rollouts.migrate"
    deployment: ObjectName | None = None
    finish: bool = False
    """The second plan, if the first one asked for it: takes the Deployment's own pods away."""

    def describe(self) -> str:
        what = f"{self.deployment} of {self.place}" if self.deployment else self.place
        return f"{'Finish migrating' if self.finish else 'Migrate'} {what} to a Rollout"

    def written(self, draft: Draft) -> Draft:
        deployment = one_object(draft, "Deployment", self.deployment)
        rollout = next((each for each in objects_of(draft, "Rollout") if refers_to(each, deployment)), None)
        if self.finish and rollout:
            return _finished(draft, deployment, rollout)
        if self.finish:
            raise InputError(f"No Rollout refers to {deployment.label} yet. Migrate it without `finish` first.")
        if rollout:
            raise InputError(f"{rollout.label} already refers to {deployment.label}. Only `finish` can be left to do.")
        return _started(draft, deployment)


def _started(draft: Draft, deployment: Resource) -> Draft:
    _refuse_if_unfit(draft, deployment)
    # An earlier action may have pointed one at the Rollout already.
    workloads = (deployment, replace(deployment, kind="Rollout"))
    autoscalers = [each for workload in workloads for each in autoscalers_of(workload, draft.rendered.resources)]
    replicas = dig(deployment.body, "spec", "replicas")
    # Whatever deploys a count would put it back after each scale-down. An autoscaled Rollout starts with one pod,
    # and would be healthy, and alone, before its autoscaler had added any.
    takes_two_plans = bool(autoscalers) or replicas is not None
    scale_down = "never" if takes_two_plans else "onsuccess"
    draft = with_object(draft, _rollout(deployment, None if autoscalers else replicas, scale_down))
    for autoscaler in autoscalers:
        draft = _retargeted(draft, autoscaler, deployment.name)
    if not takes_two_plans:
        return draft.warning(f"The pods of {deployment.label} are taken away once those of the Rollout are healthy.")
    why = f"{autoscalers[0].label} must first size the Rollout" if autoscalers else "git sets its replicas"
    return draft.warning(
        f"{deployment.label} keeps its pods beside the Rollout's, because {why}. Once this plan is verified, "
        "ask to finish the migration. Until then, a new image reaches the Deployment's pods with no canary."
    )


def _finished(draft: Draft, deployment: Resource, rollout: Resource) -> Draft:
    if dig(deployment.body, "spec", "replicas") is None:
        return with_patch(draft, rollout, {"spec": {"workloadRef": {"scaleDown": "onsuccess"}}})
    finished = draft.meeting(Count(Slot(deployment, ("spec", "replicas"), deployment.name), 0))
    if one_object(finished, "Rollout", rollout.name).body != rollout.body:
        raise InputError(
            f"One value sets the replicas of both {deployment.label} and {rollout.label}. Part them first."
        )
    return finished


def _refuse_if_unfit(draft: Draft, deployment: Resource) -> None:
    if dig(deployment.body, "spec", "strategy", "type") == "Recreate":
        raise InputError(
            f"{deployment.label} has the strategy Recreate, so its old and new pods must never run together. "
            "Under a Rollout they would."
        )
    if any(each.name == deployment.name for each in objects_of(draft, "Rollout")):
        raise InputError(f"{draft.target.label} already has another Rollout called {deployment.name}.")


def _rollout(deployment: Resource, replicas: int | None, scale_down: str) -> dict[str, Any]:
    """It has no selector, so the controller takes the Deployment's, whatever an overlay adds to that."""
    old = deployment.body.get("spec") or {}
    spec = {
        **({} if replicas is None else {"replicas": replicas}),
        **{key: old[key] for key in CARRIED_OVER if key in old},
        "workloadRef": {
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "name": deployment.name,
            "scaleDown": scale_down,
        },
        "strategy": {"canary": {**(dig(old, "strategy", "rollingUpdate") or {}), "steps": FIRST_STEPS}},
    }
    return {"apiVersion": API_VERSION, "kind": "Rollout", "metadata": {"name": deployment.name}, "spec": spec}


def _retargeted(draft: Draft, autoscaler: Resource, name: str) -> Draft:
    target = {"apiVersion": API_VERSION, "kind": "Rollout", "name": name}
    try:
        return with_patch(draft, autoscaler, {"spec": {"scaleTargetRef": target}})
    except InputError:
        raise InputError(
            f"{autoscaler.label} must scale the Rollout in place of the Deployment, and comes from a template or a "
            f"shared file. Set its scaleTargetRef to the kind Rollout of {API_VERSION}, earlier in the same plan."
        ) from None
