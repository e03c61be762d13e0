"""The ops that say what Prometheus scrapes: a Service, an address to probe, and the labels to drop on the way."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of, one_object, with_patch
from mergeops.contracts.app_objects import AppObjectsAction, ObjectName
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource, items_at
from mergeops.integrations.prometheus.actions.base import Duration, LabelName, SelectedAction, monitoring_objects
from mergeops.integrations.prometheus.exporters import EXPORTERS, HOST_AND_PORT
from mergeops.integrations.prometheus.objects import (
    ENDPOINTS,
    VERSION_LABELS,
    Object,
    dropped_labels,
    endpoints_of,
    labels_of,
    mapping_at,
    port_names,
    selects,
)

# With no `@`, an address holds no password, which would become a label.
Address = Annotated[str, Field(pattern=r"^[^\s@]+$", max_length=500)]

TARGET_LABELS = ("job", "instance", "namespace")


class Monitor(SelectedAction):
    """Scrapes a Service of the app, with a ServiceMonitor."""

    op: Literal["prometheus.monitor"] = "prometheus.monitor"
    service: str | None = None
    port: str | None = None
    """Its name. By default the one for metrics, or the only one."""
    path: str | None = Field(None, pattern=r"^/[\w./~-]*$", max_length=200)
    interval: Duration | None = None

    def describe(self) -> str:
        return f"Scrape the metrics of {self.place}"

    def written(self, draft: Draft) -> Draft:
        service = one_object(draft, "Service", self.service)
        wanted = {"port": self._port(service)} | self.model_dump(include={"path", "interval"}, exclude_none=True)
        # A second monitor would scrape it twice, and double every sum.
        if monitor := next((each for each in objects_of(draft, "ServiceMonitor") if selects(each, service)), None):
            patch: Object = {"spec": {"endpoints": _with_endpoint(endpoints_of(monitor), wanted)}}
            return with_patch(
                draft, monitor, patch | ({"metadata": {"labels": self.selected_by}} if self.selected_by else {})
            )
        if any(each.name == service.name for each in objects_of(draft, "ServiceMonitor")):
            raise InputError(
                f"ServiceMonitor/{service.name} exists, and does not select {service.label}. Fix that one."
            )
        spec = {"selector": {"matchLabels": _selector(service)}, "endpoints": [wanted]}
        draft = self.with_selected(draft, "ServiceMonitor", service.name, spec)
        monitor = one_object(draft, "ServiceMonitor", service.name)
        twins = (each for each in objects_of(draft, "Service") if each.name != service.name and selects(monitor, each))
        return draft.warning(
            *(
                f"{each.label} has the same labels and port, so it is scraped too."
                for each in twins
                if wanted["port"] in port_names(each)
            )
        )

    def _port(self, service: Resource) -> str:
        if not (names := port_names(service)):
            raise InputError(
                f"A ServiceMonitor finds a port by its name, and {service.label} names none. Name it first."
            )
        fitting = [each for each in names if (each == self.port if self.port else "metrics" in each)]
        if len(chosen := fitting or ([] if self.port else names)) == 1:
            return chosen[0]
        problem = f"has no port called {self.port}" if self.port else "has several ports"
        raise ChoiceNeededError(f"{service.label} {problem}. Which serves the metrics?", names)


def _selector(service: Resource) -> Object:
    unstable = VERSION_LABELS | {"app.kubernetes.io/managed-by", "heritage"}
    labels = {key: value for key, value in labels_of(service).items() if key not in unstable}
    if not labels:
        raise InputError(
            f"A ServiceMonitor finds a Service by its labels, and {service.label} has none. Add one first."
        )
    return labels


def _with_endpoint(endpoints: list[Object], wanted: Object) -> list[Object]:
    if any(each.get("port") == wanted["port"] for each in endpoints):
        return [each | wanted if each.get("port") == wanted["port"] else each for each in endpoints]
    return [*endpoints, wanted]


class Probe(SelectedAction):
    """Probes URLs or `host:port` addresses through a blackbox exporter. It replaces a Probe of the same name."""

    op: Literal["prometheus.probe"] = "prometheus.probe"
    name: ObjectName
    targets: list[Address] = Field(min_length=1, max_length=50)
    module: str = Field("http_2xx", pattern=r"^[\w-]+$", max_length=100)
    prober: str | None = Field(None, pattern=HOST_AND_PORT)
    """The exporter's `host:port`. By default the app's own, or that of the repository's other Probes."""
    interval: Duration | None = None

    def describe(self) -> str:
        more = f" and {len(self.targets) - 1} more" if len(self.targets) > 1 else ""
        return f"Probe {self.targets[0]}{more} for {self.place}"

    def written(self, draft: Draft) -> Draft:
        spec = {
            "jobName": self.name,
            "prober": {"url": self.prober} if self.prober else _known_prober(draft),
            **self.model_dump(include={"module", "interval"}, exclude_none=True),
            "targets": {"staticConfig": {"static": list(dict.fromkeys(self.targets))}},
        }
        return self.with_selected(draft, "Probe", self.name, spec)


def _known_prober(draft: Draft) -> Object:
    for service in objects_of(draft, "Service"):
        if service.name.endswith("blackbox-exporter") and service.namespace:
            return {"url": f"{service.name}.{service.namespace}.svc:{EXPORTERS['blackbox'].port}"}
    probers = (mapping_at(each.body, "spec", "prober") for each in monitoring_objects(draft) if each.kind == "Probe")
    if prober := next(filter(None, probers), None):
        return prober
    raise InputError("The repository shows no blackbox exporter. Give `prober`, or add one with prometheus.exporter.")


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
        dropped = dropped_labels(endpoint)
        if not (left := [each for each in dict.fromkeys(self.labels) if each not in dropped]):
            return endpoint
        earlier = [each for _, each in items_at(endpoint, "metricRelabelings")]
        return endpoint | {"metricRelabelings": [*earlier, {"action": "labeldrop", "regex": "|".join(left)}]}
