"""What canary and blue-green share: the app's Rollout, the Services in front of it, and its analysis."""

from typing import Any

from mergeops.apps.edit.app_objects import AppObjectsAction, ObjectName
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of, one_object, with_object
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.rollouts.actions.analysis_template import POD_HASH
from mergeops.integrations.traefik.actions.editing import named
from mergeops.kube.rollouts import autoscalers_of, refers_to, scales_down

Object = dict[str, Any]

SERVING = (("canary", "stableService"), ("blueGreen", "activeService"))
TRYING = (("canary", "canaryService"), ("blueGreen", "previewService"))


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


def analysis_by(draft: Draft, template: str) -> Object:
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
