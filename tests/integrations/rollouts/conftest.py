from datetime import timedelta

import pytest

from mergeops.core.clusters import Binding
from mergeops.plans.build import build_plan
from mergeops.plans.ops import parse_action
from tests.fakes.kubernetes import FakeKubernetes
from tests.planning import NOW, scope_of


@pytest.fixture
def planned_live(catalog_of, tmp_path):
    """Plans against a cluster that holds these objects."""
    with FakeKubernetes(paging_required=False) as api:
        cluster = api.cluster(tmp_path)
        scope = scope_of("main", cluster, Binding(clusters=["main"], namespaces=["shop"]))

        def plan(objects, *actions, files=None, request="Do it"):
            api.add(*(each | {"metadata": each["metadata"] | {"namespace": "shop"}} for each in objects))
            typed, catalog = list(map(parse_action, actions)), catalog_of(files or {"README.md": "Infra"})
            return build_plan("test", request, typed, catalog, scope, NOW, timedelta(hours=1))

        yield plan
