"""Writes a collector, or adds exporters to one."""

import re
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import objects_of, one_object, with_object, with_patch
from mergeops.apps.merge_patch import merge_patched, patch_between
from mergeops.contracts.app_objects import AppObjectsAction, ObjectName
from mergeops.contracts.fields import PlanData
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.opentelemetry.config import COLLECTOR, COLLECTOR_VERSION, Config, mode_of

Word = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,62}$")]
# With no room for credentials, nor for a `${…}` that the collector would expand.
Url = Annotated[str, StringConstraints(pattern=r"^https?://[\w.-]+(:\d{1,5})?(/[\w./-]*)?$", max_length=500)]

STANDARD: dict[str, dict[str, Any]] = {
    "receivers": {"otlp": {"protocols": {"grpc": {"endpoint": "0.0.0.0:4317"}, "http": {"endpoint": "0.0.0.0:4318"}}}},
    "processors": {
        "memory_limiter": {"check_interval": "1s", "limit_percentage": 80, "spike_limit_percentage": 20},
        "batch": {"timeout": "5s"},
    },
}
# memory_limiter takes its percentages of this limit.
RESOURCES = {"requests": {"cpu": "100m", "memory": "256Mi"}, "limits": {"memory": "512Mi"}}


class Header(PlanData):
    name: Word
    secret_name: ObjectName
    key: Word


class Exporter(PlanData):
    name: Word
    endpoint: Url
    """`http://` means no TLS."""
    protocol: Literal["grpc", "http"] = "grpc"
    signals: list[Literal["traces", "metrics", "logs"]] = Field(["traces"], min_length=1)
    headers: list[Header] = Field([], max_length=20)
    """Each one's whole value comes from an existing Secret."""

    @property
    def id(self) -> str:
        return f"{'otlp' if self.protocol == 'grpc' else 'otlphttp'}/{self.name}"

    @property
    def settings(self) -> dict[str, Any]:
        is_plain = self.protocol == "grpc" and self.endpoint.startswith("http://")
        headers = {each.name: f"${{env:{self.variable(each)}}}" for each in self.headers}
        return {"endpoint": self.endpoint, "tls": {"insecure": is_plain or None}, "headers": headers}

    def variable(self, header: Header) -> str:
        return re.sub(r"\W", "_", f"EXPORTER_{self.name}_{header.name}").upper()


class Collector(AppObjectsAction):
    """Creates an OpenTelemetryCollector that receives OTLP, or changes one. What is not given stays as it is."""

    op: Literal["opentelemetry.collector"] = "opentelemetry.collector"
    name: ObjectName
    exporters: list[Exporter] = Field([], max_length=20)
    """OTLP destinations, each added to the pipelines that are named after its signals."""
    mode: Literal["deployment", "daemonset", "statefulset", "sidecar"] | None = None
    replicas: int | None = Field(None, ge=1, le=100)
    image: str | None = Field(None, pattern=r"^[\w./:@-]+$")

    def describe(self) -> str:
        return f"Configure the collector {self.name} of {self.place}"

    def written(self, draft: Draft) -> Draft:
        if len({each.name for each in self.exporters}) < len(self.exporters):
            raise InputError("Two exporters have the same name.")
        if any(each.name == self.name for each in objects_of(draft, COLLECTOR)):
            old, _ = editable_collector(draft, self.name)
            if self.mode not in (None, mode_of(old)):
                raise InputError(f"The operator cannot change the mode of {old.label}. Create another collector.")
            return with_patch(draft, old, {"spec": patch_between(old.body["spec"], self._spec(old.body["spec"]))})
        if not self.exporters:
            raise InputError(f"{draft.target.label} has no collector {self.name}, and a new one needs `exporters`.")
        spec = self._spec({"mode": self.mode or "deployment", "resources": RESOURCES})
        header = {"apiVersion": COLLECTOR_VERSION, "kind": COLLECTOR, "metadata": {"name": self.name}}
        return with_object(draft, header | {"spec": spec})

    def _spec(self, spec: dict[str, Any]) -> dict[str, Any]:
        if self.replicas and spec.get("mode") in ("daemonset", "sidecar"):
            raise InputError(f"A collector in {spec['mode']} mode has no `replicas`.")
        spec = spec | self.model_dump(include={"replicas", "image"}, exclude_none=True)
        if added := self._variables():
            spec["env"] = list(({dig(each, "name"): each for _, each in items_at(spec, "env")} | added).values())
        config = Config(spec.get("config"))
        for exporter in self.exporters:
            config = _exporting(config, exporter)
        return spec | {"config": config.data}

    def _variables(self) -> dict[str, Any]:
        headers = {exporter.variable(each): each for exporter in self.exporters for each in exporter.headers}
        return {
            name: {"name": name, "valueFrom": {"secretKeyRef": {"name": each.secret_name, "key": each.key}}}
            for name, each in headers.items()
        }


def _exporting(config: Config, exporter: Exporter) -> Config:
    patch: dict[str, Any] = {}
    pipelines, existing = {}, {each.name: each for each in config.pipelines}
    for signal in exporter.signals:
        if signal in existing:
            pipelines[signal] = {"exporters": list(dict.fromkeys([*existing[signal].exporters, exporter.id]))}
            continue
        pipelines[signal] = {role: list(each) for role, each in STANDARD.items()} | {"exporters": [exporter.id]}
        for role, components in STANDARD.items():
            patch[role] = {name: each for name, each in components.items() if name not in config.section(role)}
    old = config.section("exporters", exporter.id)
    new = {key: each for key, each in merge_patched(old, exporter.settings).items() if each != {}}
    patch["exporters"] = {exporter.id: patch_between(old, new)}
    return Config(merge_patched(config.data, patch | {"service": {"pipelines": pipelines}}))


def editable_collector(draft: Draft, name: str | None) -> tuple[Resource, Config]:
    collector = one_object(draft, COLLECTOR, name)
    if not isinstance(dig(collector.body, "spec", "config"), dict):
        raise InputError(f"{collector.label} keeps its config as text, as v1alpha1 does. Move it to v1beta1 first.")
    return collector, Config.of(collector)
