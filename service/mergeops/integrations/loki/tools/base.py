"""What the Loki tools share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from mergeops.apps.secret_flows.pods import guarding_pods
from mergeops.contracts.output import Output
from mergeops.contracts.workspace import Workspace
from mergeops.core.evidence import EvidenceType
from mergeops.integrations.loki.client import Line, Loki
from mergeops.integrations.loki.text import log_text
from mergeops.integrations.prometheus.tools.windowed import WindowedTool, caveats
from mergeops.secrets.redactor import Redactor


class Reading(NamedTuple):
    subject: str
    text: str
    type: EvidenceType = "output"
    diagram: str | None = None
    lines: Sequence[Line] = ()
    """Log lines, which are shown before the text."""


class LokiTool(WindowedTool):
    narrow_hint = "Add matchers or filters, or ask for a shorter time."

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return any(each.loki for each in workspace.live.clusters.values())

    def run(self, workspace: Workspace, output: Output) -> None:
        loki = Loki.of(workspace.live, self.cluster)
        redactor = workspace.main.redactor
        found = self.read(loki, redactor)
        if found.lines:
            redactor = guarding_pods(redactor, workspace.live.reader(self.cluster), loki.pods_of(found.lines))
            found = found._replace(text=log_text(found.lines, redactor) + found.text)
        source = f"{workspace.live.name(self.cluster)}: Loki, {' '.join(found.subject.split())} {self.period}"
        # Last, because it is the end of a long log that is kept.
        text = "\n".join([found.text, *caveats("Loki", loki.warnings, loki.namespaces)])
        output.evidence(found.type, source, text, found.diagram)

    @abstractmethod
    def read(self, loki: Loki, redactor: Redactor) -> Reading: ...
