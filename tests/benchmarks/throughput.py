"""Model-free events a second on one replica, beside empty jobs on the same queues; and the server's memory.

python -m tests.benchmarks.throughput [EVENTS]
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle
from pathlib import Path

import httpx2

from tests.benchmarks.measure import print_table, server_environment
from tests.benchmarks.webhook_latency import on_the_wire
from tests.fakes.github import FakeGitHub
from tests.fakes.github.description import Description
from tests.fakes.server import keep_connections_open
from tests.harness import EXAMPLE, Server, eventually, files_in
from tests.postgres import Postgres

BATCH = 500
THREADS = 100
MILESTONES = (0, 1000, 5000, 10_000, 15_000, 20_000)
REQUESTS = {
    "commands": ["help", "review", "cancel"],
    "questions": [
        "what is the log retention in staging?",
        "which image does checkout run?",
        "where is DNS set up?",
        "how many replicas does catalog have in production?",
        "what are the memory limits of checkout?",
        "which apps does Argo CD sync automatically?",
        "where are the alert rules?",
        "which hosts does the ingress serve?",
        "how is the database backed up?",
        "which Terraform modules do we use?",
        "who can reach the payments namespace?",
        "where does the CI workflow get its credentials?",
    ],
}
EMPTY_JOBS = """
import sys, time
from dbos import DBOS, SetEnqueueOptions
url, count, lanes = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
DBOS(config={"name": "empty", "system_database_url": url, "log_level": "ERROR"})
step = DBOS.step(name="step")(lambda: None)
job = DBOS.workflow(name="job")(lambda: step())
DBOS.launch()
DBOS.register_queue("jobs", worker_concurrency=4, partition_concurrency=1, polling_interval_sec=0.05)
time.sleep(2)
started = time.perf_counter()
for number in range(count):
    with SetEnqueueOptions(queue_partition_key=str(number % lanes)):
        DBOS.enqueue_workflow("jobs", job)
while DBOS.list_workflows(status=["ENQUEUED", "PENDING"], limit=1):
    time.sleep(0.2)
print(count / (time.perf_counter() - started))
DBOS.destroy()
"""


def megabytes(server):
    """Resident, of the web server and its worker together."""
    pages = (Path(f"/proc/{pid}/statm").read_text().split()[1] for pid in (server.process.pid, *server.workers))
    return sum(map(int, pages)) * os.sysconf("SC_PAGE_SIZE") / 2**20


def events_a_second(server, issues, texts, count):
    """From the first webhook to the last reply."""
    asked = [(issues[n % len(issues)], texts[n % len(texts)]) for n in range(count)]
    requests = iter([on_the_wire(issue.comment("maintainer", f"/mergeops {text}")) for issue, text in asked])

    async def sender():
        for request in requests:
            reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
            writer.write(request)
            assert (await reader.readuntil(b"}")).startswith(b"HTTP/1.1 202")
            writer.close()

    async def send_all():
        await asyncio.gather(*(sender() for _ in range(10)))

    started = time.perf_counter()
    asyncio.run(send_all())
    eventually(lambda: time.sleep(0.2) or sum(len(each.replies) for each in issues) == count, timeout=count)
    seconds = time.perf_counter() - started
    server.finish_jobs()
    assert 'mergeops_events{state="failed"} 0.0' in httpx2.get(f"{server.url}/metrics").text
    for issue in issues:
        # The next batch gets new threads. A question reads its whole thread, so long ones would look like a leak.
        issue.comments.clear()
        issue.number += THREADS
    return count / seconds


def measure(name, url, baseline_url, events, repo, scratch):
    """Batches of commands and of questions take turns."""
    settings = {"data_dir": scratch / name} | ({"database_url": url} if url else {})
    with Server(scratch / f"{name}.log", **settings) as server:
        eventually(lambda: "keeps the timers" in server.log)
        time.sleep(5)
        sizes, seconds, batch = {0: megabytes(server)}, Counter(), min(BATCH, events // 2)
        issues = [repo.open_issue("maintainer", "Load") for _ in range(THREADS)]
        one_of_each = [texts[0] for texts in REQUESTS.values()]
        events_a_second(server, issues, one_of_each, len(one_of_each))
        for done, kind in zip(range(batch, events + 1, batch), cycle(REQUESTS)):
            seconds[kind] += batch / (rate := events_a_second(server, issues, REQUESTS[kind], batch))
            sizes[done] = megabytes(server)
            print(f"{name}: {done} events, {rate:.1f} {kind} a second, {sizes[done]:.0f} MB", file=sys.stderr)
    # Or the next server's threads would reach the numbers that these ended with.
    repo.threads.clear()
    empty = float(subprocess.check_output([sys.executable, "-c", EMPTY_JOBS, baseline_url, str(batch), str(THREADS)]))
    rates = [events / seconds.total(), *(events / len(REQUESTS) / each for each in seconds.values())]
    speed = [name, *(f"{each:.1f} ({each / empty:.2f})" for each in rates), f"{empty:.1f}"]
    return speed, [name, *(f"{sizes[done]:.0f} MB" if done in sizes else "" for done in MILESTONES)]


def main(events, scratch):
    # The fake shares the cores, and checking its own answers against the description would be most of the work.
    Description.mismatch, Description.fill = lambda *_: None, lambda _self, _schema, value: value
    keep_connections_open()
    with FakeGitHub(scratch / "github") as github, Postgres() as postgres:
        repo = github.add_repo("acme/infra", files_in(EXAMPLE))
        repo.roles["maintainer"] = "write"
        server_environment(github, scratch)
        speeds, memories = zip(
            measure("SQLite", None, f"sqlite:///{scratch}/empty.sqlite", events, repo, scratch),
            measure("PostgreSQL", postgres.new_database(), postgres.new_database(), events, repo, scratch),
            strict=True,
        )
    print_table(["a second (ratio)", "all events", *REQUESTS, "empty jobs"], speeds)
    print()
    print_table(["memory", "idle", *(f"after {each:,}" for each in MILESTONES[1:])], memories)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if sys.argv[1:] else MILESTONES[-1], Path(folder))
