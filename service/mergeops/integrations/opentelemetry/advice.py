"""What a collector starts with, but probably should not; and what validation could not judge."""

from collections.abc import Container, Iterator

from mergeops.core.resources import Resource, dig, leaves
from mergeops.integrations.opentelemetry.components import CONVERSIONS, NOT_IN_CORE, SAMPLERS, SUPPORTED
from mergeops.integrations.opentelemetry.config import Config, Pipeline, is_collector, is_variable, mode_of, type_of
from mergeops.integrations.opentelemetry.validation import SECTIONS


def advice_on(config: Config, holder: Resource | None = None) -> Iterator[str]:
    for section in SECTIONS:
        used = set(config.used(section))
        unused = (name for name in config.section(section) if name not in used)
        yield from (f"The {section.removesuffix('s')} {name} is defined, but nothing uses it." for name in unused)
    for pipeline in config.pipelines:
        yield from (f"In the pipeline {pipeline.name}, {each}." for each in _on_pipeline(pipeline))
    if holder and is_collector(holder):
        yield from _on_deployment(config, holder)


def unjudged(config: Config) -> Iterator[str]:
    known: dict[str, Container[str]] = {**SUPPORTED, "connectors": CONVERSIONS}
    names = {name for role, types in known.items() for name in config.section(role) if type_of(name) not in types}
    if names:
        yield f"Which signals these support is not known: {', '.join(sorted(names))}."
    wiring = [dig(config.data, "service", key) for key in ("pipelines", "extensions")]
    whole = [each for each in config.section().values() if isinstance(each, str)]
    if any(is_variable(each) for _, each in leaves([wiring, whole])):
        yield "Variables decide part of the pipelines, and that part was not judged."


def _on_pipeline(pipeline: Pipeline) -> Iterator[str]:
    types = list(map(type_of, pipeline.processors))
    if "memorylimiter" in types[1:]:
        yield "memory_limiter is not first, so it refuses data only after work was spent on it"
    for name in pipeline.processors[types.index("batch") :] if "batch" in types else ():
        if type_of(name) in (*SAMPLERS, "filter", "k8sattributes"):
            yield f"{name} should come before batch"
    if not set(SAMPLERS).isdisjoint(types) and "spanmetrics" in map(type_of, pipeline.exporters):
        yield "span metrics are made after sampling, so they count only the spans that are kept"
    if pipeline.signal == "profiles":
        yield "profiles need the feature gate service.profilesSupport"


def _on_deployment(config: Config, collector: Resource) -> Iterator[str]:
    spec = collector.body.get("spec")
    used = {name: type_of(name) for role in ("processors", "connectors") for name in config.used(role)}
    is_core = str(dig(spec, "image") or "opentelemetry-collector").partition(":")[0].endswith("opentelemetry-collector")
    if is_core and (extra := [name for name, each in used.items() if each in NOT_IN_CORE]):
        yield f"The core image, which is the operator's default, lacks {', '.join(extra)}. Set a contrib `image`."
    is_single = dig(spec, "replicas") in (None, 0, 1) and not dig(spec, "autoscaler")
    if "tailsampling" in used.values() and (not is_single or mode_of(collector) in ("daemonset", "sidecar")):
        yield "Tail sampling needs all of a trace in one pod. With several, put a loadbalancing exporter in front."
