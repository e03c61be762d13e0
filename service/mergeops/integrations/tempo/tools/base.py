"""What the Tempo tools share."""

from abc import abstractmethod
from typing import NamedTuple

from mergeops.contracts.output import Output
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.evidence import EvidenceType
from mergeops.integrations.prometheus.tools.windowed import caveats
from mergeops.integrations.tempo.client import Tempo
from mergeops.secrets.redactor import Redactor

NO_SPANS = "No span matched. Traces may be sampled, so that does not show that no such request was made."


class Reading(NamedTuple):
    subject: str
    text: str
    diagram: str | None = None
    type: EvidenceType = "trace"


class TempoTool(ClusterTool):
    narrow_hint = "Add conditions, or ask for fewer traces."

    @classmethod
    def is_offered(cls, workspace: Workspace) -> bool:
        return any(each.tempo for each in workspace.live.clusters.values())

    def run(self, workspace: Workspace, output: Output) -> None:
        tempo = Tempo.of(workspace.live, self.cluster)
        found = self.read(tempo, workspace.main.redactor)
        source = f"{workspace.live.name(self.cluster)}: Tempo, {' '.join(found.subject.split())}"
        text = "\n".join([*caveats("Tempo", tempo.warnings, tempo.namespaces), found.text])
        output.evidence(found.type, source, text, found.diagram)

    @abstractmethod
    def read(self, tempo: Tempo, redactor: Redactor) -> Reading: ...
