"""What the Prometheus tools share."""

from abc import abstractmethod
from typing import NamedTuple

from mergeops.contracts.output import Output
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.integrations.prometheus.scoped import ScopedMetrics

EVERY_SERIES = '{__name__=~".+"}'


class Reading(NamedTuple):
    subject: str
    text: str
    diagram: str | None = None


class PrometheusTool(ClusterTool):
    narrow_hint = "Add label matchers, or aggregate."

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return any(each.prometheus for each in workspace.live.clusters.values())

    def run(self, workspace: Workspace, output: Output) -> None:
        metrics = ScopedMetrics.of(workspace.live, self.cluster)
        subject, text, diagram = self.read(metrics)
        notes = [f"Prometheus warns: {each}" for each in dict.fromkeys(metrics.client.warnings)]
        if metrics.namespaces is not None:
            notes.append("Only what has a `namespace` label in this repository's scope was read.")
        source = f"{workspace.live.name(self.cluster)}: Prometheus, {subject}"
        output.evidence("metric", source, "\n".join([*notes, text]), diagram)

    @abstractmethod
    def read(self, metrics: ScopedMetrics) -> Reading: ...
