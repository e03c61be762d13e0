"""The ops that change what becomes of traces: how many are kept, and which metrics are derived from them."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import one_object, with_patch
from mergeops.contracts.app_objects import AppObjectsAction, ObjectName
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource
from mergeops.integrations.opentelemetry.actions.collector import Word, editable_collector
from mergeops.integrations.opentelemetry.config import SAMPLERS, CollectorPipeline, Config, type_of
from mergeops.integrations.opentelemetry.injection import INSTRUMENTATION

# These need the connection that a span came by, which tail sampling forgets.
BEFORE_SAMPLING = ("memorylimiter", "k8sattributes")

CONNECTOR = "spanmetrics"
TRACES, METRICS = f"traces/{CONNECTOR}", f"metrics/{CONNECTOR}"
SCRAPED = {"prometheus": {"endpoint": "0.0.0.0:8889"}}


class Sampling(AppObjectsAction):
    """Sets the share of traces to keep: `head` on an Instrumentation, the others in a collector's pipeline, where
    it replaces any sampler. `tail` also keeps every trace with an error."""

    op: Literal["opentelemetry.sampling"] = "opentelemetry.sampling"
    strategy: Literal["head", "probabilistic", "tail"]
    percent: float = Field(ge=0, le=100)
    name: ObjectName | None = None
    """Of the Instrumentation or the collector, if the app has several."""
    pipeline: str | None = None
    slower_than_ms: int | None = Field(None, ge=1)
    """`tail` also keeps these."""

    @model_validator(mode="after")
    def _suits_its_strategy(self) -> Self:
        if self.slower_than_ms and self.strategy != "tail":
            raise ValueError("only tail sampling knows how slow a trace is")
        if self.pipeline and self.strategy == "head":
            raise ValueError("head sampling has no pipeline")
        return self

    def describe(self) -> str:
        return f"Keep {self.percent:g}% of traces by {self.strategy} sampling in {self.place}"

    def warnings(self) -> list[str]:
        return ["At 0%, even traces with errors are dropped."] if not self.percent and self.strategy != "tail" else []

    def written(self, draft: Draft) -> Draft:
        if self.strategy != "head":
            return self._in_collector(draft)
        ratio = f"{self.percent / 100:.10f}".rstrip("0").rstrip(".")
        sampler = {"type": "parentbased_traceidratio", "argument": ratio}
        return with_patch(draft, one_object(draft, INSTRUMENTATION, self.name), {"spec": {"sampler": sampler}})

    def _in_collector(self, draft: Draft) -> Draft:
        collector, config = editable_collector(draft, self.name)
        pipeline = _traces_pipeline(collector, config, self.pipeline)
        shared = {name for each in config.pipelines if each != pipeline for name in each.processors}
        old = [name for name in pipeline.processors if type_of(name) in SAMPLERS]
        kind = "tail_sampling" if self.strategy == "tail" else "probabilistic_sampler"
        names = (*(each for each in old if type_of(each) == type_of(kind)), kind, f"{kind}/{pipeline.name}")
        name = next((each for each in names if each not in shared), names[-1])
        others = [each for each in pipeline.processors if each not in old]
        at = max((n + 1 for n, each in enumerate(others) if type_of(each) in BEFORE_SAMPLING), default=0)
        if any(type_of(each) == "tailsampling" for each in old):
            draft = draft.warning(f"This replaces the tail sampling policies of the pipeline {pipeline.name}.")
        processors = dict.fromkeys(each for each in old if each not in shared) | {name: self._settings()}
        listed = {"processors": [*others[:at], name, *others[at:]]}
        return _with_config(draft, collector, {pipeline.name: listed}, processors=processors)

    def _settings(self) -> dict[str, Any]:
        share = {"sampling_percentage": int(self.percent) if self.percent.is_integer() else self.percent}
        if self.strategy == "probabilistic":
            return share
        policies = (
            ("errors", "status_code", {"status_codes": ["ERROR"]}),
            ("slow", "latency", self.slower_than_ms and {"threshold_ms": self.slower_than_ms}),
            ("share", "probabilistic", share),
        )
        return {"policies": [{"name": name, "type": kind, kind: each} for name, kind, each in policies if each]}


class SpanMetrics(AppObjectsAction):
    """Adds the spanmetrics connector to a collector, with pipelines of its own that see every span before sampling."""

    op: Literal["opentelemetry.span_metrics"] = "opentelemetry.span_metrics"
    collector: ObjectName | None = None
    pipeline: str | None = None
    """The traces pipeline whose spans are counted."""
    exporter: str = "prometheus"
    """One that the collector has. `prometheus` is added if need be, on port 8889."""
    dimensions: list[Word] = Field([], max_length=20)
    """Span attributes that become labels. Each multiplies the number of series."""

    def describe(self) -> str:
        return f"Derive span metrics in the collector of {self.place}"

    def written(self, draft: Draft) -> Draft:
        collector, config = editable_collector(draft, self.collector)
        source = _traces_pipeline(collector, config, self.pipeline)
        for each in (each for each in config.pipelines if each.name != TRACES):
            if CONNECTOR in map(type_of, each.exporters):
                raise InputError(f"The pipeline {each.name} already makes span metrics. A second would count twice.")
        processors = [each for each in source.processors if type_of(each) not in SAMPLERS]
        pipelines = {
            TRACES: {"receivers": source.receivers, "processors": processors, "exporters": [CONNECTOR]},
            METRICS: {"receivers": [CONNECTOR], "exporters": [self.exporter]},
        }
        settings = {"dimensions": [{"name": each} for each in dict.fromkeys(self.dimensions)]}
        is_new = self.exporter in SCRAPED and self.exporter not in config.section("exporters")
        added = {"exporters": SCRAPED} if is_new else {}
        return _with_config(draft, collector, pipelines, connectors={CONNECTOR: settings}, **added)


def _with_config(draft: Draft, collector: Resource, pipelines: dict[str, Any], **sections: Any) -> Draft:
    return with_patch(draft, collector, {"spec": {"config": sections | {"service": {"pipelines": pipelines}}}})


def _traces_pipeline(collector: Resource, config: Config, name: str | None) -> CollectorPipeline:
    """By default, the only one that sends traces out of the collector."""
    traces = [each for each in config.pipelines if each.signal == "traces"]
    leaving = [each for each in traces if not set(each.exporters) <= config.section("connectors").keys()]
    if len(chosen := [each for each in traces if each.name == name] if name else leaving) == 1:
        return chosen[0]
    if not traces:
        raise InputError(f"{collector.label} has no traces pipeline.")
    raise ChoiceNeededError(f"Which traces pipeline of {collector.label} do you mean?", [each.name for each in traces])
