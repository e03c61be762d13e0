"""Derives request, error and duration metrics from spans."""

from typing import Literal

from pydantic import Field

from mergeops.apps.edit.app_objects import AppObjectsAction, ObjectName
from mergeops.apps.edit.draft import Draft
from mergeops.core.errors import InputError
from mergeops.integrations.opentelemetry.actions.collector import Word
from mergeops.integrations.opentelemetry.actions.editing import editable_collector, traces_pipeline, with_config
from mergeops.integrations.opentelemetry.components import SAMPLERS
from mergeops.integrations.opentelemetry.config import type_of

CONNECTOR = "spanmetrics"
TRACES, METRICS = f"traces/{CONNECTOR}", f"metrics/{CONNECTOR}"
SCRAPED = {"prometheus": {"endpoint": "0.0.0.0:8889"}}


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
        source = traces_pipeline(collector, config, self.pipeline)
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
        return with_config(draft, collector, pipelines, connectors={CONNECTOR: settings}, **added)
