"""The live systems that one repository may read. It holds no applier identity."""

from collections.abc import Mapping

from mergeops.core.clusters import Binding, Cluster
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.kube.cluster import Reader


class Live:
    """A cluster name of None means the one that the thread switched to, or else the only one."""

    def __init__(
        self,
        clusters: Mapping[str, Cluster] | None = None,
        binding: Binding | None = None,
        preferred: str | None = None,
    ) -> None:
        self.clusters = {name: each.without_appliers() for name, each in (clusters or {}).items()}
        self.binding = binding
        self.default = next(iter(self.clusters)) if len(self.clusters) == 1 else preferred
        self._readers = {name: Reader(name, each, binding) for name, each in self.clusters.items()}

    def name(self, wanted: str | None) -> str:
        wanted = wanted or self.default
        if known := next((name for name in self.clusters if name.lower() == (wanted or "").lower()), None):
            return known
        if not self.clusters:
            raise InputError("No cluster may be read from this repository.")
        problem = f"There is no cluster called {wanted} here." if wanted else "There are several clusters."
        raise ChoiceNeededError(f"{problem} Which do you mean?", sorted(self.clusters))

    def cluster(self, name: str | None) -> Cluster:
        return self.clusters[self.name(name)]

    def reader(self, name: str | None) -> Reader:
        return self._readers[self.name(name)]

    def argocd(self, name: str | None) -> Reader:
        """Of the cluster whose Argo CD deploys to the named one."""
        return self.reader(self.cluster(name).argocd or name)
