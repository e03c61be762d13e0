"""Lists 5,000 pods with `list_resources`, beside one unpaged request that prints a row for each.

    python -m tests.benchmarks.pod_listing [PODS]

The API server is the fake, in a process of its own. Memory is the peak that Python allocates during one call.
"""

import statistics
import sys
import tempfile
import time
import tracemalloc
from multiprocessing import get_context
from pathlib import Path

from mergeops.contracts.output import Output
from mergeops.contracts.workspace import Workspace
from mergeops.core.environments import Environments
from mergeops.integrations.kubernetes.tools.columns import COLUMNS, cell
from mergeops.integrations.kubernetes.tools.listing import ListResources
from mergeops.kube.api import Connection
from mergeops.kube.live import Live
from mergeops.repo.playbooks import load_playbooks
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import print_table
from tests.fakes.git import GitRepo
from tests.fakes.kubernetes import FakeKubernetes, pod

RUNS = 5
# These bring a pod to about 4 kB of JSON, a small one on a real cluster.
ENV = [{"name": f"SETTING_{n}", "value": f"https://service-{n}.shop.svc.cluster.local"} for n in range(45)]


def serve(count, folder, pipe):
    with FakeKubernetes(paging_required=False) as api:
        api.add(*(pod(f"api-{n:05}", node=f"node-{n % 50}", crashing=n % 400 == 399, env=ENV) for n in range(count)))
        pipe.send(api.cluster(folder))
        pipe.recv()


def measured(label, listing):
    size, seconds = len(listing()), []
    for _ in range(RUNS):
        started = time.perf_counter()
        listing()
        seconds.append(time.perf_counter() - started)
    tracemalloc.start()
    listing()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return label, statistics.median(seconds), peak / 2**20, size


def compare(cluster, folder):
    repository = GitRepo(folder / "repository")
    main = Snapshot(repository.path, repository.commit({"README.md": ""}), Redactor())
    workspace = Workspace(main, Environments(), load_playbooks(main), live=Live({"fake": cluster}))
    connection = Connection("fake", cluster.reader)

    def paged():
        output = Output(main.redactor)
        ListResources(kind="pods").run(workspace, output)
        return output.text

    def unpaged():
        pods, columns = connection.request("GET", "/api/v1/pods").body["items"], COLUMNS["Pod"].values()
        return "\n".join(" | ".join([each["metadata"]["name"], *(cell(of(each)) for of in columns)]) for each in pods)

    return measured("list_resources", paged), measured("unpaged", unpaged)


def main(count):
    processes = get_context("fork")
    ours, theirs = processes.Pipe()
    with tempfile.TemporaryDirectory() as folder:
        server = processes.Process(target=serve, args=(count, Path(folder), theirs), daemon=True)
        server.start()
        results = compare(ours.recv(), Path(folder))
        ours.send("stop")
        server.join()
    rows = [(label, f"{seconds:.2f}", f"{megabytes:.1f}", f"{size:,}") for label, seconds, megabytes, size in results]
    ratios = (f"{one / other:.2f}" for one, other in zip(results[0][1:], results[1][1:], strict=True))
    print_table((f"{count:,} pods", "seconds", "peak MB", "characters"), [*rows, ("ratio", *ratios)])


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5000)
