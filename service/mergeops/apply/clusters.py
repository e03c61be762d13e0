"""The configured clusters. This is the only place where a Writer is built."""

from collections.abc import Mapping

from mergeops.contracts.action import LiveAction
from mergeops.contracts.check import Check, CheckContext
from mergeops.contracts.run import Run
from mergeops.core.clusters import Binding, Cluster
from mergeops.core.errors import ChoiceNeededError, MergeopsError
from mergeops.kube.api import ClusterUnreachableError
from mergeops.kube.cluster import Reader
from mergeops.kube.ports import PortAnswer
from mergeops.kube.writer import Writer


class Clusters:
    """The readers and writers of the clusters that a plan may use. A name of None means the only cluster.

    It remembers which clusters answered, so make one for each job.
    """

    def __init__(
        self, mapping: Mapping[str, Cluster], binding: Binding | None = None, *, keeps_to_binding: bool = False
    ) -> None:
        """A plan's policy has held its checks to the binding. For any other check, the readers must keep to it."""
        self.binding = binding
        self._clusters = dict(mapping)
        limit = binding if keeps_to_binding else None
        self._readers = {name: Reader(name, cluster, limit).unmasked() for name, cluster in mapping.items()}
        self._writers: dict[str, Writer] = {}
        self._reachable: dict[str, bool] = {}

    def reader(self, name: str | None) -> Reader:
        return self._readers[self._resolved(name)]

    def bound_reader(self, name: str | None) -> Reader:
        return self.reader(name).bound_to(self.binding).unmasked()

    def reachable_reader(self, name: str | None) -> Reader | None:
        if not (known := self._known(name)):
            return None
        if known not in self._reachable:
            self._reachable[known] = _answers(self._readers[known])
        return self._readers[known] if self._reachable[known] else None

    def can_write(self, name: str | None) -> bool:
        known = self._known(name)
        return known is not None and self._clusters[known].applier is not None

    def writer(self, name: str | None) -> Writer:
        name = self._resolved(name)
        if not self._clusters[name].applier:
            raise MergeopsError(f"The cluster {name} has no applier identity, so mergeops cannot change it.")
        if name not in self._writers:
            writer = Writer(name, self._clusters[name])
            self._confirm_identity(name, writer)
            self._writers[name] = writer
        return self._writers[name]

    def context_for(self, check: Check, run: Run) -> CheckContext:
        def ask_port(namespace: str, pod: str, port: int) -> PortAnswer:
            return self.writer(check.cluster).ask_port(namespace, pod, port)

        return CheckContext(
            self.reader(check.cluster), self.binding, run, ask_port if self.can_write(check.cluster) else None
        )

    def is_in_reach(self, action: LiveAction) -> bool:
        return bool(self.reachable_reader(action.cluster) if action.needs_kubernetes else self._known(action.cluster))

    def can_apply(self, action: LiveAction) -> bool:
        known = self._known(action.cluster)
        return known is not None and action.can_write(self._clusters[known])

    def writer_for(self, action: LiveAction) -> Writer:
        """An action that needs no Kubernetes is given no credentials for it, so there is no identity to confirm."""
        if action.needs_kubernetes:
            return self.writer(action.cluster)
        name = self._resolved(action.cluster)
        if not action.can_write(self._clusters[name]):
            raise MergeopsError(f"The cluster {name} has no {action.writer_name}.")
        return Writer(name, self._clusters[name], uses_kubernetes=False)

    def _confirm_identity(self, name: str, writer: Writer) -> None:
        cluster = self._clusters[name]
        if not cluster.uid and cluster.applier == cluster.reader:
            return
        uid = writer.uid()
        if cluster.uid and uid != cluster.uid:
            raise MergeopsError(f"The applier of {name} reaches a cluster whose uid is {uid}, not {cluster.uid}.")
        if uid != self._readers[name].uid():
            raise MergeopsError(f"The reader and the applier of {name} reach different clusters.")

    def _known(self, name: str | None) -> str | None:
        if name is None and len(self._clusters) == 1:
            return next(iter(self._clusters))
        return name if name in self._clusters else None

    def _resolved(self, name: str | None) -> str:
        if known := self._known(name):
            return known
        if not self._clusters:
            raise ClusterUnreachableError("No cluster is configured.")
        problem = f"There is no cluster called {name}." if name else "There are several clusters."
        raise ChoiceNeededError(f"{problem} Which do you mean?", sorted(self._clusters))


def _answers(reader: Reader) -> bool:
    try:
        reader.version()
    except MergeopsError:
        return False
    return True
