"""Judges a collector's pipelines, by the rules in the collector's source. A component's own settings are not judged.

`errors_in` gives what would stop it from starting, `advice_on` what it starts with but probably should not, and
`unjudged` what could not be told either way.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, product
from typing import NamedTuple

from mergeops.core.resources import Resource, dig, leaves
from mergeops.integrations.opentelemetry.config import (
    CONVERSIONS,
    DEFAULT_PORTS,
    NOT_IN_CORE,
    ROLES,
    SAMPLERS,
    SIGNALS,
    SUPPORTED,
    UDP_PROTOCOLS,
    CollectorPipeline,
    Config,
    is_collector,
    is_variable,
    mode_of,
    type_of,
)

SECTIONS = (*ROLES, "connectors", "extensions")
COMPONENT_ID = re.compile(r"[a-zA-Z][0-9a-zA-Z_]{0,62}(/[^\s$+<=>^`|~]{1,1024})?")
EVERY_ADDRESS = ("", "0.0.0.0", "[::]")
MAX_PIPELINES = 500


class Listener(NamedTuple):
    label: str
    host: str
    port: int
    is_udp: bool


def errors_in(config: Config) -> list[str]:
    if not isinstance(config.data, dict) or not config.data:
        return ["The configuration is empty."]
    if len(config.pipelines) > MAX_PIPELINES:
        return [f"There are more than {MAX_PIPELINES} pipelines, which is too many to validate."]
    of_pipelines = (error for each in config.pipelines for error in _pipeline_errors(each, config))
    found = (*_layout_errors(config), *of_pipelines, *_connector_errors(config), *_port_clashes(config))
    return list(dict.fromkeys(found))


def _layout_errors(config: Config) -> Iterator[str]:
    yield from (f"There is no section called {key}." for key in config.section() if key not in (*SECTIONS, "service"))
    for section in SECTIONS:
        malformed = (name for name in config.section(section) if not COMPONENT_ID.fullmatch(name))
        yield from (f"{name}, in {section}, is not of the form type or type/name." for name in malformed)
    for role in ("receivers", "exporters"):
        if not dig(config.data, role):
            yield f"No {role} are defined."
        shared = (name for name in config.section("connectors") if name in config.section(role))
        yield from (f"{name} is both a connector and one of the {role}." for name in shared)
    for name in config.extensions:
        if not _is_defined(name, config, "extensions"):
            yield f"The service uses the extension {name}, which is not defined."
    if not config.pipelines and not _is_elsewhere(config, "service", "pipelines"):
        yield "There is no pipeline."


def _pipeline_errors(pipeline: CollectorPipeline, config: Config) -> Iterator[str]:
    subject = f"The pipeline {pipeline.name}"
    if pipeline.signal not in SIGNALS or not COMPONENT_ID.fullmatch(pipeline.name):
        yield f"{subject} must be named traces, metrics, logs or profiles, with or without a /name."
    if _is_elsewhere(config, "service", "pipelines", pipeline.name):
        return
    written = config.section("service", "pipelines", pipeline.name)
    yield from (f"{subject} has the unknown key {key}." for key in written if key not in ROLES)
    yield from (f"{subject} has no {role}." for role in ("receivers", "exporters") if not pipeline.members(role))
    repeated = (name for name, count in Counter(pipeline.processors).items() if count > 1)
    yield from (f"{subject} lists the processor {name} more than once." for name in repeated)
    for role in ROLES:
        for name in pipeline.members(role):
            uses = f"{subject} uses the {role.removesuffix('s')} {name}"
            if role != "processors" and _is_defined(name, config, "connectors"):
                continue
            if not _is_defined(name, config, role):
                yield f"{uses}, which is not defined."
            elif pipeline.signal in set(SIGNALS) - set(signals := SUPPORTED[role].get(type_of(name), SIGNALS)):
                yield f"{uses}, which carries only {' and '.join(signals)}."


def _connector_errors(config: Config) -> Iterator[str]:
    pipelines, order = config.pipelines, TopologicalSorter[str]()
    if any(map(is_variable, config.used("connectors"))):
        return
    for name in config.section("connectors"):
        feeding = [each for each in pipelines if name in each.exporters]
        fed = [each for each in pipelines if name in each.receivers]
        known = CONVERSIONS.get(type_of(name))
        links = [(a, b) for a, b in product(feeding, fed) if known is None or (a.signal, b.signal) in known]
        sources, sinks = {a.name for a, _ in links}, {b.name for _, b in links}
        for each in (each for each in feeding if each.name not in sources):
            yield f"The pipeline {each.name} exports to the connector {name}, but no pipeline that suits it receives."
        for each in (each for each in fed if each.name not in sinks):
            yield f"The pipeline {each.name} receives from the connector {name}, but no pipeline that suits it exports."
        # Which signals an unknown connector joins cannot be told, so it proves no cycle.
        for source, sink in links if known else ():
            order.add(sink.name, source.name)
    try:
        order.prepare()
    except CycleError as error:
        yield f"Connectors join pipelines in a cycle: {' -> '.join(error.args[1])}."


def _port_clashes(config: Config) -> Iterator[str]:
    for one, other in combinations(_listeners(config), 2):
        overlap = one.host == other.host or one.host in EVERY_ADDRESS or other.host in EVERY_ADDRESS
        if overlap and (one.port, one.is_udp) == (other.port, other.is_udp):
            yield f"Both {one.label} and {other.label} listen on port {one.port}."


def _listeners(config: Config) -> Iterator[Listener]:
    """A component that nothing uses is never started."""
    for section, types in DEFAULT_PORTS.items():
        for name in (each for each in config.used(section) if each in config.section(section)):
            for protocol, default in types.get(type_of(name), {}).items():
                if protocol and protocol not in config.section(section, name, "protocols"):
                    continue
                settings = config.section(section, name, *(("protocols", protocol) if protocol else ()))
                host, _, port = str(settings.get("endpoint") or f":{default}").rpartition(":")
                if re.fullmatch(r"[1-9][0-9]{0,4}", port):
                    label = f"the {section.removesuffix('s')} {name}" + (f" ({protocol})" if protocol else "")
                    yield Listener(label, host.replace("localhost", "127.0.0.1"), int(port), protocol in UDP_PROTOCOLS)


def _is_defined(name: str, config: Config, section: str) -> bool:
    return is_variable(name) or _is_elsewhere(config, section) or name in config.section(section)


def _is_elsewhere(config: Config, *path: str) -> bool:
    """As in `receivers: ${file:receivers.yaml}`."""
    found = (dig(config.data, *path[:depth]) for depth in range(1, len(path) + 1))
    return any(isinstance(each, str) and is_variable(each) for each in found)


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


def _on_pipeline(pipeline: CollectorPipeline) -> Iterator[str]:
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
