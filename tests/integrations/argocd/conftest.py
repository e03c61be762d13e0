from dataclasses import replace
from datetime import UTC, datetime, timedelta

import anyio
import pytest

from mergeops.contracts.scope import Scope
from mergeops.core.clusters import Binding
from mergeops.kube.cluster import Reader
from mergeops.kube.live import Live
from mergeops.plans.build import build_plan
from mergeops.plans.ops import parse_action
from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests.fakes.kubernetes import FakeKubernetes

BOUNDS = {"clusters": ["hub"], "namespaces": ["shop*"], "argocd_projects": ["shop*"]}


@pytest.fixture
def api():
    with FakeKubernetes() as fake:
        yield fake


@pytest.fixture
def read(api, workspace_of, tmp_path):
    def call(tool, **arguments):
        live = Live({"hub": api.cluster(tmp_path)}, Binding(**BOUNDS))
        toolbox = Toolbox(
            replace(workspace_of({"README.md": "Infrastructure"}), live=live), built_in_tools("argocd").tools
        )
        return anyio.run(toolbox.call, tool, arguments).text

    return call


@pytest.fixture
def planned(api, catalog_of, tmp_path):
    def plan(files, *actions, **bounds):
        cluster = api.cluster(tmp_path)
        reader = Reader("hub", cluster)
        scope = Scope({"hub": cluster}, lambda _: reader, Binding(**BOUNDS | bounds))
        typed = list(map(parse_action, actions))
        return build_plan("test", "Do it", typed, catalog_of(files), scope, datetime.now(UTC), timedelta(hours=1))

    return plan
