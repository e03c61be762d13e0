"""Runs the release's server for a while, stops it with jobs waiting, and records its database and its GitHub."""

import itertools
import json
import os
import re
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

from dbos import DBOS
from mergeops.systems.alertmanager_webhook import delivered_group
from repositories import export_history, small_shop

from mergeops.flows.alerts.publish import Round
from mergeops.github.jobs import ObservedFix
from mergeops.github.webhooks import job_for
from mergeops.jobs import queues, steps
from tests.fakes.alertmanager import FakeAlertmanager, alert, delivery
from tests.fakes.anthropic import FakeAnthropic, call, say
from tests.fakes.github import FakeGitHub, app, description, objects
from tests.harness import Bot, eventually
from tests.postgres import Postgres, programs
from tests.samples import example

VALUES = "charts/checkout/values-staging.yaml"
SILENCE = {
    "op": "alertmanager.silence",
    "cluster": "staging",
    "matchers": {"alertname": "QueueIsLong", "namespace": "shop-staging"},
    "duration": "2h",
}
# The tests run these plans in a real worker, whose clock they cannot set.
PLAN_HOURS = 100 * 365 * 24
# Below the ids that the fake gives out in a test, so that a new comment is never taken for a recorded one.
FIRST_GITHUB_ID = 4_500_000_001
# This project's own downloads, so that the released checkout needs none.
GITHUB_DESCRIPTIONS = Path(__file__).resolve().parents[3] / ".cache/github-openapi"


def write_on_sqlite(folder, scratch):
    run_server(folder, scratch)
    for name in ("mergeops", "mergeops-jobs"):
        with closing(sqlite3.connect(scratch / f"data/{name}.sqlite")) as connection:
            save_dump(folder / f"{name}.sql", "\n".join(connection.iterdump()), scratch)


def write_on_postgres(folder, scratch):
    with Postgres() as postgres:
        url = os.environ["MERGEOPS_DATABASE_URL"] = postgres.new_database()
        run_server(folder, scratch)
        command = [(programs() / "initdb").resolve().with_name("pg_dump"), "--column-inserts", "--no-owner", url]
        dump = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    # Comments, psql's own commands and newer settings go, so that any client can load it into any version.
    dump = re.sub(r"^(--|\\(un)?restrict |SET transaction_timeout).*\n", "", dump, flags=re.MULTILINE)
    save_dump(folder / "mergeops.sql", re.sub(r"\n{3,}", "\n\n", dump), scratch)


def save_dump(file, text, scratch):
    assert str(scratch) not in text, "the database holds a path of this machine"
    file.write_text(text.strip() + "\n")


def run_server(folder, scratch):
    objects._ids = itertools.count(FIRST_GITHUB_ID)
    for each in (description.REST, description.WEBHOOKS):
        each.path = GITHUB_DESCRIPTIONS / each.path.name
    with FakeGitHub(scratch / "github") as github, FakeAnthropic() as model, FakeAlertmanager() as alertmanager:
        configure(github, model, alertmanager, scratch)
        repo = github.add_repo("acme/infra", small_shop())
        repo.roles["maintainer"] = "write"
        play_history(Bot(), repo, model)
        export_history(repo.git, folder / "history.fast-import")
        threads = [describe_thread(each) for each in repo.threads]
        (folder / "threads.json").write_text(json.dumps(threads, indent=2) + "\n")


def configure(github, model, alertmanager, scratch):
    (scratch / "app.pem").write_text(github.private_key)
    (scratch / "token").write_text("a-token-for-alertmanager\n")
    out_of_reach = {"reader": {"kubeconfig": str(scratch / "absent")}}
    alerting = {"alertmanager": {"url": alertmanager.url}, "alertmanager_applier": {"url": alertmanager.url}}
    binding = {"clusters": ["*"], "namespaces": ["shop-*"], "argocd_projects": ["shop"]}
    receiver = {"token_file": str(scratch / "token"), "repo": "acme/infra", "cluster": "staging"}
    os.environ |= {
        "MERGEOPS_GITHUB_APP_ID": str(github.app_id),
        "MERGEOPS_GITHUB_PRIVATE_KEY_FILE": str(scratch / "app.pem"),
        "MERGEOPS_GITHUB_WEBHOOK_SECRET": github.webhook_secret,
        "MERGEOPS_GITHUB_API_URL": github.url,
        "MERGEOPS_REPOS": "acme/infra",
        "MERGEOPS_CLUSTERS": json.dumps({"staging": out_of_reach | alerting, "production": out_of_reach}),
        "MERGEOPS_BINDINGS": json.dumps({"acme/infra": binding}),
        "MERGEOPS_ALERTS": json.dumps({"receivers": [receiver]}),
        "MERGEOPS_PLAN_HOURS": str(PLAN_HOURS),
        "ANTHROPIC_API_KEY": model.api_key,
        "ANTHROPIC_BASE_URL": model.url,
    }


def play_history(bot, repo, model):
    services = bot.services

    def receive(delivered):
        services.submit(job_for(delivered.event, delivered.id, delivered.body, services.redactor))

    # What the server has finished: a question, and three plans that passed their check.
    question = repo.open_issue("maintainer", "Sizing checkout", "We are planning for the sale.")
    model.script(call("read", path=VALUES), say(f"Staging runs one replica [{VALUES}:1]."))
    bot.ask(question, "why is checkout so small in staging?")
    changes = repo.open_issue("maintainer", "Changes for the sale")
    model.script(
        call("handoff", to="observability-operator", request="Silence it."),
        call("propose", actions=[SILENCE]),
        say("Done."),
    )
    for request in ("silence the queue alert", "scale mailer to 2", "scale checkout to 5 in staging"):
        assert "**Planned in #" in (reply := bot.ask(changes, request)), reply
    silence, scale_mailer, scale_checkout = repo.pulls

    # One merge is applied, and waits for its verification.
    receive(scale_mailer.merge("maintainer"))
    enqueue_received(services, run_queue="applier")

    # One job of each kind is on the queues.
    receive(question.comment("maintainer", "/mergeops and why is production larger?"))
    receive(silence.merge("maintainer"))
    receive(repo.push({"README.md": "The shop's infrastructure.\n"}))
    receive(scale_checkout.push({}))
    (update,) = [each for each in services.inbox.received() if json.loads(each.job)["kind"] == "pull"]
    services.inbox.mark([update.key], "queued")
    steps.carry_out(services, update.key)  # This starts the plan's check.
    by_hand = repo.open_pull("maintainer", "A newer checkout", example(VALUES, "2.15.0", "latest"))
    receive(by_hand.opened)
    receive(by_hand.enqueue("maintainer"))
    fire_alert(services)
    services.submit(observed_fix(repo))
    enqueue_received(services)

    # One more was acknowledged to GitHub, and has not reached the queues.
    receive(changes.comment("maintainer", "/mergeops help"))


def fire_alert(services):
    firing = alert("DatabaseIsDown", time.time(), annotations={"playbook": "database-failover"})
    (receiver,) = services.settings.alerts.receivers
    body = json.dumps(delivery(firing)).encode()
    services.alerts.record(delivered_group(body, receiver, services.redactor, time.time()))
    Round(services, time.time).run()


def observed_fix(repo):
    issue = repo.open_issue(app.LOGIN, "Observed: image-pull in staging, namespace=shop-staging")
    return ObservedFix(
        delivery="observation",
        repo=repo.full_name,
        installation_id=None,
        number=issue.number,
        author=app.LOGIN,
        cluster="staging",
        namespace="shop-staging",
        rule="image-pull",
        actions=[{"op": "image.set", "app": "mailer", "image": "0.9"}],
    )


def enqueue_received(services, run_queue=None):
    """Puts the inbox on the real queues, as the worker does. Only the jobs of `run_queue` are run."""
    # A worker listens to at least one queue, and nothing is put on `intake`.
    queues.QUEUES_OF_ROLE[services.settings.role] = [run_queue or "intake"]
    worker = queues.Queues(services, "released-worker")
    due = services.inbox.due()
    for each in due:
        worker.submit(each.event, each.due_at)
    services.inbox.mark_queued(due)
    if run_queue:
        eventually(lambda: len(DBOS.list_workflows(status="SUCCESS")) == len(due))
    DBOS.destroy(destroy_registry=True)


def describe_thread(thread):
    comments = [{"id": each["id"], "user": each["user"]["login"], "body": each["body"]} for each in thread.comments]
    described = {"user": thread.user, "title": thread.title, "body": thread.body, "comments": comments}
    if thread in thread.repo.pulls:
        described["pull"] = {"branch": thread.branch, "base": thread.base}
        if thread.merged_by:
            described["pull"] |= {"merged_by": thread.merged_by, "merge_commit": thread.merge_commit}
    return described
