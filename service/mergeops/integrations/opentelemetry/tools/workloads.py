"""Sets what asks for auto-instrumentation beside what the pods really have."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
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
from mergeops.integrations.opentelemetry.tools.collectors import host_of
from mergeops.integrations.rollouts.client import API_VERSION
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Object, Reader
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.selectors import selector_text

HEADER = ("WORKLOAD", "LANGUAGE", "ASKED BY", "INSTRUMENTATION", "PODS INJECTED")
KINDS = ("Deployment", "StatefulSet", "DaemonSet")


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
    endpoint = host_of(dig(spec, "exporter", "endpoint")) or "the default endpoint"
    return f"Instrumentation/{instrumentation['metadata']['name']}: to {endpoint}, sampler {sampler or 'not set'}"
