"""Has a blackbox exporter probe addresses."""

from typing import Annotated, Literal

from pydantic import Field

from mergeops.apps.edit.app_objects import ObjectName
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of
from mergeops.core.errors import InputError
from mergeops.integrations.prometheus.actions.fields import Duration
from mergeops.integrations.prometheus.actions.selection import SelectedAction, monitoring_objects
from mergeops.integrations.prometheus.exporters import EXPORTERS, HOST_AND_PORT
from mergeops.integrations.prometheus.objects import Object, mapping_at

# With no `@`, an address holds no password, which would become a label.
Address = Annotated[str, Field(pattern=r"^[^\s@]+$", max_length=500)]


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
