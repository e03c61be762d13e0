"""Where a repository's plans and reviews may reach, and which cluster a target is in."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.core.clusters import Binding, Cluster
from mergeops.core.errors import ChoiceNeededError
from mergeops.kube.cluster import Reader
from mergeops.repo.config import RepoConfig

if TYPE_CHECKING:
    from mergeops.contracts.action import LiveAction


@dataclass(frozen=True)
class Placement:
    cluster: str | None
    argocd: str | None
    can_read_workloads: bool = True


@dataclass(frozen=True)
class Scope:
    clusters: Mapping[str, Cluster]
    """Those that the repository is bound to."""
    _connect: Callable[[str | None], Reader | None]
    binding: Binding | None = None
    is_local: bool = False
    """On the command line, the caller's own credentials are the only bound."""
    preferred: str | None = None
    """The cluster that the thread switched to."""
    plugins: Mapping[str, str | None] = field(default_factory=dict)
    """Those whose tools a plan may call, each with its commit if it is from git."""
    shows_live_data: bool = True
    """If not, it gives no reader: what planning reads from a cluster goes into the plan file."""

    @property
    def for_guards(self) -> "Scope":
        """Reads even where live data may not be shown. Whoever uses it must keep what it reads out of GitHub."""
        return replace(self, shows_live_data=True)

    @property
    def only_cluster(self) -> str | None:
        return next(iter(self.clusters)) if len(self.clusters) == 1 else None

    @property
    def reaches_clusters(self) -> bool:
        return self.is_local or bool(self.clusters)

    def reader_for(self, cluster: str | None) -> Reader | None:
        """None if it is out of reach. The reader raises OutOfScopeError for what is outside the binding."""
        reader = self._connect(cluster) if self.holds(cluster) and self.shows_live_data else None
        return reader and reader.bound_to(self.binding).unmasked()

    def reader_of(self, action: "LiveAction") -> Reader | None:
        """For an action that needs no Kubernetes, the API server is not asked whether it is up."""
        if action.needs_kubernetes:
            return self.reader_for(action.cluster)
        name = action.cluster or self.only_cluster
        if not name or name not in self.clusters or not self.shows_live_data:
            return None
        return Reader(name, self.clusters[name].without_appliers(), self.binding)

    def holds(self, cluster: str | None) -> bool:
        return cluster in self.clusters if cluster else self.is_local or bool(self.only_cluster)

    def place(self, target: Target, config: RepoConfig) -> Placement:
        named = self.named_cluster(target, config)
        if named and named in self.clusters:
            return Placement(named, self.clusters[named].argocd or named)
        if len(self.clusters) > 1:
            question = (
                f"Which cluster holds {target.label}? Set `environments.{target.environment}.cluster` to one of these."
            )
            raise ChoiceNeededError(question, sorted(self.clusters))
        # Argo CD may deploy from the one cluster that is known to others that are not.
        is_elsewhere = target.remote_cluster is not None
        return Placement(self.only_cluster, self.only_cluster, can_read_workloads=not is_elsewhere)

    def known_cluster(self, target: Target, config: RepoConfig, others: Iterable[Target]) -> str | None:
        """The cluster that holds a target, or None where that would be a guess.

        A target that names none of the clusters is in the only one, unless it and the `others` lie in several.
        """
        named = self.named_cluster(target, config)
        if named in self.clusters:
            return named
        # On the command line, a cluster goes by the name of the caller's context, which the repository cannot know.
        if not self.is_local and (named or target.remote_cluster):
            return None
        places = {
            each.cluster or each.remote_cluster or self.bound_cluster(each, config)
            for each in (target, *others)
            if not each.is_terraform and not each.is_workflow and (each.cluster or each.environment != NO_ENVIRONMENT)
        }
        return self.only_cluster if len(places) <= 1 else None

    def bound_cluster(self, target: Target, config: RepoConfig) -> str | None:
        """The cluster that the repository's config names for a target."""
        return config.cluster_of(target.environment)

    def named_cluster(self, target: Target, config: RepoConfig) -> str | None:
        return target.cluster if target.cluster in self.clusters else self.bound_cluster(target, config)
