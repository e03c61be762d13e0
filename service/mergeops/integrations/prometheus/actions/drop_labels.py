"""Drops costly labels as they are scraped."""

from typing import Literal

from pydantic import Field, field_validator

from mergeops.apps.edit.app_objects import AppObjectsAction
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of, one_object, with_patch
from mergeops.core.resources import items_at
from mergeops.integrations.prometheus.actions.fields import LabelName, plain_names
from mergeops.integrations.prometheus.objects import ENDPOINTS, Object, endpoints_of, relabelings

TARGET_LABELS = ("job", "instance", "namespace")


class DropLabels(AppObjectsAction):
    """Drops labels from all that the app's ServiceMonitor or PodMonitor scrapes."""

    op: Literal["prometheus.drop_labels"] = "prometheus.drop_labels"
    labels: list[LabelName] = Field(min_length=1, max_length=20)
    monitor: str | None = None

    @field_validator("labels")
    @classmethod
    def _leave_the_origin(cls, labels: list[str]) -> list[str]:
        if needed := [each for each in labels if each in TARGET_LABELS]:
            raise ValueError(f"{needed[0]} says where a series comes from, and adds no series")
        return labels

    def describe(self) -> str:
        return f"Drop {', '.join(self.labels)} from the metrics of {self.place}"

    def written(self, draft: Draft) -> Draft:
        kinds = (each.kind for each in objects_of(draft, *ENDPOINTS) if self.monitor in (None, each.name))
        monitor = one_object(draft, next(kinds, "ServiceMonitor"), self.monitor)
        endpoints = list(map(self._dropping, endpoints_of(monitor)))
        return with_patch(draft, monitor, {"spec": {ENDPOINTS[monitor.kind]: endpoints}})

    def _dropping(self, endpoint: Object) -> Object:
        dropped = {name for each in relabelings(endpoint, "labeldrop") for name in plain_names(each)}
        if not (left := [each for each in dict.fromkeys(self.labels) if each not in dropped]):
            return endpoint
        earlier = [each for _, each in items_at(endpoint, "metricRelabelings")]
        return endpoint | {"metricRelabelings": [*earlier, {"action": "labeldrop", "regex": "|".join(left)}]}
