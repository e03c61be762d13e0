"""The fault run: three real replicas on a real PostgreSQL get a seeded stream of events while things break.

An apply is a silence in Alertmanager, which keeps every write that it is sent, so that a second one would show.
People's merges and drift are in a repository of their own, with a cluster that can be read.
"""

import json
import os
import re
import shutil
import signal
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

from mergeops.core.errors import TransientError
from mergeops.core.settings import load_settings
from mergeops.flows.services import Services
from tests.e2e.watched_merges import WatchedMerges
from tests.fakes.alertmanager import FakeAlertmanager
from tests.fakes.anthropic import call, error, say
from tests.harness import EXAMPLE, Server, eventually, files_in

ROLES = ("reader", "all", "applier")
VALUES = "charts/checkout/values-staging.yaml"
MIX = {
    "question": 48,
    "help": 20,
    "chatter": 12,
    "silence": 6,
    "scale": 3,
    "pull": 3,
    "push": 4,
    "merge": 3,
    "drift": 1,
}
FAULTS = ("kill -9 of a server", "kill -9 of a worker", "database crash", "GitHub 5xx", "rate limit", "model overload")
WRITES = [("POST", "/comments$"), ("POST", "/pulls$"), ("POST", "/check-runs$"), ("POST", "/git/(commits|refs)$")]
READS = [("GET", "/permission$"), ("GET", "/info/refs$"), ("GET", r"/pulls/\d+$"), ("GET", "/comments$")]
DUPLICATED_SHARE = 0.15
LONGEST_BURST = 40


class FaultRun:
    """The environment must already name `github` and `model`."""

    def __init__(self, github, model, postgres, folder, *, seed, takeover_seconds):
        self.github, self.model, self.postgres, self._folder = github, model, postgres, folder
        self._random, self._takeover_seconds = Random(seed), takeover_seconds
        self.alertmanager = FakeAlertmanager()
        self.repos = [github.add_repo(f"acme/{name}", files_in(EXAMPLE)) for name in ("infra", "platform")]
        for repo in self.repos:
            repo.roles["maintainer"] = "write"
        self.watched = WatchedMerges(github)
        self.tally = Counter()
        self._asked, self._in_order = Counter(), defaultdict(list)
        self._reviewed, self._merged = [], []
        self._restarting = {role: threading.Lock() for role in ROLES}

    def settings(self):
        endpoint = {"url": self.alertmanager.url}
        cluster = {"reader": {"kubeconfig": str(self._folder / "absent")}, "alertmanager": endpoint}
        binding = {"clusters": ["staging"], "namespaces": ["shop-*"], "argocd_projects": ["shop"]}
        bindings = {repo.full_name: binding for repo in self.repos}
        bindings[self.watched.repo.full_name] = binding | {"clusters": ["apps"]}
        readable = self.watched.cluster.cluster(self._folder).model_dump(mode="json")
        return {
            "MERGEOPS_DATABASE_URL": self.postgres.new_database(),
            "MERGEOPS_REPOS": ",".join(bindings),
            "MERGEOPS_CLUSTERS": json.dumps(
                {"staging": cluster | {"alertmanager_applier": endpoint}, "apps": readable}
            ),
            "MERGEOPS_BINDINGS": json.dumps(bindings),
            "MERGEOPS_TAKEOVER_SECONDS": str(self._takeover_seconds),
            "MERGEOPS_RECOVERY_MINUTES": "0.05",
            "MERGEOPS_SHUTDOWN_SECONDS": "0",
            "MERGEOPS_SETTLE_SECONDS": "0",
            "MERGEOPS_THREAD_USD": "1000",
        }

    def run(self, events, rounds_of_faults, backlog):
        """Sending pauses while more than `backlog` events are open, so that the faults fall on work in progress."""
        self.model.always(_scripted)
        self.servers = {
            role: Server(self._folder / f"{role}.log", role=role, data_dir=self._folder / role) for role in ROLES
        }
        self.github.hook.server_url = lambda: self.servers[Random().choice(ROLES[:2])].url
        with self.alertmanager, self.watched.cluster, ThreadPoolExecutor(8) as background:
            try:
                for server in [each.launch() for each in self.servers.values()]:
                    server.wait_until_up()
                self.services = Services(load_settings())
                for task in self._send(events, rounds_of_faults, backlog, background):
                    task.result()
                eventually(self._has_settled, timeout=180 + events / 4)
            finally:
                background.shutdown()
                for server in self.servers.values():
                    with suppress(ProcessLookupError):
                        server.kill()

    def problems(self):
        """What was lost, repeated or out of order, and what crashed by itself."""
        problems = [*self._wrong_replies(), *self._wrong_pulls(), *self._wrong_applies(), *self._crashes()]
        problems += self.watched.problems()
        if failed := self.services.inbox.counts().get("failed"):
            problems.append(f"{failed} events failed")
        return problems + list(filter(None, [self.services.audit.verify().problem]))

    def _crashes(self):
        """A restart hides these from every other check. A worker that starts during an outage logs no exception."""
        for role, server in self.servers.items():
            failures = map(json.loads, re.findall(r'.*"the worker failed".*', server.log))
            for problem, times in Counter(each["problem"] for each in failures if "exception" in each).items():
                yield f"the {role} worker crashed {times} times: {problem}"

    def _wrong_replies(self):
        for thread, count in self._asked.items():
            answers = [each for each in thread.replies if not _is_receipt(each)]
            if len(answers) != count:
                yield f"{thread.html_url}: {len(answers)} replies to {count} requests"
            takes = [int(take) for each in answers for take in re.findall(r"This is take-(\d+)", each)]
            kept = [each for each in takes if each in self._in_order[thread]]
            if kept != sorted(kept) or len(set(takes)) != len(takes):
                yield f"{thread.html_url}: answered in the order {takes}"

    def _wrong_pulls(self):
        for repo in self.repos:
            announced = [
                int(n) for each in repo.issues for n in re.findall(r"\*\*Planned in #(\d+)", "".join(each.replies))
            ]
            if sorted(announced) != [each.number for each in self._plans(repo)]:
                yield f"{repo.full_name}: announced {sorted(announced)}, and opened {len(self._plans(repo))}"
            runs = Counter((each["name"], each["head_sha"]) for each in repo.check_runs)
            heads = [each.head for each in repo.pulls]
            if runs != Counter((name, head) for name in ("mergeops/review", "mergeops/plan") for head in heads):
                yield f"{repo.full_name}: {runs.total()} check runs on {len(heads)} PRs"
        for pull in self._reviewed:
            if len(pull.replies) != 1 or len(pull.reviews) != 1:
                yield f"{pull.html_url}: {len(pull.replies)} summaries and {len(pull.reviews)} reviews"

    def _wrong_applies(self):
        for pull in self._merged:
            if [each.startswith("**Applied and verified") for each in pull.replies] != [True]:
                yield f"{pull.html_url}: {pull.replies}"
        silenced = Counter(each["matchers"][0]["value"] for each in self.alertmanager.silences.values())
        if len(self.alertmanager.writes) != len(self._merged) or len(silenced) != len(self._merged):
            yield f"{len(self._merged)} merges made the silences {dict(silenced)}"

    def figures(self):
        logs = "".join(server.log for server in self.servers.values())
        attempts = [record for record, _ in self.github.hook.attempts]
        return self.tally | Counter(
            {
                "deliveries that failed": sum(not 200 <= each["status_code"] < 300 for each in attempts),
                "redeliveries asked for": sum(each["redelivery"] for each in attempts),
                "jobs taken over": sum(json.loads(each)["jobs"] for each in re.findall(r'.*"taking over".*', logs)),
                "postponements": logs.count('"event": "postponed"'),
                "replies": sum(len(thread.replies) for repo in self.repos for thread in repo.threads),
                "plan PRs": sum(len(self._plans(repo)) for repo in self.repos),
                "applies": len(self.alertmanager.writes),
                "receipts of merges": sum(len(each.replies) for each in self.watched.pulls),
                "drift reports": len(self.watched.issue.replies),
                "drift issues": len(self.watched.drift_issues),
            }
        )

    def _send(self, events, rounds_of_faults, backlog, background):
        random, tasks = self._random, []
        issues = [repo.open_issue("maintainer", "Busy") for repo in self.repos for _ in range(2 + events // 40)]
        faults = [each for _ in range(rounds_of_faults) for each in random.sample(FAULTS, len(FAULTS))]
        strikes = dict(zip(sorted(random.sample(range(events // 5, events), len(faults))), faults, strict=True))
        # Every kind comes early, so that a short run has them all.
        kinds = [*MIX, "silence", *random.choices(list(MIX), list(MIX.values()), k=events)][:events]
        burst = 0
        for take, kind in enumerate(kinds):
            if burst == 0:
                eventually(lambda: self._open_events() <= backlog, timeout=300)
                self._act_on_plans()
                self.watched.deploy()
                burst = random.randint(1, min(LONGEST_BURST, backlog))
            burst -= 1
            if fault := strikes.get(take):
                self.tally[fault] += 1
                tasks.append(background.submit(self._strike, fault, Random(random.random())))
            delivery = self._event(kind, issue := random.choice(issues), take)
            if self._deliver(delivery):
                self._in_order[issue].append(take)
            if random.random() < DUPLICATED_SHARE:
                self.tally["duplicates"] += 1
                tasks.append(background.submit(self.github.hook.deliver, delivery))
        return tasks

    def _event(self, kind, issue, take):
        if kind == "push":
            with self.github.lock:
                return issue.repo.push({"NOTES.md": f"Note {take}\n"})
        if kind == "pull":
            text = (EXAMPLE / VALUES).read_text() + f"securityContext:\n  privileged: true\n# {take}\n"
            self._reviewed.append(issue.repo.open_pull("maintainer", "Loosen it", {VALUES: text}))
            return self._reviewed[-1].opened
        if kind == "merge":
            return self.watched.merge(take, self._random.choice(["merge", "squash", "rebase"]))
        if kind == "drift":
            self._asked[self.watched.issue] += 1
            return self.watched.issue.comment("maintainer", "/mergeops drift edited")
        if kind == "chatter":
            return issue.comment("maintainer", "Thanks, @colleague.")
        self._asked[issue] += 1
        text = {
            "question": f"what is the log retention in staging? take {take}",
            "silence": f"silence the flapping alert, take {take}",
            "scale": f"scale checkout to {2 + take % 7} in staging",
        }
        return issue.comment("maintainer", f"/mergeops {text.get(kind, kind)}")

    def _deliver(self, delivery):
        self.tally["events"] += 1
        return 200 <= self.github.hook.deliver(delivery) < 300

    def _act_on_plans(self):
        """GitHub reports each new plan PR, and a person merges the silences once they are checked and reviewed."""
        for pull in (each for repo in self.repos for each in self._plans(repo) if each.state == "open"):
            checks = [each for each in pull.repo.check_runs if each["head_sha"] == pull.head]
            if not hasattr(pull, "was_reported"):
                pull.was_reported = self._deliver(pull.opened)
            elif len(checks) == 2 and "Silence" in pull.title:
                self._merged.append(pull)
                self._deliver(pull.merge("maintainer", self._random.choice(["merge", "squash", "rebase"])))

    def _strike(self, fault, random):
        if fault.startswith("kill -9"):
            self._kill(random.choice(ROLES), whole_server=fault.endswith("server"), loses_disk=random.random() < 0.5)
        elif fault == "database crash":
            with self._restarting["all"]:
                self.postgres.crash()
                time.sleep(random.choice([0.1, 1.2]) * self._takeover_seconds)
                self.postgres.start()
        elif fault == "GitHub 5xx":
            for request in WRITES:
                self.github.fail(*request, status=502, after_effect=True)
            for request in random.sample([*READS, *WRITES], 3):
                self.github.fail(*request, status=random.choice([500, 502, 503]), times=random.randint(1, 6))
        elif fault == "rate limit":
            path, wait = f"^/repos/{random.choice(self.repos).full_name}/", str(random.randint(3, 8))
            self.github.fail("GET", path, status=random.choice([403, 429]), times=2, headers={"Retry-After": wait})
        else:
            self.model.script(*[error(529, "overloaded_error")] * random.randint(2, 7))

    def _kill(self, role, *, whole_server, loses_disk):
        with self._restarting[role]:
            server = self.servers[role]
            if not whole_server:
                os.kill(eventually(lambda: server.workers)[0], signal.SIGKILL)
                return
            server.kill()
            if loses_disk:
                shutil.rmtree(self._folder / role, ignore_errors=True)
            # A server does not start without its database.
            eventually(lambda: self._open_events() < float("inf"))
            while server.launch() and not self._comes_up(server):
                time.sleep(1)

    def _comes_up(self, server):
        try:
            return server.wait_until_up()
        except AssertionError:
            if "The database is unavailable" not in server.log[-1000:]:
                raise

    def _open_events(self):
        try:
            counts = self.services.inbox.counts()
        except TransientError:
            return float("inf")
        return counts.get("received", 0) + counts.get("queued", 0)

    def _has_settled(self):
        time.sleep(0.3)
        self.watched.deploy()
        if self._open_events():
            return False
        before = self.tally["events"]
        self._act_on_plans()
        attempts = [record for record, _ in self.github.hook.attempts if record["event"] != "push"]
        missed = {each["guid"] for each in attempts} - {
            each["guid"] for each in attempts if 200 <= each["status_code"] < 300
        }
        is_quiet = self.tally["events"] == before and not missed and not self._open_events()
        return is_quiet and not self.services.watches.count()

    def _plans(self, repo):
        return [each for each in repo.pulls if each.branch.startswith("mergeops/")]


def _is_receipt(reply):
    return bool(re.match(r"\*\*[\w ]+:\*\* .* \(#\d+\)\.", reply))


def _scripted(request):
    """The model. It goes by the request alone, as any replica may ask for any turn."""
    conversation = json.dumps(request["messages"])
    asked = conversation.rpartition("<request")[2].partition("</request>")[0]
    if not (take := re.search(r"take (\d+)", asked)):
        return say("Nothing to add.")
    if "silence" not in asked:
        return say(f"This is take-{take[1]}: 14 days [terraform/environments/staging.tfvars:4].")
    if "handoffs so far" not in conversation:
        return call("handoff", to="observability-operator", request="Silence it.")
    silence = {"op": "alertmanager.silence", "matchers": {"alertname": f"Flap{take[1]}"}, "duration": "2h"}
    return say("Done.") if '"tool_use"' in conversation else call("propose", actions=[silence])
