"""Runs `get`, `compare`, `history` and `uses`, for the command line and for GitHub alike."""

from pathlib import Path

from mergeops.answers.queries import Get, Query
from mergeops.answers.results import Result
from mergeops.answers.run import run_query
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.tree import Tree
from mergeops.core.settings import Settings
from mergeops.flows.fetching import local_fetcher
from mergeops.flows.kubeconfig import callers_cluster
from mergeops.kube.live import Live
from mergeops.repo.config import load_config
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor


def query_locally(settings: Settings, directory: Path | None, query: Query, context: str | None = None) -> Result:
    """The current context may be any cluster, so it is read only if it is asked for, or the config names it."""
    snapshot = Snapshot.local(directory, Redactor(settings.secrets()))
    config = load_config(snapshot)
    bound = {each.cluster for each in config.environments.values() if each.cluster}
    clusters = callers_cluster(context) if isinstance(query, Get) and (context or bound) else {}
    live = Live({name: each for name, each in clusters.items() if context or name in bound})
    return run_query(query, Catalog(Tree(snapshot), config, local_fetcher(settings), settings.schema_catalog), live)
