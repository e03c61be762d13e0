from dataclasses import replace

import anyio
import pytest

from mergeops.core.clusters import Binding
from mergeops.kube.live import Live
from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests.fakes.charts import FakeChartHost
from tests.fakes.kubernetes import FakeKubernetes
from tests.fakes.remotes import fetcher_for


@pytest.fixture
def api():
    with FakeKubernetes(paging_required=False) as fake:
        yield fake


@pytest.fixture
def host():
    with FakeChartHost() as fake:
        yield fake


@pytest.fixture
def tools_for(api, host, workspace_of, tmp_path):
    """Gives a function that calls a tool."""

    def connect(files=None, namespaces=("shop", "jobs"), hosts=(host.host,)):
        live = Live({"prod": api.cluster(tmp_path)}, Binding(clusters=["*"], namespaces=namespaces))
        workspace = workspace_of(files or {"README.md": "Infrastructure"})
        toolbox = Toolbox(replace(workspace, live=live, fetcher=fetcher_for(*hosts)), built_in_tools("helm").tools)
        return lambda tool, **arguments: anyio.run(toolbox.call, tool, arguments)

    return connect


@pytest.fixture
def use(tools_for):
    return tools_for()
