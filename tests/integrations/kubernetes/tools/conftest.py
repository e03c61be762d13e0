from dataclasses import replace

import anyio
import pytest

from mergeops.core.clusters import Binding
from mergeops.kube.live import Live
from mergeops.repo.config import load_config
from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests.fakes.kubernetes import FakeKubernetes


@pytest.fixture
def api():
    with FakeKubernetes() as fake:
        yield fake


@pytest.fixture
def tools_for(api, workspace_of, tmp_path):
    """Gives a function that calls a tool. Each of the clusters is `api`."""

    def connect(files=None, clusters=("prod",), preferred=None, namespaces=("shop",), projects=()):
        binding = Binding(
            clusters=["*"], namespaces=namespaces, argocd_projects=projects, read_only_cluster_kinds=["Node"]
        )
        live = Live(dict.fromkeys(clusters, api.cluster(tmp_path)), binding, preferred)
        workspace = workspace_of(files or {"README.md": "Infrastructure"})
        toolbox = Toolbox(
            replace(workspace, live=live, config=load_config(workspace.main)), built_in_tools("kubernetes").tools
        )
        return lambda tool, **arguments: anyio.run(toolbox.call, tool, arguments)

    return connect


@pytest.fixture
def use(tools_for):
    return tools_for()
