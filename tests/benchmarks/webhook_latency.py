"""How fast the webhook route answers 20 senders while the workers are busy, beside an empty FastAPI route.

python -m tests.benchmarks.webhook_latency CLONE, where the questions are asked of CLONE's files.
"""

import asyncio
import multiprocessing
import statistics
import sys
import tempfile
import time
from pathlib import Path

from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.benchmarks.measure import print_table, server_environment
from tests.fakes.github import FakeGitHub
from tests.harness import Server, eventually

SENDERS = 20
DELIVERIES = 4000
EMPTY_ROUTE = """
import sys, fastapi, uvicorn
app = fastapi.FastAPI()
@app.get("/healthz")
@app.post("/webhooks/github")
async def empty(): return {}
uvicorn.run(app, port=int(sys.argv[-1]), access_log=False)
"""


def on_the_wire(delivery):
    headers = {**delivery.headers, "Host": "127.0.0.1", "Content-Length": len(delivery.body)}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"POST /webhooks/github HTTP/1.1\r\n{head}\r\n".encode() + delivery.body


def latencies(port, requests):
    """Each sender opens a connection per delivery, as GitHub does, and sends the next without a pause."""
    pending, measured = iter(requests), []

    async def sender():
        for request in pending:
            started = time.perf_counter()
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(request)
            response = await reader.readuntil(b"}")
            measured.append(1000 * (time.perf_counter() - started))
            writer.close()
            assert response.startswith(b"HTTP/1.1 20"), response

    async def send_all():
        await asyncio.wait_for(asyncio.gather(*(sender() for _ in range(SENDERS))), 300)

    asyncio.run(send_all())
    return statistics.quantiles(measured, n=100)


def main(clone, scratch):
    snapshot = Snapshot.local(clone, Redactor())
    # The senders get a process of their own, so that the GitHub fake's threads do not slow their clock.
    with multiprocessing.get_context("spawn").Pool(1) as senders, FakeGitHub(scratch / "github") as github:
        repo = github.add_repo("acme/infra", {file.path: text for file, text in snapshot.scan(snapshot.under(""))})
        repo.roles["maintainer"] = "write"
        issues = [repo.open_issue("maintainer", "Load") for _ in range(40)]
        asked = [issues[n % 40].comment("maintainer", "/mergeops memory limit in staging?") for n in range(DELIVERIES)]
        requests = list(map(on_the_wire, asked))
        server_environment(github, scratch)
        with Server(scratch / "log") as server, Server(scratch / "empty.log", ("-c", EMPTY_ROUTE)) as empty:
            senders.apply(latencies, (server.port, requests[:200]))
            eventually(lambda: any(issue.replies for issue in issues))
            ours, theirs = (senders.apply(latencies, (each.port, requests[200:])) for each in (server, empty))
    rows = [
        [name, f"{each[49]:.1f} ms", f"{each[98]:.1f} ms"] for name, each in (("mergeops", ours), ("empty", theirs))
    ]
    print_table(
        ["route", "median", "99th percentile"], [*rows, ["ratio", *(f"{ours[n] / theirs[n]:.1f}" for n in (49, 98))]]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
