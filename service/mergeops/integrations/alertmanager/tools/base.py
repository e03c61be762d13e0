"""What the Alertmanager tools share."""

from abc import abstractmethod
from collections.abc import Iterable

from mergeops.contracts.output import Output
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.integrations.alertmanager.client import ScopedAlerts
from mergeops.integrations.alertmanager.matchers import NAMESPACE, Labels, Matcher
from mergeops.integrations.alertmanager.routing import AlertRoute
from mergeops.kube.cluster import Reader


class AlertmanagerTool(ClusterTool):
    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return any(each.alertmanager for each in workspace.live.clusters.values())

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        what, text = self.read(reader, ScopedAlerts.through(reader))
        output.evidence("alert", f"{reader.name}: {what}", text)

    @abstractmethod
    def read(self, reader: Reader, alertmanager: ScopedAlerts) -> tuple[str, str]:
        """What was read, and what it says."""


def spell_labels(labels: Labels) -> str:
    return ", ".join(f"{name}={value}" for name, value in sorted(labels.items()))


def shown_matchers(matchers: Iterable[Matcher], alertmanager: ScopedAlerts) -> str:
    """The configuration is shared, and may name other people's namespaces."""
    shown = (
        str(each) if each.name != NAMESPACE or alertmanager.holds([each]) else f"{NAMESPACE}{each.operator}…"
        for each in matchers
    )
    return f"{{{', '.join(shown)}}}"


def shown_route(route: AlertRoute, alertmanager: ScopedAlerts) -> str:
    return f"route {route.place} {shown_matchers(route.conditions, alertmanager)}".removesuffix(" {}")
