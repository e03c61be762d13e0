"""Turns on auto-instrumentation."""

from typing import Literal, Self

from pydantic import Field, model_validator

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of, one_object, with_object, with_patch, with_pod_annotations
from mergeops.contracts.app_objects import AppObjectsAction, ObjectName
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource
from mergeops.integrations.opentelemetry.actions.collector import Url
from mergeops.integrations.opentelemetry.injection import (
    INSTRUMENTATION,
    INSTRUMENTATION_VERSION,
    PREFIX,
    annotation_for,
)
from mergeops.kube.pod_specs import containers, pod_spec_path

# A pod that starts before its Instrumentation exists is not injected.
BEFORE_WORKLOADS = {"argocd.argoproj.io/sync-wave": "-1"}
ORDERED_DELIVERIES = ("argocd", "kubectl")


class Instrument(AppObjectsAction):
    """Turns on auto-instrumentation for a workload, which restarts its pods, or for the app's Namespace."""

    op: Literal["opentelemetry.instrument"] = "opentelemetry.instrument"
    language: Literal["java", "nodejs", "python", "dotnet", "sdk"] | None = None
    """`sdk` sets only the variables. With none, only the Instrumentation is written."""
    endpoint: Url | None = None
    """The collector's OTLP/HTTP address. Leave it out to use an Instrumentation that exists."""
    instrumentation: str | None = Field(None, pattern=r"^([a-z0-9-]{1,63}/)?[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$")
    """`name` or `namespace/name`. By default the app's only one, or the app's name."""
    workload: ObjectName | None = None
    containers: list[ObjectName] = Field([], max_length=20)
    """By default, the first."""
    whole_namespace: bool = False

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not self.language and (not self.endpoint or self.workload or self.containers or self.whole_namespace):
            raise ValueError("give a language, or only an endpoint")
        if self.whole_namespace and (self.workload or self.containers):
            raise ValueError("whole_namespace takes no workload and no containers")
        if self.endpoint and "/" in (self.instrumentation or ""):
            raise ValueError("an Instrumentation in another namespace is used as it is, so give no endpoint")
        return self

    def describe(self) -> str:
        if not self.language:
            return f"Write the Instrumentation of {self.place}"
        part = "the namespace of " if self.whole_namespace else f"{self.workload} of " if self.workload else ""
        return f"Auto-instrument {part}{self.place} for {self.language}"

    def written(self, draft: Draft) -> Draft:
        name = self._instrumentation(draft)
        if self.endpoint:
            draft = self._with_instrumentation(draft, name)
        if not self.language:
            return draft
        annotations = {annotation_for(self.language): name}
        if self.whole_namespace:
            namespace = one_object(draft, "Namespace", draft.target.namespace)
            return with_patch(draft, namespace, {"metadata": {"annotations": annotations}})
        if self.containers:
            annotations[f"{PREFIX}container-names"] = ",".join(self.containers)
        return with_pod_annotations(draft, self._workload(draft), annotations)

    def _instrumentation(self, draft: Draft) -> str:
        if self.instrumentation:
            return self.instrumentation
        if objects_of(draft, INSTRUMENTATION):
            return one_object(draft, INSTRUMENTATION).name
        if not self.endpoint:
            raise InputError(
                f"{draft.target.label} has no Instrumentation. Give an `endpoint`, or name an `instrumentation`."
            )
        return draft.target.app

    def _with_instrumentation(self, draft: Draft, name: str) -> Draft:
        spec = {"exporter": {"endpoint": self.endpoint}}
        if any(each.name == name for each in objects_of(draft, INSTRUMENTATION)):
            return with_patch(draft, one_object(draft, INSTRUMENTATION, name), {"spec": spec})
        if self.language and not self.whole_namespace and draft.target.delivery not in ORDERED_DELIVERIES:
            draft = draft.warning(
                "This delivery may start the new pods before the Instrumentation exists, and those are not injected. "
                "To be sure, merge a plan with only the Instrumentation first."
            )
        metadata = {"name": name} | ({"annotations": BEFORE_WORKLOADS} if draft.target.delivery == "argocd" else {})
        header = {"apiVersion": INSTRUMENTATION_VERSION, "kind": INSTRUMENTATION, "metadata": metadata}
        return with_object(draft, header | {"spec": spec | {"propagators": ["tracecontext", "baggage"]}})

    def _workload(self, draft: Draft) -> Resource:
        # A pod is injected only when it is created, and a Job's template cannot change.
        found = [each for each in draft.rendered.resources if pod_spec_path(each) and each.kind not in ("Pod", "Job")]
        named = [each for each in found if each.name == (self.workload or draft.target.app)]
        if not found:
            raise InputError(f"{draft.target.label} has no workload.")
        if len(chosen := named or ([] if self.workload else found)) != 1:
            raise ChoiceNeededError(f"Which workload of {draft.target.label}?", [each.name for each in found])
        present = [each.get("name") for _, each in containers(chosen[0])]
        if missing := [each for each in self.containers if each not in present]:
            raise InputError(f"{chosen[0].label} has no container called {missing[0]}.")
        return chosen[0]
