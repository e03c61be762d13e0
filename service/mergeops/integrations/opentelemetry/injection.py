"""Which pods the operator instruments, and how that shows."""

from collections.abc import Mapping
from typing import Any

from mergeops.core.resources import FieldPath, Resource, dig, items_at
from mergeops.integrations.opentelemetry.config import GROUP
from mergeops.kube.pod_specs import pod_spec_path

INSTRUMENTATION, INSTRUMENTATION_VERSION = "Instrumentation", f"{GROUP}/v1alpha1"
PREFIX = "instrumentation.opentelemetry.io/"
AGENT = "opentelemetry-auto-instrumentation"
# The container that each language adds to a pod. `sdk` adds only variables.
CONTAINERS = {
    **{each: f"{AGENT}-{each}" for each in ("java", "nodejs", "python", "dotnet")},
    "go": AGENT,
    "apache-httpd": "otel-agent-attach-apache",
    "nginx": "otel-agent-attach-nginx",
    "sdk": None,
}
INJECTED_VARIABLE = "OTEL_RESOURCE_ATTRIBUTES_NODE_NAME"
COLLECTOR_SIDECAR = "otc-container"

Injections = dict[str, str]
"""By language: `true`, `false`, or an Instrumentation as `name` or `namespace/name`."""


def annotation_for(language: str) -> str:
    return f"{PREFIX}inject-{language}"


def annotations_path(resource: Resource) -> FieldPath | None:
    """Where the operator looks. It never reads a workload's own annotations."""
    if (resource.group, resource.kind) == ("", "Namespace"):
        return "metadata", "annotations"
    spec = pod_spec_path(resource)
    # A patch may hold a template with no spec.
    is_patch = dig(resource.body, "spec", "template", "metadata") is not None
    holder = spec[:-1] if spec else ("spec", "template") if is_patch else None
    return None if holder is None else (*holder, "metadata", "annotations")


def injections_in(annotations: Any) -> Injections:
    found = {language: dig(annotations, annotation_for(language)) for language in CONTAINERS}
    texts = {language: str(value) for language, value in found.items() if value not in (None, "")}
    return {language: text.lower() if text.lower() in ("true", "false") else text for language, text in texts.items()}


def injections_of(resource: Resource | None) -> Injections:
    path = annotations_path(resource) if resource else None
    return injections_in(dig(resource.body, *path)) if resource and path else {}


def in_effect(own: Injections, of_namespace: Injections | None = None) -> Injections:
    """The pod's own word wins, except that its `true` takes the Instrumentation that the namespace names."""
    inherited = {language: value for language, value in (of_namespace or {}).items() if value != "false"}
    merged = inherited | {key: value for key, value in own.items() if value != "true" or key not in inherited}
    return {language: value for language, value in merged.items() if value != "false"}


def misplaced_in(workload: Resource) -> list[str]:
    """The languages that only its own annotations ask for."""
    asked = in_effect(injections_in(dig(workload.body, "metadata", "annotations")))
    return sorted(asked.keys() - injections_of(workload).keys())


def named_by(value: str, namespace: str) -> tuple[str, str]:
    """The Instrumentation's name and namespace."""
    elsewhere, _, name = value.rpartition("/")
    return name, elsewhere or namespace


def is_injected(pod: Mapping[str, Any], language: str) -> bool:
    containers = [each for key in ("initContainers", "containers") for _, each in items_at(pod, "spec", key)]
    if added := CONTAINERS[language]:
        return any(each["name"] == added for each in containers)
    own = (each for each in containers if each["name"] != COLLECTOR_SIDECAR)
    return any(variable["name"] == INJECTED_VARIABLE for each in own for _, variable in items_at(each, "env"))
