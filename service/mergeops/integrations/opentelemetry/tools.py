"""The OpenTelemetry tools: list collectors, show which pods are instrumented, and validate pipelines."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Self

from pydantic import Field, model_validator

from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.documents import load, load_mapping
from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.kubernetes.objects import render_problem
from mergeops.integrations.opentelemetry.config import COLLECTOR, COLLECTOR_VERSION, Config, holds_config, mode_of
from mergeops.integrations.opentelemetry.injection import (
    INSTRUMENTATION,
    INSTRUMENTATION_VERSION,
    Injections,
    in_effect,
    injections_in,
    injections_of,
    is_injected,
    misplaced_in,
    named_by,
)
from mergeops.integrations.opentelemetry.validation import advice_on, errors_in, unjudged
from mergeops.integrations.rollouts.client import API_VERSION
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.objects import Object, condition
from mergeops.kube.selectors import selector_text

ADDRESS = re.compile(r"(?P<scheme>\w+://)?(?:.*@)?(?P<host>[^/?#]*).*", re.DOTALL)

HEADER = ("WORKLOAD", "LANGUAGE", "ASKED BY", "INSTRUMENTATION", "PODS INJECTED")
KINDS = ("Deployment", "StatefulSet", "DaemonSet")

MAX_TEXT_CHARS = 100_000
CAVEAT = "This is not the collector's own validation: components' settings, and what its image holds, are not checked."


class ListCollectors(ClusterTool):
    """OpenTelemetry collectors: mode, readiness, pipelines, and where they export to. Credentials are hidden."""

    name = "otel_collectors"

    namespace: str | None = None
    """By default, all in scope."""

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        found = as_resources(reader.list(reader.kind(COLLECTOR, COLLECTOR_VERSION), self.namespace), None)
        source = f"{reader.name}: OpenTelemetry collectors" + (f" in {self.namespace}" if self.namespace else "")
        output.evidence("object", source, "\n".join(line for each in found for line in _lines(each)) or "None.")


def _host_of(endpoint: object) -> str:
    """A key may stand in the user, the path or the query."""
    return ADDRESS.sub(r"\g<scheme>\g<host>", str(endpoint or ""), count=1)


def _lines(collector: Resource) -> Iterator[str]:
    config, body = Config.of(collector), collector.body
    image = dig(body, "status", "image") or dig(body, "spec", "image") or "the operator's default"
    yield f"{collector.namespace}/{collector.name}: {mode_of(collector)}, {_readiness(collector)}, image {image}"
    yield from (f"  {each}" for each in config.pipelines)
    for name in config.section("exporters"):
        host = _host_of(config.section("exporters", name).get("endpoint")) or "no `endpoint`"
        headers = ", ".join(config.section("exporters", name, "headers"))
        yield f"  exporter {name}: {host}" + (f", with the headers {headers} (values hidden)" if headers else "")
    yield from (f"  invalid: {each}" for each in errors_in(config))


def _readiness(collector: Resource) -> str:
    status = collector.body.get("status")
    if not status:
        return "no status from the operator"
    if (ready := condition(collector.body, "Ready")).get("status") == "False":
        return f"{ready.get('reason')} ({ready.get('message')})"
    if mode_of(collector) == "sidecar":
        return "runs inside other pods"
    is_stale = (
        "observedGeneration" in status and status["observedGeneration"] < collector.body["metadata"]["generation"]
    )
    pods = dig(status, "scale", "statusReplicas")
    return (f"{pods} ready" if pods else "readiness unknown") + (" before its latest change" if is_stale else "")


class ListInstrumented(ClusterTool):
    """A namespace's Instrumentations, the workloads that ask for injection, and whether their pods got it."""

    name = "otel_instrumented"

    namespace: str

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        kind = reader.kind(INSTRUMENTATION, INSTRUMENTATION_VERSION)
        available = list(reader.list(kind, self.namespace))
        lines = [_summary(each) for each in available] or ["There is no Instrumentation here."]
        inherited: Injections = {}
        try:
            inherited = injections_in(dig(reader.get_named("Namespace", self.namespace), "metadata", "annotations"))
        except ApiError as error:
            lines.append(f"The namespace's own annotations are unknown: {error}")
        lines += [f"The namespace sets inject-{language} to {value}." for language, value in inherited.items()]
        names = [each["metadata"]["name"] for each in available]
        rows = (row for each in self._workloads(reader) for row in self._rows(each, inherited, names, reader))
        text = "\n".join([*lines, table(HEADER, rows)])
        output.evidence("object", f"{reader.name}: auto-instrumentation in {self.namespace}", text)

    def _workloads(self, reader: Reader) -> Iterator[Resource]:
        for kind in KINDS:
            yield from as_resources(reader.list(kind, self.namespace), None)
        with suppress(UnknownKindError):
            yield from as_resources(reader.list(reader.kind("Rollout", API_VERSION), self.namespace), None)

    def _rows(
        self, workload: Resource, inherited: Injections, names: Sequence[str], reader: Reader
    ) -> Iterator[tuple[str, ...]]:
        own = injections_of(workload)
        wanted = in_effect(own, inherited)
        for language in misplaced_in(workload):
            yield workload.label, language, "its own annotations, which have no effect: use the pod template's", "", ""
        selector = selector_text(dig(workload.body, "spec", "selector") or {})
        listed = reader.list("Pod", self.namespace, labels=selector) if wanted and selector else ()
        pods = [each for each in listed if not dig(each, "metadata", "deletionTimestamp")]
        for language, value in wanted.items():
            asker = "pod template" if language in own else "namespace"
            injected = _injected(pods, language) if selector else "unknown: it has no selector"
            yield workload.label, language, asker, self._resolved(value, names, reader), injected

    def _resolved(self, value: str, names: Sequence[str], reader: Reader) -> str:
        if value == "true":
            return names[0] if len(names) == 1 else f"NONE: `true` needs exactly one here, and there are {len(names)}"
        name, namespace = named_by(value, self.namespace)
        if namespace == self.namespace:
            return name if name in names else f"{name} DOES NOT EXIST"
        try:
            found = reader.get_named(reader.kind(INSTRUMENTATION, INSTRUMENTATION_VERSION), name, namespace)
        except (InputError, ApiError) as error:
            return f"{value}, unknown: {error}"
        return value if found else f"{value} DOES NOT EXIST"


def _injected(pods: Sequence[Object], language: str) -> str:
    bare = [each["metadata"]["name"] for each in pods if not is_injected(each, language)]
    return f"{len(pods) - len(bare)}/{len(pods)}" + (f", not {', '.join(bare)}" if bare else "")


def _summary(instrumentation: Object) -> str:
    spec = instrumentation.get("spec")
    sampler = " ".join(str(each) for key in ("type", "argument") if (each := dig(spec, "sampler", key)))
    endpoint = _host_of(dig(spec, "exporter", "endpoint")) or "the default endpoint"
    return f"Instrumentation/{instrumentation['metadata']['name']}: to {endpoint}, sampler {sampler or 'not set'}"


class ValidatePipelines(ClusterTool):
    """Validates collector pipelines. Give one of `collector` (live), `app` (as rendered from git) and `text`."""

    name = "otel_validate"

    collector: str | None = Field(None, pattern=r"^[a-z0-9-]+/[a-z0-9.-]+$")
    """`namespace/name`."""
    app: str | None = None
    environment: str | None = None
    text: str | None = Field(None, max_length=MAX_TEXT_CHARS)
    """YAML: a config, or a manifest that holds one."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(each is not None for each in (self.collector, self.app, self.text)) != 1:
            raise ValueError("give exactly one of collector, app and text")
        return self

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return True

    def run(self, workspace: Workspace, output: Output) -> None:
        if self.collector:
            namespace, name = self.collector.split("/")
            reader = workspace.live.reader(self.cluster)
            if not (found := reader.get_named(reader.kind(COLLECTOR, COLLECTOR_VERSION), name, namespace)):
                raise InputError(f"There is no collector {name} in {namespace}.")
            report = _reports(as_resources([found], namespace), self.collector)
            output.evidence("object", f"{reader.name}: pipelines of {COLLECTOR}/{name} in {namespace}", report)
        elif self.app:
            target = find_target(workspace.catalog, self.app, self.environment)
            rendered = workspace.catalog.rendered(target)
            if problem := render_problem(rendered):
                raise InputError(f"{target.label} cannot be rendered: {problem}")
            source = f"git: pipelines of {target.label} at {workspace.main.commit[:7]}"
            output.evidence("object", source, _reports(rendered.resources, target.label))
        else:
            text = (self.text or "").removeprefix("\ufeff")
            objects = as_resources(load(text), None)
            report = _reports(objects, "The text") if objects else _report("The config", Config(load_mapping(text)))
            output.evidence("object", "validation of the given text", report)


def _reports(resources: list[Resource], place: str) -> str:
    if not (holders := list(filter(holds_config, resources))):
        raise InputError(f"{place} holds no collector.")
    return "\n".join(_report(each.label, Config.of(each), each) for each in holders)


def _report(label: str, config: Config, holder: Resource | None = None) -> str:
    found = {"error": errors_in(config), "warning": advice_on(config, holder), "unknown": unjudged(config)}
    verdict = f"{label} would not start." if found["error"] else f"{label}: no error was found."
    lines = (f"{level}: {each}" for level, listed in found.items() for each in listed)
    return "\n".join([f"{verdict} {CAVEAT}", *lines])
