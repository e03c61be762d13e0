"""Plans actions on a server, for the tests of plans and of each integration."""

from datetime import UTC, datetime, timedelta

import pytest

from mergeops.contracts.scope import Scope
from mergeops.core.clusters import Binding, Cluster, Identity
from mergeops.kube.cluster import Reader
from mergeops.plans.build import build_plan
from mergeops.plans.ops import parse_action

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
        typed = list(map(parse_action, actions))
        return build_plan("test", request, typed, catalog_of(files), scope, NOW, timedelta(hours=1))

    return plan
