"""The live systems that one repository may read. It holds no applier identity."""

from collections.abc import Mapping

from mergeops.core.clusters import Binding, Cluster
from mergeops.core.errors import ChoiceNeededError, InputError, MergeopsError
from mergeops.kube.api import CircuitBreaker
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


class OptionalReaders:
    """Readers for work that can do without them, such as a review. Make one for each job.

    A cluster is not contacted until its reader is asked for, and one that does not answer is waited for only once.
    """

    def __init__(self, clusters: Mapping[str, Cluster], binding: Binding | None) -> None:
        self._clusters, self._binding = clusters, binding
        self._contacted: dict[str, tuple[Reader, CircuitBreaker]] = {}

    def reader(self, name: str | None) -> Reader | None:
        """None if the cluster is unknown or out of reach."""
        if name is None or name not in self._clusters:
            return None
        if name not in self._contacted:
            self._contacted[name] = self._contact(name)
        reader, breaker = self._contacted[name]
        return None if breaker.is_open else reader

    def _contact(self, name: str) -> tuple[Reader, CircuitBreaker]:
        breaker = CircuitBreaker()
        reader = Reader(name, self._clusters[name].without_appliers(), self._binding, breaker)
        try:
            reader.version()
        except MergeopsError:
            breaker.is_open = True
        return reader, breaker
