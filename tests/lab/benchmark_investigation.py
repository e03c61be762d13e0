"""The graph of reads beside the same reads in sequence, and its cost as the pods multiply.

With the lab up: tests/lab/in.sh .venv/bin/pytest -s tests/lab/benchmark_investigation.py
"""

import statistics
import time

import pytest

from mergeops.kube.api import Connection
from tests.benchmarks.measure import print_table
from tests.harness import eventually
from tests.lab.workload_cases import service, workload
from tests.lab.zoo import Zoo

RUNS = 7
LATENCY = 0.05
NOISY_CRASH = "seq 5000; echo FATAL: out of luck; exit 1"
NOWHERE = {"nodeSelector": {"pool": "none"}}
REPLICAS = {"crashing-few": 2, "crashing-many": 20, "pending-few": 20, "pending-many": 200}


@pytest.fixture
def zoo(kubectl, lab_cluster):
    with Zoo(kubectl, lab_cluster) as zoo:
        yield zoo


def populate(zoo, names):
    """Only with what is measured, since crashing pods take the lab's processors from the client."""
    workloads = [
        workload(name, NOISY_CRASH, replicas=REPLICAS[name], pod=NOWHERE if name.startswith("pending") else None)
        for name in names
    ]
    zoo.create([*workloads, service("crashing-few")])
    for name in names:
        eventually(lambda name=name: has_failed(zoo.diagnose(name), REPLICAS[name]), timeout=120)


def has_failed(diagnosis, count):
    return diagnosis.causes and sum(each["kind"] == "Pod" for each in diagnosis.objects) == count


class Wire:
    """Counts what is read, and may make each read slower."""

    def __init__(self, monkeypatch, latency=0):
        self.sizes, send = [], Connection._send

        def counted(connection, method, path, *rest):
            time.sleep(latency)
            response = send(connection, method, path, *rest)
            self.sizes.append((path, len(response.data)))
            return response

        monkeypatch.setattr(Connection, "_send", counted)

    def measure(self, diagnose):
        """The median seconds, and of the last run, the reads and the bytes of logs."""
        seconds = []
        for _ in range(RUNS):
            self.sizes.clear()
            started = time.perf_counter()
            assert diagnose().causes
            seconds.append(time.perf_counter() - started)
        logs = sum(size for path, size in self.sizes if path.endswith("/log"))
        return statistics.median(seconds), len(self.sizes), logs


def test_the_graph_beside_a_sequence(zoo, monkeypatch):
    populate(zoo, ["crashing-few", "pending-few"])
    wire, rows = Wire(monkeypatch, LATENCY), []
    for names in (["Deployment/crashing-few"], ["Deployment/pending-few"], []):
        graph, reads, _ = wire.measure(lambda names=names: zoo.diagnose(*names))
        sequence, _, _ = wire.measure(lambda names=names: zoo.diagnose(*names, at_once=1))
        rows.append(
            [*(names or ["the namespace"]), reads, f"{sequence:.2f} s", f"{graph:.2f} s", f"{sequence / graph:.1f}"]
        )
    print()
    print_table(["50 ms added to each read", "reads", "in sequence", "graph", "times faster (target: 3)"], rows)


def test_ten_times_the_pods(zoo, monkeypatch):
    populate(zoo, REPLICAS)
    wire, rows = Wire(monkeypatch), []
    for state in ("crashing", "pending"):
        names = [f"{state}-few", f"{state}-many"]
        measured = [wire.measure(lambda name=name: zoo.diagnose(name)) for name in names]
        for name, (seconds, reads, logs) in zip(names, measured, strict=True):
            rows.append(
                [f"{REPLICAS[name]} {state}", reads, logs, f"{seconds:.3f} s", f"{seconds / measured[0][0]:.1f}"]
            )
    print()
    print_table(["pods", "reads", "bytes of logs", "time", "times as long (target: 10 at most)"], rows)
