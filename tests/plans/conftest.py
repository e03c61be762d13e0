from datetime import UTC, datetime, timedelta

import pytest

from mergeops.core.clusters import Binding, Cluster, Identity
from mergeops.plans.build import build_plan
from mergeops.plans.ops import ACTION
from mergeops.plans.scope import Scope
from mergeops.systems.cluster import Reader

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def scope_of(name, cluster, binding=None, **details):
    """With one reader, as a job has: a new one loads its kubeconfig and asks for each kind again."""
    reader = Reader(name, cluster)
    return Scope({name: cluster}, lambda _: reader, binding, **details)


@pytest.fixture
def planned(catalog_of):
    """Plans on a server whose clusters are out of reach."""

    def plan(files, *actions, request="Do it", clusters=("main",), **binding):
        binding = {"namespaces": ["*"], "cluster_kinds": ["*"], "argocd_projects": ["*"], **binding}
        bound = dict.fromkeys(clusters, Cluster(reader=Identity()))
        scope = Scope(bound, lambda _: None, Binding(clusters=list(clusters), **binding) if clusters else None)
        typed = list(map(ACTION.validate_python, actions))
        return build_plan("test", request, typed, catalog_of(files), scope, NOW, timedelta(hours=1))

    return plan
