"""A collector's configuration, wherever it is kept, and what its common components can carry."""

from dataclasses import dataclass
from typing import Any

from mergeops.apps.documents import load_mapping
from mergeops.core.resources import Resource, dig

GROUP = "opentelemetry.io"
COLLECTOR, COLLECTOR_VERSION = "OpenTelemetryCollector", f"{GROUP}/v1beta1"
ROLES = ("receivers", "processors", "exporters")
# The ConfigMap key in which the collector's own Helm chart keeps it.
CHART_KEY = "relay"

# The tables below follow each component's `metadata.yaml`. Their types are spelled as `type_of` gives them.
TRACES, METRICS, LOGS = ("traces",), ("metrics",), ("logs",)
SIGNALS = ("traces", "metrics", "logs", "profiles")

SUPPORTED: dict[str, dict[str, tuple[str, ...]]] = {
    "receivers": {
        "otlp": SIGNALS,
        "nop": SIGNALS,
        "jaeger": TRACES,
        "zipkin": TRACES,
        "prometheus": METRICS,
        "kubeletstats": METRICS,
        "filelog": LOGS,
    },
    "processors": {
        "memorylimiter": SIGNALS,
        "batch": TRACES + METRICS + LOGS,
        "probabilisticsampler": TRACES + LOGS,
        "tailsampling": TRACES,
    },
    "exporters": {
        **dict.fromkeys(("otlp", "otlpgrpc", "otlphttp", "debug", "nop"), SIGNALS),
        "zipkin": TRACES,
        "prometheus": METRICS,
        "prometheusremotewrite": METRICS,
    },
}
# From the signal that a connector takes to the one that it gives.
CONVERSIONS = {
    "forward": {(each, each) for each in SIGNALS},
    "spanmetrics": {("traces", "metrics")},
    "servicegraph": {("traces", "metrics")},
}
SAMPLERS = ("probabilisticsampler", "tailsampling")
# The operator's default image is the core distribution.
NOT_IN_CORE = ("tailsampling", "spanmetrics", "servicegraph")
# Of each protocol, or under "" for a component that has only one.
DEFAULT_PORTS = {
    "receivers": {
        "otlp": {"grpc": 4317, "http": 4318},
        "jaeger": {"grpc": 14250, "thrift_http": 14268, "thrift_compact": 6831, "thrift_binary": 6832},
        "zipkin": {"": 9411},
    },
    "exporters": {"prometheus": {"": 0}},
    "extensions": {"healthcheck": {"": 13133}, "zpages": {"": 55679}, "pprof": {"": 1777}},
}
UDP_PROTOCOLS = ("thrift_compact", "thrift_binary")


@dataclass(frozen=True)
class CollectorPipeline:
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
    def pipelines(self) -> list[CollectorPipeline]:
        written = self.section("service", "pipelines").items()
        return [CollectorPipeline(name, *(_names(dig(each, role)) for role in ROLES)) for name, each in written]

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
