"""The base classes of the Prometheus tools, and of the tools that read logs and traces over a window of time."""

from abc import abstractmethod
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from mergeops.contracts.output import Output
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.query_tokens import Namespaces
from mergeops.core.window import Window
from mergeops.integrations.prometheus.promql import duration
from mergeops.integrations.prometheus.scoped import ScopedMetrics

EVERY_SERIES = '{__name__=~".+"}'


class Reading(NamedTuple):
    """What a tool found. It becomes one piece of evidence, which the model may cite."""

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


class WindowedTool(ClusterTool):
    reads_history = True

    last: str = "1h"
    """At most 24h."""
    ago: str | None = None
    """Ends this long before now."""

    @property
    def window(self) -> Window:
        return Window.last(duration(self.last), duration(self.ago) if self.ago else timedelta())

    @property
    def period(self) -> str:
        return f"over {self.last}" + (f", {self.ago} ago" if self.ago else "")


def caveats(system: str, warnings: Sequence[str], namespaces: Namespaces) -> list[str]:
    scope = [] if namespaces is None else ["Only this repository's namespaces were read."]
    return [*(f"{system} warns: {each}" for each in dict.fromkeys(warnings)), *scope]
