import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.context import Context
from mergeops.integrations.opentelemetry import rules
from mergeops.integrations.opentelemetry.config import ROLES, Config
from mergeops.integrations.opentelemetry.validation import advice_on, errors_in, unjudged
from tests.integrations.opentelemetry.telemetry import JAVA, collector, config, pipeline

FORWARD, SPANS = {"forward": None}, {"spanmetrics": None}


def listening(first, second, *, used="otlp otlp/2"):
    receivers = {
        name: {"protocols": {"grpc": {"endpoint": each}}} for name, each in (("otlp", first), ("otlp/2", second))
    }
    return config({"traces": pipeline(used)}, receivers=receivers)


INVALID = {
    "is empty": {},
    "no pipeline": config({}),
    "no section called exporter": config(exporter={}),
    "not of the form": config(exporters={"otlp-http": {}}),
    "has no receivers": config({"traces": pipeline("")}),
    "has no exporters": config({"traces": pipeline(exporters="")}),
    "must be named": config({"trace": pipeline()}),
    "unknown key processor": config({"traces": pipeline() | {"processor": []}}),
    "receiver jaeger, which is not defined": config({"traces": pipeline("jaeger")}),
    "processor batch, which is not defined": config({"traces": pipeline(processors="batch")}),
    "extension pprof": config() | {"service": config()["service"] | {"extensions": ["pprof"]}},
    "more than once": config({"traces": pipeline(processors="batch batch")}, processors={"batch": None}),
    "carries only traces": config({"logs": pipeline(processors="tail_sampling")}, processors={"tail_sampling": {}}),
    "both a connector": config(connectors={"debug": {}}),
    "suits it receives": config({"traces": pipeline(exporters="spanmetrics")}, connectors=SPANS),
    "suits it exports": config({"metrics": pipeline("spanmetrics")}, connectors=SPANS),
    "logs receives from": config(
        {"traces": pipeline(exporters="forward"), "logs": pipeline("forward")}, connectors=FORWARD
    ),
    "cycle": config({"traces": pipeline("otlp forward", exporters="forward")}, connectors=FORWARD),
    "port 4317": listening(None, "localhost:4317"),
    "more than 500": config({f"traces/{n}": pipeline() for n in range(501)}),
}
VALID = [
    config({"traces": pipeline(exporters="spanmetrics"), "metrics": pipeline("spanmetrics")}, connectors=SPANS),
    config({"traces": pipeline(), "logs": pipeline()}),
    config({"traces": pipeline(exporters="${env:EXPORTER}")}),
    config() | {"exporters": "${file:exporters.yaml}"},
    config({f"traces/{n}": pipeline() for n in range(500)}),
    listening("0.0.0.0:4317", "0.0.0.0:4319"),
    listening("10.0.0.1:4317", "127.0.0.1:4317"),
    listening(None, None, used="otlp"),
]


@pytest.mark.parametrize("error", INVALID)
def test_what_stops_a_collector_is_an_error(error):
    assert error in " ".join(errors_in(Config(INVALID[error])))


@pytest.mark.parametrize("written", VALID)
def test_what_a_collector_takes_is_not(written):
    assert errors_in(Config(written)) == []


def test_poor_choices_are_warned_of_and_unknowns_are_said():
    processors = dict.fromkeys(["batch", "memory_limiter", "tail_sampling", "transform"])
    pipelines = {"traces": pipeline("${env:IN}", "batch memory_limiter tail_sampling", "spanmetrics")}
    (resource,) = as_resources([collector(config(pipelines, processors=processors), replicas=2)], "shop")
    said = " ".join([*advice_on(Config.of(resource), resource), *unjudged(Config.of(resource))])
    for words in ("transform is defined", "not first", "before batch", "after sampling", "core image", "in one pod"):
        assert words in said
    assert "not known: transform. Variables decide" in said


KEYS = [*ROLES, "config", "service", "pipelines", "traces", "otlp", "connectors", "template", "metadata", "annotations"]
SHAPES = st.recursive(
    st.sampled_from([None, 1, True, "otlp", "${x}", ": ["]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from([*KEYS, JAVA, 1]), inner, max_size=4),
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(SHAPES)
def test_a_config_of_any_shape_is_judged(shape):
    bodies = [collector() | {"spec": shape}, collector(shape), collector(config({"traces": shape}))]
    bodies.append(collector(config(receivers={"otlp": shape})))
    for resource in as_resources(bodies, "shop"):
        for rule in rules.RULES.context:
            assert all(each.in_plan in ("failure", "warning") for each in rule(resource, Context()))
