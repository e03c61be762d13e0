"""Tells search which app and environment each file feeds."""

from collections import defaultdict
from collections.abc import Set

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.targets import NO_ENVIRONMENT
from mergeops.apps.tree import Tree
from mergeops.core.recent import Recent
from mergeops.repo.config import RepoConfig
from mergeops.repo.snapshot import Snapshot

# A file that more apps share than this says nothing about any one of them.
MAX_APPS = 3

_labelled = Recent[dict[str, str]](max_entries=16, max_size=30_000)


def feeding_labels(snapshot: Snapshot, config: RepoConfig, asked: Set[str]) -> dict[str, str]:
    """A file is labelled with an environment only if it feeds no other, so that an override outranks a default."""
    key = (snapshot.directory, snapshot.commit, config.model_dump_json(exclude={"budgets"}), frozenset(asked))
    return dict(_labelled.get(key, lambda: _labels(snapshot, config, asked), len))


def _labels(snapshot: Snapshot, config: RepoConfig, asked: Set[str]) -> dict[str, str]:
    catalog = Catalog(Tree(snapshot), config)
    apps, environments = defaultdict(set), defaultdict(set)
    for target in catalog.declared_as_written:
        for path in catalog.inputs(target) | target.defined_by:
            apps[path].add(target.app)
            environments[path].add(catalog.environments.classify(target.environment) or NO_ENVIRONMENT)
    labels = {}
    for path in (path for path, names in apps.items() if len(names) <= MAX_APPS):
        fed = environments[path] - {NO_ENVIRONMENT}
        labels[path] = " ".join([*sorted(apps[path]), *sorted(fed if len(fed) == 1 or fed.isdisjoint(asked) else ())])
    return labels
