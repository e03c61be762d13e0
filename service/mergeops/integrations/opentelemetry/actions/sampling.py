"""Keeps a share of the traces: decided in the app, or in a collector."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from mergeops.apps.edit.app_objects import AppObjectsAction, ObjectName
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import one_object, with_patch
from mergeops.integrations.opentelemetry.actions.editing import editable_collector, traces_pipeline, with_config
from mergeops.integrations.opentelemetry.components import SAMPLERS
from mergeops.integrations.opentelemetry.config import type_of
from mergeops.integrations.opentelemetry.injection import INSTRUMENTATION

# These need the connection that a span came by, which tail sampling forgets.
BEFORE_SAMPLING = ("memorylimiter", "k8sattributes")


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
        pipeline = traces_pipeline(collector, config, self.pipeline)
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
        return with_config(draft, collector, {pipeline.name: listed}, processors=processors)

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
