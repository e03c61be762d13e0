"""Validates a collector's pipelines: live, in git, or as given."""

from typing import Self

from pydantic import Field, model_validator

from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.documents import load, load_mapping
from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.output import Output
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.integrations.opentelemetry.advice import advice_on, unjudged
from mergeops.integrations.opentelemetry.config import COLLECTOR, COLLECTOR_VERSION, Config, holds_config
from mergeops.integrations.opentelemetry.validation import errors_in

MAX_TEXT_CHARS = 100_000
CAVEAT = "This is not the collector's own validation: components' settings, and what its image holds, are not checked."


class ValidatePipelines(ClusterTool):
    """Validates collector pipelines. Give one of `collector` (live), `app` (as rendered from git) and `text`."""

    name = "otel_validate"

    collector: str | None = Field(None, pattern=r"^[a-z0-9-]+/[a-z0-9.-]+$")
    """`namespace/name`."""
    app: str | None = None
    environment: str | None = None
    text: str | None = Field(None, max_length=MAX_TEXT_CHARS)
    """YAML: a config, or a manifest that holds one."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(each is not None for each in (self.collector, self.app, self.text)) != 1:
            raise ValueError("give exactly one of collector, app and text")
        return self

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return True

    def run(self, workspace: Workspace, output: Output) -> None:
        if self.collector:
            namespace, name = self.collector.split("/")
            reader = workspace.live.reader(self.cluster)
            if not (found := reader.get_named(reader.kind(COLLECTOR, COLLECTOR_VERSION), name, namespace)):
                raise InputError(f"There is no collector {name} in {namespace}.")
            report = _reports(as_resources([found], namespace), self.collector)
            output.evidence("object", f"{reader.name}: pipelines of {COLLECTOR}/{name} in {namespace}", report)
        elif self.app:
            target = find_target(workspace.catalog, self.app, self.environment)
            rendered = workspace.catalog.rendered(target)
            if problem := rendered.error or next((gap.reason for gap in rendered.omissions), None):
                raise InputError(f"{target.label} cannot be rendered: {problem}")
            source = f"git: pipelines of {target.label} at {workspace.main.commit[:7]}"
            output.evidence("object", source, _reports(rendered.resources, target.label))
        else:
            text = (self.text or "").removeprefix("\ufeff")
            objects = as_resources(load(text), None)
            report = _reports(objects, "The text") if objects else _report("The config", Config(load_mapping(text)))
            output.evidence("object", "validation of the given text", report)


def _reports(resources: list[Resource], place: str) -> str:
    if not (holders := list(filter(holds_config, resources))):
        raise InputError(f"{place} holds no collector.")
    return "\n".join(_report(each.label, Config.of(each), each) for each in holders)


def _report(label: str, config: Config, holder: Resource | None = None) -> str:
    found = {"error": errors_in(config), "warning": advice_on(config, holder), "unknown": unjudged(config)}
    verdict = f"{label} would not start." if found["error"] else f"{label}: no error was found."
    lines = (f"{level}: {each}" for level, listed in found.items() for each in listed)
    return "\n".join([f"{verdict} {CAVEAT}", *lines])
