"""How long an operator takes to have its tools in a running process, beside the same server started over stdio."""

import os
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import anyio

from mergeops.contracts.workspace import Planning
from mergeops.core.mcp_servers import StdioServer
from mergeops.core.settings import Settings
from mergeops.flows.answer import local_workspace
from mergeops.flows.planning import local_scope
from mergeops.flows.services import Services
from mergeops.tools.mcp_connections import connected
from mergeops.tools.operator_tools import open_tools
from mergeops.tools.servers import able_operators
from tests.benchmarks.measure import print_table
from tests.fakes.git import GitRepo
from tests.harness import EXAMPLE, files_in

RUNS = 3


async def in_process(operator, workspace):
    started = time.perf_counter()
    async with open_tools(operator, workspace) as tools:
        assert tools.definitions() and not tools.unavailable
        return time.perf_counter() - started


async def over_stdio(operator, directory):
    arguments = ["-m", "mergeops", "mcp", "--repo", str(directory), *(f"--server={each}" for each in operator.servers)]
    started = time.perf_counter()
    async with connected({"stdio": StdioServer(command=sys.executable, args=arguments, env={**os.environ})}) as (one,):
        assert one.tools, one.problem
        return time.perf_counter() - started


def main(folder):
    # Listing tools reaches no cluster, so a context's name is enough.
    (folder / "kubeconfig").write_text("{current-context: staging}")
    os.environ |= {"KUBECONFIG": str(folder / "kubeconfig"), "MERGEOPS_DATA_DIR": str(folder / "data")}
    checkout = GitRepo(folder / "checkout")
    checkout.commit(files_in(EXAMPLE))
    workspace = local_workspace(Services(Settings()), checkout.path)
    workspace = replace(workspace, planning=Planning(local_scope(None)[0], preview=None))
    rows = []
    for name, operator in able_operators(workspace).items():
        first, *later = (anyio.run(in_process, operator, workspace) for _ in range(RUNS + 1))
        ours = statistics.median(later)
        stdio = statistics.median(anyio.run(over_stdio, operator, checkout.path) for _ in range(RUNS))
        rows.append([name, f"{first:.2f} s", f"{ours:.3f} s", f"{stdio:.2f} s", f"{stdio / ours:.0f}"])
    print_table(["operator", "first use", "in-process", "stdio", "times faster"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
