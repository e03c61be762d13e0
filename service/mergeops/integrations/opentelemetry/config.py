"""A collector's configuration, wherever it is kept. It may have any shape."""

from dataclasses import dataclass
from typing import Any

from mergeops.apps.documents import load_mapping
from mergeops.core.resources import Resource, dig

GROUP = "opentelemetry.io"
COLLECTOR, COLLECTOR_VERSION = "OpenTelemetryCollector", f"{GROUP}/v1beta1"
ROLES = ("receivers", "processors", "exporters")
# The ConfigMap key in which the collector's own Helm chart keeps it.
CHART_KEY = "relay"


@dataclass(frozen=True)
class Pipeline:
    name: str
    receivers: list[str]
    processors: list[str]
    exporters: list[str]

    @property
    def signal(self) -> str:
        return self.name.partition("/")[0].strip()

    def members(self, role: str) -> list[str]:
        return {"receivers": self.receivers, "processors": self.processors, "exporters": self.exporters}[role]

    def __str__(self) -> str:
        return f"{self.name}: {' -> '.join(', '.join(self.members(role)) or 'none' for role in ROLES)}"


@dataclass(frozen=True)
class Config:
    data: Any

    @classmethod
    def of(cls, resource: Resource) -> "Config":
        """Raises InputError for text that is no YAML. `v1alpha1` and the chart keep it as text."""
        written = dig(resource.body, *(("data", CHART_KEY) if resource.kind == "ConfigMap" else ("spec", "config")))
        return cls(load_mapping(written) if isinstance(written, str) else written)

    def section(self, *path: str) -> dict[str, Any]:
        found = dig(self.data, *path)
        return {str(key): each for key, each in found.items()} if isinstance(found, dict) else {}

    @property
    def pipelines(self) -> list[Pipeline]:
        written = self.section("service", "pipelines").items()
        return [Pipeline(name, *(_names(dig(each, role)) for role in ROLES)) for name, each in written]

    @property
    def extensions(self) -> list[str]:
        """Those that are turned on."""
        return _names(dig(self.data, "service", "extensions"))

    def used(self, role: str) -> list[str]:
        if role == "extensions":
            return self.extensions
        roles = ("receivers", "exporters") if role == "connectors" else (role,)
        return list(dict.fromkeys(name for each in self.pipelines for side in roles for name in each.members(side)))


def is_collector(resource: Resource) -> bool:
    return (resource.group, resource.kind) == (GROUP, COLLECTOR)


def holds_config(resource: Resource) -> bool:
    text = dig(resource.body, "data", CHART_KEY) if resource.kind == "ConfigMap" else None
    return is_collector(resource) or (isinstance(text, str) and "pipelines:" in text)


def mode_of(collector: Resource) -> str:
    return str(dig(collector.body, "spec", "mode") or "deployment")


def type_of(component: str) -> str:
    """Without underscores, which many types have gained while their old names still work."""
    return component.partition("/")[0].strip().replace("_", "")


def is_variable(value: object) -> bool:
    return "${" in str(value)


def _names(written: Any) -> list[str]:
    """The collector also takes a list as one string with commas."""
    items = written.split(",") if isinstance(written, str) and written else written
    return [str(each).strip() for each in items] if isinstance(items, list) else []
