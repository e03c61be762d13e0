"""What the tools about one Rollout share."""

from abc import abstractmethod
from collections.abc import Iterator

from mergeops.contracts.output import Output
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.tools.objects import each_at, find
from mergeops.integrations.rollouts.client import API_VERSION, Rollout
from mergeops.kube.cluster import Object, Reader


class RolloutTool(ClusterTool):
    rollout: str
    namespace: str | None = None

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        if body := find(reader, reader.kind("Rollout", API_VERSION), self.rollout, self.namespace, output):
            self.show(Rollout(body), reader, workspace, output)

    @abstractmethod
    def show(self, rollout: Rollout, reader: Reader, workspace: Workspace, output: Output) -> None: ...


def owned_by(rollout: Rollout, reader: Reader, api_version: str, kind: str) -> Iterator[Object]:
    for each in reader.list(reader.kind(kind, api_version), rollout.ref.namespace):
        if rollout.body["metadata"]["uid"] in (dig(o, "uid") for o in each_at(each, "metadata", "ownerReferences")):
            yield each
