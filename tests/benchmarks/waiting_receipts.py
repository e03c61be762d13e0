"""What receipts that wait for a manual sync cost a real server: the time to answer a question, and processor time.

python -m tests.benchmarks.waiting_receipts [RECEIPTS [SECONDS]]
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from mergeops.flows.merges.record import OpenReceipt
from mergeops.flows.merges.rounds import LONGEST_PAUSE_SECONDS, next_look
from tests.benchmarks.measure import print_table, server_environment
from tests.fakes.github import FakeGitHub
from tests.fakes.server import keep_connections_open
from tests.harness import Bot, Server, eventually
from tests.merges import Rounds, ShopCluster, shop_files, web_in

QUESTION = "/mergeops how many replicas does web have in staging?"
SECONDS_BETWEEN_QUESTIONS = 1
MAX_SLOWDOWN, MAX_SHARE_OF_A_CORE = 1.2, 0.02
HOUR = 3600


def processor_seconds(server):
    """Of the web process, the worker, and the programs that they have run."""
    stats = (Path(f"/proc/{pid}/stat").read_text() for pid in (server.process.pid, *server.workers))
    return sum(sum(map(int, each.rpartition(")")[2].split()[11:15])) for each in stats) / os.sysconf("SC_CLK_TCK")


def idle_share(server, seconds):
    before = processor_seconds(server)
    time.sleep(seconds)
    return (processor_seconds(server) - before) / seconds


def answer_seconds(server, repo):
    issue, started = repo.open_issue("maintainer", "Sizing"), time.perf_counter()
    server.send(issue.comment("maintainer", QUESTION))
    while not issue.replies:
        time.sleep(0.002)
    return time.perf_counter() - started


def measure(server, repo, seconds):
    """The mean counts the questions that meet a round of looks, which a median would hide."""
    share, answers, end = idle_share(server, seconds), [], time.monotonic() + seconds
    while time.monotonic() < end:
        answers.append(answer_seconds(server, repo))
        time.sleep(SECONDS_BETWEEN_QUESTIONS)
    return statistics.mean(answers), share


def merge_an_hour_ago(repo, bot, count):
    """One real merge is copied into as many rows, each of which is looked at by itself."""
    bot.deliver(repo.open_pull("maintainer", "Update web", web_in("production", tag="2")).merge("maintainer"))
    Rounds(bot).after(0)
    watches, now = bot.services.watches, time.time()
    (stored,) = watches.due(now + HOUR)
    watches.end(stored)
    record = OpenReceipt.model_validate_json(stored.record)
    assert record.watch.receipt.targets[0].state == "waiting", record.watch.receipt
    record.began_at = record.moved_at = now - HOUR
    for number in range(count):
        record.job.number = 100_000 + number
        record.watch.targets[0].noted_at = now - number / count * 3 * LONGEST_PAUSE_SECONDS
        last_look = now - number / count * (LONGEST_PAUSE_SECONDS - 60)
        watches.begin(record.stored())
        watches.save(record.stored(), next_look(last_look, record.moved_at, is_rolling_out=False))


def main(scratch, count=200, seconds=LONGEST_PAUSE_SECONDS):
    keep_connections_open()
    with FakeGitHub(scratch / "github") as github:
        repo = github.add_repo("acme/infra", shop_files())
        repo.roles["maintainer"] = "write"
        server_environment(github, scratch)
        with ShopCluster(repo.tip("main")) as cluster:
            os.environ |= cluster.settings(scratch)
            figures = {}
            for waiting in (0, count):
                if waiting:
                    merge_an_hour_ago(repo, Bot(), waiting)
                with Server(scratch / "server.log") as server:
                    cluster.requests.clear()
                    answer_seconds(server, repo)
                    eventually(lambda: cluster.requests or not waiting, timeout=120)  # noqa: B023
                    time.sleep(10)
                    figures[waiting] = measure(server, repo, seconds)
            assert Bot().services.watches.count() == count
    rows = [(waiting, f"{answer * 1000:.0f} ms", f"{share:.1%}") for waiting, (answer, share) in figures.items()]
    print_table(["receipts that wait", "mean time to an answer", "idle use of one core"], rows)
    if figures[count][0] > MAX_SLOWDOWN * figures[0][0] or figures[count][1] >= MAX_SHARE_OF_A_CORE:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), *map(int, sys.argv[1:]))
