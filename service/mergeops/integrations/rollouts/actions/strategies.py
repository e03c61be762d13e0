"""The ops that give a Rollout a canary or a blue-green strategy, with the Services and routes that each needs."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from pydantic import Field, field_validator

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of, one_object, with_object, with_patch
from mergeops.apps.merge_patch import patch_between
from mergeops.contracts.app_objects import AppObjectsAction, ObjectName
from mergeops.contracts.fields import PlanData
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.rollouts.actions.analysis_template import POD_HASH
from mergeops.integrations.traefik.actions.base import named, with_new, with_part
from mergeops.integrations.traefik.objects import groups_of
from mergeops.kube.objects import Object
from mergeops.kube.rollouts import autoscalers_of, refers_to, scales_down

SERVING = (("canary", "stableService"), ("blueGreen", "activeService"))
TRYING = (("canary", "canaryService"), ("blueGreen", "previewService"))

MANUAL = "manual"

IGNORED = '{group: traefik.io, kind: TraefikService, jqPathExpressions: [".spec.weighted.services[].weight"]}'


class StrategyAction(AppObjectsAction):
    rollout: ObjectName | None = None
    service: ObjectName | None = None
    """The Service that has the traffic today, if there are several."""

    def chosen_rollout(self, draft: Draft) -> Resource:
        if not objects_of(draft, "Rollout"):
            raise InputError(f"{draft.target.label} has no Rollout. Put `rollouts.migrate` before this action.")
        return one_object(draft, "Rollout", self.rollout)

    def with_services(self, draft: Draft, rollout: Resource, suffix: str) -> tuple[Draft, str, str]:
        """Names the Service that serves, and the one for the new revision, which is added if need be."""
        workload = next((each for each in draft.rendered.resources if refers_to(rollout, each)), rollout)
        _refuse_if_unsized(draft, rollout, workload)
        serving, trying = self._serving(draft, rollout, workload), _service_in(rollout, TRYING)
        if trying:
            return draft, serving.name, trying
        twin = _twin(serving, f"{serving.name}-{suffix}")
        if (taken := named(draft, "Service", twin["metadata"]["name"])) and not _selects(taken, workload):
            raise InputError(f"{taken.label} exists, and leads to other pods. Rename or remove it first.")
        return draft if taken else with_object(draft, twin), serving.name, twin["metadata"]["name"]

    def _serving(self, draft: Draft, rollout: Resource, workload: Resource) -> Resource:
        found = [each for each in objects_of(draft, "Service") if _selects(each, workload)]
        if wanted := self.service or _service_in(rollout, SERVING):
            found = [each for each in found if each.name == wanted]
        if len(found) > 1:
            choices = [each.name for each in found]
            raise ChoiceNeededError(f"Several Services lead to {rollout.label}. Which has the traffic?", choices)
        if not found:
            which = f"Service called {wanted}" if wanted else "Service"
            raise InputError(f"{draft.target.label} has no {which} that selects the pods of {rollout.label}.")
        return found[0]


def _analysis_by(draft: Draft, template: str) -> Object:
    """A template that is not the app's own is taken to need no argument but the pod hash."""
    found = named(draft, "AnalysisTemplate", template)
    declared = [each for _, each in items_at(found.body, "spec", "args")] if found else [{"name": POD_HASH}]
    needed = [str(dig(each, "name")) for each in declared if dig(each, "value") is dig(each, "valueFrom") is None]
    if others := [each for each in needed if each != POD_HASH]:
        raise InputError(f"AnalysisTemplate/{template} needs a value for {', '.join(others)}. Give it a default first.")
    arguments = {"args": [{"name": POD_HASH, "valueFrom": {"podTemplateHashValue": "Latest"}}]} if needed else {}
    return {"templates": [{"templateName": template}], **arguments}


def _service_in(rollout: Resource, places: tuple[tuple[str, str], ...]) -> str | None:
    return next(filter(None, (dig(rollout.body, "spec", "strategy", *each) for each in places)), None)


def _selects(service: Resource, workload: Resource) -> bool:
    selector = dict(items_at(service.body, "spec", "selector"))
    labels = dig(workload.body, "spec", "template", "metadata", "labels")
    return bool(selector) and all(dig(labels, path[-1]) == value for path, value in selector.items())


def _twin(service: Resource, name: str) -> Object:
    """Inside the cluster only, whatever the type of the original."""
    ports = [
        {key: value for key, value in each.items() if key != "nodePort"}
        for _, each in items_at(service.body, "spec", "ports")
    ]
    spec = {"selector": service.body["spec"]["selector"], "ports": ports}
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec}


def _refuse_if_unsized(draft: Draft, rollout: Resource, workload: Resource) -> None:
    is_migrating = workload is not rollout and not scales_down(rollout) and dig(workload.body, "spec", "replicas") != 0
    if is_migrating and (autoscalers := autoscalers_of(rollout, draft.rendered.resources)):
        raise InputError(
            f"This would send all traffic to {rollout.label}, which {autoscalers[0].label} may not have sized yet. "
            "Finish the migration first."
        )


class CanaryStep(PlanData):
    weight: int = Field(ge=1, le=100)
    pause: str = Field(default=MANUAL, pattern=rf"^({MANUAL}|[1-9]\d{{0,4}}[smh])$")


class Canary(StrategyAction):
    """Set a Rollout's canary steps. After the last, it goes to 100%."""

    op: Literal["rollouts.canary"] = "rollouts.canary"
    steps: list[CanaryStep] = Field(min_length=1, max_length=20)
    """Each a percentage, and then a pause: such as `10m`, or `manual` to wait for a promotion."""
    analysis: ObjectName | None = None
    """An AnalysisTemplate that must pass at each weight."""
    traefik: bool = False
    """Split the IngressRoute's requests exactly. Otherwise a weight is a share of the pods."""

    @field_validator("steps")
    @classmethod
    def _rises(cls, steps: list[CanaryStep]) -> list[CanaryStep]:
        if any(later.weight <= earlier.weight for earlier, later in pairwise(steps)):
            raise ValueError("each weight must be above the one before it")
        return steps

    def describe(self) -> str:
        return f"Roll {self.place} out as a canary: {', '.join(f'{each.weight}%' for each in self.steps)}"

    def written(self, draft: Draft) -> Draft:
        rollout = self.chosen_rollout(draft)
        old = dig(rollout.body, "spec", "strategy")
        canary = (dig(old, "canary") or {}) | {"steps": list(self._steps(draft))}
        if self.traefik and not dig(canary, "trafficRouting", "traefik"):
            if canary.get("trafficRouting"):
                raise InputError(f"{rollout.label} already has another traffic router.")
            draft, stable, new = self.with_services(draft, rollout, "canary")
            draft, weighted = _with_weighted_route(draft, f"{rollout.name}-rollout", stable, new)
            routing = {"traefik": {"weightedTraefikServiceName": weighted}}
            canary |= {"stableService": stable, "canaryService": new, "trafficRouting": routing}
        draft = with_patch(draft, rollout, {"spec": {"strategy": patch_between(old, {"canary": canary})}})
        replicas, first = dig(rollout.body, "spec", "replicas"), self.steps[0].weight
        if not canary.get("trafficRouting") and isinstance(replicas, int) and 0 < (replicas + 1) * first < 100:
            return draft.warning(
                f"A weight is a share of the pods here. With {replicas}, the first new pod gets about "
                f"{100 // (replicas + 1)}% of the traffic, not {first}%."
            )
        return draft

    def _steps(self, draft: Draft) -> Iterator[Object]:
        for step in self.steps:
            yield {"setWeight": step.weight}
            if self.analysis:
                yield {"analysis": _analysis_by(draft, self.analysis)}
            yield {"pause": {} if step.pause == MANUAL else {"duration": step.pause}}


class BlueGreen(StrategyAction):
    """Make a Rollout blue-green: a new revision runs behind a preview Service until it is promoted."""

    op: Literal["rollouts.blue_green"] = "rollouts.blue_green"
    analysis: ObjectName | None = None
    """An AnalysisTemplate that must pass before the promotion."""

    def describe(self) -> str:
        return f"Roll {self.place} out blue-green"

    def written(self, draft: Draft) -> Draft:
        rollout = self.chosen_rollout(draft)
        draft, active, preview = self.with_services(draft, rollout, "preview")
        old = dig(rollout.body, "spec", "strategy")
        settings = {"activeService": active, "previewService": preview, "autoPromotionEnabled": False}
        analysis = {"prePromotionAnalysis": _analysis_by(draft, self.analysis)} if self.analysis else {}
        new = {"blueGreen": (dig(old, "blueGreen") or {}) | settings | analysis}
        draft = with_patch(draft, rollout, {"spec": {"strategy": patch_between(old, new)}})
        return draft.warning(f"During each update, {rollout.label} runs twice as many pods.")


def _with_weighted_route(draft: Draft, name: str, stable: str, canary: str) -> tuple[Draft, str]:
    found = [
        (route, group)
        for route in objects_of(draft, "IngressRoute")
        for group in groups_of(route)
        if [each.backend[:2] for each in group.entries] == [("Service", stable)]
    ]
    if not found:
        raise InputError(f"No IngressRoute of {draft.target.label} leads straight to Service/{stable} alone.")
    entry, *others = (group.entries[0].written for _, group in found)
    if any(each != entry for each in others):
        raise InputError(f"The routes reach Service/{stable} in different ways, and a Rollout can weight only one.")
    draft = _minding_delivery(draft, name)
    # Should a delivery write these again in mid-update, the traffic goes back to the stable pods.
    services = [entry | {"weight": 100}, entry | {"name": canary, "weight": 0}]
    draft = with_new(draft, "TraefikService", name, {"weighted": {"services": services}})
    for route, group in found:
        draft = with_part(draft, route, group.path, [{"name": name, "kind": "TraefikService"}])
    return draft, name


def _minding_delivery(draft: Draft, name: str) -> Draft:
    """The controller and git both have a say in the weights."""
    if draft.target.delivery != "argocd":
        return draft.warning(
            f"Whenever {draft.target.label} is applied in mid-update, TraefikService/{name} is set back to 100/0 "
            "until the Rollout's controller next looks."
        )
    application = draft.sources.declaration.data if draft.sources.declaration else None
    if any(dig(each, "kind") == "TraefikService" for _, each in items_at(application, "ignoreDifferences")):
        return draft
    advice = f"Add {IGNORED} to its Application's ignoreDifferences, and the sync option RespectIgnoreDifferences=true."
    if dig(application, "syncPolicy", "automated", "selfHeal"):
        raise InputError(f"Argo CD self-heals {draft.target.label}, and would undo each weight of a canary. {advice}")
    return draft.warning(f"During a canary, Argo CD will show {draft.target.label} as OutOfSync. {advice}")
