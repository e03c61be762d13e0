"""A collector must be able to start, and whoever turns on auto-instrumentation is told which pods restart."""

from collections.abc import Iterator

from mergeops.contracts.context import Context
from mergeops.contracts.rule import RuleSet, Violation, failure, plan_note, warning
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.opentelemetry.config import GROUP, Config, holds_config
from mergeops.integrations.opentelemetry.injection import (
    INSTRUMENTATION,
    INSTRUMENTATION_VERSION,
    in_effect,
    injections_of,
    misplaced_in,
    named_by,
)
from mergeops.integrations.opentelemetry.validation import advice_on, errors_in
from mergeops.kube.cluster import Ref
from mergeops.kube.pod_specs import pod_spec_path

MAX_NAMED_PODS = 50


def invalid_pipelines(resource: Resource, context: Context) -> Iterator[Violation]:
    if not holds_config(resource):
        return
    try:
        config = Config.of(resource)
    except InputError as error:
        yield failure(
            "opentelemetry/pipeline", ("spec",), f"{resource.label} would not start. Its config cannot be read: {error}"
        )
        return
    errors = errors_in(config)
    yield from (
        failure("opentelemetry/pipeline", ("spec",), f"{resource.label} would not start. {each}") for each in errors
    )
    yield from (
        warning("opentelemetry/advice", ("spec",), f"{resource.label}: {each}")
        for each in (() if errors else advice_on(config, resource))
    )


def restarting_pods(resource: Resource, context: Context) -> Iterator[Violation]:
    own, earlier = injections_of(resource), injections_of(context.before)
    if own == earlier:
        return
    is_namespace = resource.kind == "Namespace"
    namespace = resource.name if is_namespace else resource.namespace or "default"
    # Dropping a `false` turns on what the namespace asks for.
    drops_opt_out = not is_namespace and "false" in earlier.values()
    inherited = injections_of(context.find(Ref("v1", "Namespace", namespace))) if drops_opt_out else {}
    was = in_effect(earlier, inherited)
    if not (new := {key: each for key, each in in_effect(own, inherited).items() if was.get(key) != each}):
        return
    pods = _in_namespace(namespace, context) if is_namespace else _of_workload(resource, namespace, context)
    what = ", ".join(key if each == "true" else f"{key} (by {each})" for key, each in new.items())
    yield plan_note(f"This turns on auto-instrumentation for {what} in {resource.label}. {pods}")
    for name, place in (named_by(each, namespace) for each in new.values() if each != "true"):
        if context.presence(Ref(INSTRUMENTATION_VERSION, INSTRUMENTATION, name, place)) in ("absent", "not in git"):
            yield warning(
                "opentelemetry/no-effect",
                (),
                f"The Instrumentation {name} was not found in {place}. Without it, no pod is injected.",
            )


def without_effect(resource: Resource, context: Context) -> Iterator[Violation]:
    if (resource.group, resource.kind) == (GROUP, INSTRUMENTATION):
        if context.before and context.before.body.get("spec") != resource.body.get("spec"):
            yield plan_note(f"Running pods take up the change to {resource.label} only at their next restart.")
    elif pod_spec_path(resource) and misplaced_in(resource):
        yield warning(
            "opentelemetry/no-effect",
            ("metadata", "annotations"),
            f"{resource.label} asks for auto-instrumentation outside its pod template, to no effect.",
        )


def _of_workload(workload: Resource, namespace: str, context: Context) -> str:
    if workload.kind in ("Pod", "Job", "CronJob"):
        return "No pod restarts: only those that are created from now on are injected."
    selector = dig(workload.body, "spec", "selector", "matchLabels")
    names = context.pod_names(namespace, selector) if selector and isinstance(selector, dict) else None
    is_manual = dig(workload.body, "spec", "updateStrategy", "type") == "OnDelete"
    verb = "change once they are deleted" if is_manual else "will restart"
    if names is None:
        return f"Its pods {verb}: {_count(workload)}. Their names could not be read, or may not be shown here."
    return f"These pods {verb}: {_listed(names)}." if names else "It has no pod yet, so none restarts."


def _in_namespace(namespace: str, context: Context) -> str:
    later = "Nothing restarts now. Unless they opt out, its pods change at their next restart"
    if (names := context.pod_names(namespace, {})) is not None:
        return f"{later}: {_listed(names) or 'there are none yet'}."
    workloads = (each for each in context.objects if each.namespace == namespace and pod_spec_path(each))
    known = _listed([f"{each.label} ({_count(each)})" for each in workloads])
    return f"{later}. Their names could not be read." + (f" This app has {known}." if known else "")


def _count(workload: Resource) -> str:
    if workload.kind == "DaemonSet":
        return "one on each node"
    replicas = dig(workload.body, "spec", "replicas")
    return "as many as are running" if replicas is None else f"{replicas} in all"


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MAX_NAMED_PODS} more" if len(names) > MAX_NAMED_PODS else ""
    return ", ".join(sorted(names)[:MAX_NAMED_PODS]) + more


RULES = RuleSet(
    "kubernetes",
    {
        "opentelemetry/pipeline": "A collector's config would keep it from starting.",
        "opentelemetry/advice": "A collector would start, but may lose data or run out of memory.",
        "opentelemetry/no-effect": "A request for auto-instrumentation injects nothing.",
    },
    context=[invalid_pipelines, restarting_pods, without_effect],
)
