"""Has Prometheus scrape one of an app's Services."""

from typing import Literal

from pydantic import Field

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of, one_object, with_patch
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource
from mergeops.integrations.prometheus.actions.fields import Duration
from mergeops.integrations.prometheus.actions.selection import SelectedAction
from mergeops.integrations.prometheus.objects import (
    VERSION_LABELS,
    Object,
    endpoints_of,
    labels_of,
    port_names,
    selects,
)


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
