"""Plans a change, for the command line and for GitHub alike, and says which clusters the plan may use."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta

from mergeops.apply.clusters import Clusters
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.tree import Tree
from mergeops.contracts.action import Action
from mergeops.contracts.scope import Scope
from mergeops.core.clusters import Cluster, matches
from mergeops.core.errors import InputError
from mergeops.core.settings import Settings
from mergeops.flows.fetching import anonymous_fetcher
from mergeops.flows.kubeconfig import callers_cluster
from mergeops.plans.build import DraftPlan, build_plan
from mergeops.plans.edits import Revert
from mergeops.plans.plan import Plan
from mergeops.remote.fetcher import Fetcher
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot


def catalog_at(settings: Settings, snapshot: Snapshot, config: RepoConfig, fetcher: Fetcher | None = None) -> Catalog:
    return Catalog(Tree(snapshot), config, fetcher or anonymous_fetcher(settings, snapshot), settings.schema_catalog)


def draft_plan(
    settings: Settings,
    plan_id: str,
    request: str,
    actions: Sequence[Action],
    catalog: Catalog,
    scope: Scope,
) -> DraftPlan:
    lifetime = timedelta(hours=settings.plan_hours)
    draft = build_plan(plan_id, request, actions, catalog, scope, datetime.now(UTC), lifetime)
    require_trusted_sources(draft)
    return draft


def require_trusted_sources(draft: DraftPlan) -> None:
    """Its check and its apply read every source, and must render what was planned. So none may be a model's choice."""
    if untrusted := sorted(map(str, draft.catalog.fetcher.untrusted)):
        raise InputError(
            f"The change reads from {', '.join(untrusted)}, which the default branch does not name. "
            "If that is what you want, ask again with the address in the request."
        )


def reverting_actions(plan: Plan, landed: str) -> list[Action]:
    """What takes an applied plan back, as far as anything can."""
    in_git = [Revert(commit=landed, since=plan.base_commit, paths=plan.edited_files)] if plan.edited_files else []
    undone = (each.undo() for each in reversed(plan.live_actions))
    return [*in_git, *(each for each in undone if each)]


def server_scope(
    settings: Settings, repo: str, *, is_private: bool, preferred: str | None = None
) -> tuple[Scope, Clusters]:
    binding, bound = settings.bindings.get(repo), settings.bound_clusters(repo)
    clusters = Clusters(bound, binding)
    may_read = settings.shows_live_data(repo, is_private=is_private)
    plugins = {name: each.commit for name, each in settings.plugins.items() if may_read and matches(repo, each.repos)}
    connect = clusters.reachable_reader
    return Scope(bound, connect, binding, preferred=preferred, plugins=plugins, shows_live_data=may_read), clusters


def local_scope(context: str | None, configured: Mapping[str, Cluster] = {}) -> tuple[Scope, Clusters]:
    known = callers_cluster(context, configured)
    clusters = Clusters(known)
    return Scope(known, clusters.reachable_reader, is_local=True), clusters
