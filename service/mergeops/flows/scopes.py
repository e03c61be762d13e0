"""The clusters that a plan may use: a repository's binding on the server, or the caller's own context."""

from mergeops.apply.clusters import Clusters
from mergeops.contracts.scope import Scope
from mergeops.core.clusters import matches
from mergeops.core.settings import Settings
from mergeops.flows.bindings import bound_clusters, shows_live_data
from mergeops.flows.kubeconfig import callers_cluster


def server_scope(
    settings: Settings, repo: str, *, is_private: bool, preferred: str | None = None
) -> tuple[Scope, Clusters]:
    binding, bound = settings.bindings.get(repo), bound_clusters(settings, repo)
    clusters = Clusters(bound, binding)
    # What planning reads from a cluster goes into the plan file.
    may_read = shows_live_data(settings, repo, is_private=is_private)
    reader_for = clusters.reachable_reader if may_read else lambda _: None
    plugins = {name: each.commit for name, each in settings.plugins.items() if may_read and matches(repo, each.repos)}
    return Scope(bound, reader_for, binding, preferred=preferred, plugins=plugins, shows_live_data=may_read), clusters


def local_scope(context: str | None) -> tuple[Scope, Clusters]:
    known = callers_cluster(context)
    clusters = Clusters(known)
    return Scope(known, clusters.reachable_reader, is_local=True), clusters
