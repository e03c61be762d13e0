"""What the ops that change a collector share."""

from typing import Annotated, Any

from pydantic import StringConstraints

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.objects import one_object, with_patch
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource, dig
from mergeops.integrations.opentelemetry.config import COLLECTOR, Config, Pipeline

# With no room for credentials, nor for a `${…}` that the collector would expand.
Url = Annotated[str, StringConstraints(pattern=r"^https?://[\w.-]+(:\d{1,5})?(/[\w./-]*)?$", max_length=500)]


def editable_collector(draft: Draft, name: str | None) -> tuple[Resource, Config]:
    collector = one_object(draft, COLLECTOR, name)
    if not isinstance(dig(collector.body, "spec", "config"), dict):
        raise InputError(f"{collector.label} keeps its config as text, as v1alpha1 does. Move it to v1beta1 first.")
    return collector, Config.of(collector)


def with_config(draft: Draft, collector: Resource, pipelines: dict[str, Any], **sections: Any) -> Draft:
    return with_patch(draft, collector, {"spec": {"config": sections | {"service": {"pipelines": pipelines}}}})


def traces_pipeline(collector: Resource, config: Config, name: str | None) -> Pipeline:
    """By default, the only one that sends traces out of the collector."""
    traces = [each for each in config.pipelines if each.signal == "traces"]
    leaving = [each for each in traces if not set(each.exporters) <= config.section("connectors").keys()]
    if len(chosen := [each for each in traces if each.name == name] if name else leaving) == 1:
        return chosen[0]
    if not traces:
        raise InputError(f"{collector.label} has no traces pipeline.")
    raise ChoiceNeededError(f"Which traces pipeline of {collector.label} do you mean?", [each.name for each in traces])
