import time
from dataclasses import replace

import anyio
import pytest

from mergeops.contracts.workspace import Workspace
from mergeops.core.clusters import Binding, Cluster
from mergeops.core.environments import Environments
from mergeops.kube.live import Live
from mergeops.repo.playbooks import load_playbooks
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests import telemetry
from tests.fakes.git import GitRepo
from tests.integrations.tempo.shop import send_shop


@pytest.fixture(scope="session")
def shop_cluster(tmp_path_factory):
    with (
        telemetry.loki(tmp_path_factory.mktemp("loki")) as logs,
        telemetry.tempo(tmp_path_factory.mktemp("tempo")) as (traces, receiver),
    ):
        send_shop(logs, traces, receiver, time.time() - 100)
        yield Cluster(reader={}, loki={"url": logs}, tempo={"url": traces})


@pytest.fixture(scope="session")
def tools_on(tmp_path_factory):
    """Gives a function that calls a tool."""
    checkout = GitRepo(tmp_path_factory.mktemp("infra") / "checkout")
    checkout.commit({"README.md": "Infrastructure"})
    main = Snapshot.local(checkout.path, Redactor())
    workspace = Workspace(main, Environments(), load_playbooks(main))

    def connect(cluster, *namespaces):
        live = Live({"prod": cluster}, Binding(clusters=["*"], namespaces=namespaces))
        toolbox = Toolbox(
            replace(workspace, live=live), [*built_in_tools("loki").tools, *built_in_tools("tempo").tools]
        )
        return lambda tool, **arguments: anyio.run(toolbox.call, tool, arguments)

    return connect


@pytest.fixture
def use(tools_on, shop_cluster):
    return tools_on(shop_cluster, "shop", "shop-data")


@pytest.fixture
def use_unconfined(tools_on, shop_cluster):
    return tools_on(shop_cluster, "*")
