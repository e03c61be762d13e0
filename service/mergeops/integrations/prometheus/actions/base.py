"""What the Prometheus ops share: the types of their fields, and the labels that a new object needs.

Prometheus ignores an object that lacks the labels by which it selects that kind. They are worked out from the rest of
the repository.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of, with_object
from mergeops.apps.targets import HelmSource, RemoteChart, Target
from mergeops.contracts.app_objects import AppObjectsAction
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.objects import GROUP, LABEL_NAME, Object, labels_of, mapping_at

SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
Duration = Annotated[str, Field(pattern=r"^[1-9][0-9]{0,3}[smhd]$")]
LabelName = Annotated[str, Field(pattern=f"^{LABEL_NAME}$", max_length=200)]

SELECTORS = {"ServiceMonitor": "serviceMonitorSelector", "Probe": "probeSelector", "PrometheusRule": "ruleSelector"}
USUAL_KEYS = ("release", "prometheus", "role", "monitoring")
STACK = "kube-prometheus-stack"


def _parsed(text: str) -> str:
    try:
        promql.require_numbers(promql.parse(text))
    except InputError as error:
        raise ValueError(str(error)) from None
    return text.strip()


PromQl = Annotated[str, AfterValidator(_parsed)]


def seconds_in(duration: str) -> int:
    return int(duration[:-1]) * SECONDS[duration[-1]]


class SelectedAction(AppObjectsAction):
    selected_by: dict[str, str] | None = Field(None, max_length=10)
    """The labels that Prometheus selects the object by. By default, as elsewhere in the repository."""

    def with_selected(self, draft: Draft, kind: str, name: str, spec: Object) -> Draft:
        is_new = all(each.name != name for each in objects_of(draft, kind))
        labels = _usual_labels(draft, kind) if is_new and self.selected_by is None else self.selected_by or {}
        if labels is None:
            draft = draft.warning(
                f"Nothing in the repository shows by which labels Prometheus selects a {kind}, so {name} has none."
            )
        metadata: dict[str, Any] = {"name": name} | ({"labels": labels} if labels else {})
        return with_object(draft, {"apiVersion": f"{GROUP}/v1", "kind": kind, "metadata": metadata, "spec": spec})


def monitoring_objects(draft: Draft) -> list[Resource]:
    """In the same cluster. Only the targets whose files name the API group are rendered."""
    base = draft.base
    mentioning = [
        each
        for each in _neighbours(draft)
        if any(
            GROUP.encode() in base.tree.content(path)
            for path in base.existing_inputs(each)
            if path.endswith(("yaml", "yml"))
        )
    ]
    base.render_all(mentioning)
    return [each for target in mentioning for each in base.rendered(target).resources if each.group == GROUP]


def _usual_labels(draft: Draft, kind: str) -> Object | None:
    objects = monitoring_objects(draft)
    selectors = (each.body.get("spec") for each in objects if each.kind == "Prometheus")
    for selector in (each[SELECTORS[kind]] for each in map(mapping_at, selectors) if SELECTORS[kind] in each):
        if selector == {} or mapping_at(selector, "matchLabels"):
            return mapping_at(selector, "matchLabels")
    for source in (source for each in _neighbours(draft) for source in each.sources):
        if isinstance(source, HelmSource) and isinstance(source.chart, RemoteChart) and source.chart.name == STACK:
            return {"release": source.release}
    peers = [each for each in objects if each.kind == kind]
    return _most_common(peers) if peers else _most_common([each for each in objects if each.kind in SELECTORS]) or None


def _most_common(peers: Sequence[Resource]) -> Object:
    values = {key: Counter(str(labels[key]) for labels in map(labels_of, peers) if key in labels) for key in USUAL_KEYS}
    return {key: counts.most_common(1)[0][0] for key, counts in values.items() if counts}


def _neighbours(draft: Draft) -> list[Target]:
    def cluster(target: Target) -> str | None:
        return target.cluster or draft.base.config.cluster_of(target.environment)

    here = cluster(draft.target)
    near = [each for each in draft.base.targets if not each.is_terraform and cluster(each) in (here, None)]
    return sorted(near, key=lambda each: each.environment != draft.target.environment)
