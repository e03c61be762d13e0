"""Lists collectors. Of an exporter it shows only the host and the headers' names: the rest may hold a key."""

import re
from collections.abc import Iterator

from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.output import Output
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.opentelemetry.config import COLLECTOR, COLLECTOR_VERSION, Config, mode_of
from mergeops.integrations.opentelemetry.validation import errors_in

ADDRESS = re.compile(r"(?P<scheme>\w+://)?(?:.*@)?(?P<host>[^/?#]*).*", re.DOTALL)


class ListCollectors(ClusterTool):
    """OpenTelemetry collectors: mode, readiness, pipelines, and where they export to. Credentials are hidden."""

    name = "otel_collectors"

    namespace: str | None = None
    """By default, all in scope."""

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        found = as_resources(reader.list(reader.kind(COLLECTOR, COLLECTOR_VERSION), self.namespace), None)
        source = f"{reader.name}: OpenTelemetry collectors" + (f" in {self.namespace}" if self.namespace else "")
        output.evidence("object", source, "\n".join(line for each in found for line in _lines(each)) or "None.")


def host_of(endpoint: object) -> str:
    """A key may stand in the user, the path or the query."""
    return ADDRESS.sub(r"\g<scheme>\g<host>", str(endpoint or ""), count=1)


def _lines(collector: Resource) -> Iterator[str]:
    config, body = Config.of(collector), collector.body
    image = dig(body, "status", "image") or dig(body, "spec", "image") or "the operator's default"
    yield f"{collector.namespace}/{collector.name}: {mode_of(collector)}, {_readiness(collector)}, image {image}"
    yield from (f"  {each}" for each in config.pipelines)
    for name in config.section("exporters"):
        host = host_of(config.section("exporters", name).get("endpoint")) or "no `endpoint`"
        headers = ", ".join(config.section("exporters", name, "headers"))
        yield f"  exporter {name}: {host}" + (f", with the headers {headers} (values hidden)" if headers else "")
    yield from (f"  invalid: {each}" for each in errors_in(config))


def _readiness(collector: Resource) -> str:
    status = collector.body.get("status")
    if not status:
        return "no status from the operator"
    for _, each in items_at(status, "conditions"):
        if (each["type"], each["status"]) == ("Ready", "False"):
            return f"{each.get('reason')} ({each.get('message')})"
    if mode_of(collector) == "sidecar":
        return "runs inside other pods"
    is_stale = (
        "observedGeneration" in status and status["observedGeneration"] < collector.body["metadata"]["generation"]
    )
    ready = dig(status, "scale", "statusReplicas")
    return (f"{ready} ready" if ready else "readiness unknown") + (" before its latest change" if is_stale else "")
