"""What a server leaves behind when it stops, and what the next one makes of it."""

import subprocess
import sys

import pytest
import sqlalchemy as sa
from alembic import command, config

from mergeops.core.settings import load_settings
from mergeops.github.webhooks import job_for
from mergeops.secrets.redactor import Redactor
from mergeops.store import migrations
from mergeops.store.database import database_url
from mergeops.store.leases import Workers
from tests.harness import eventually

pytestmark = pytest.mark.slow

# The queues of the first release: it has no lease, and dies in the first job with the others waiting behind it.
FIRST_RELEASE = """
import os, sys, time
from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID
url, lane, *keys = sys.argv[1:]
config = {"name": "mergeops", "application_version": "1", "system_database_url": url}
DBOS(config=config | {"serializer": DBOSPortableJSONSerializer()})
carry_out = DBOS.step(name="carry_out")(lambda key: os._exit(0))
work = DBOS.workflow(name="work")(lambda ticket: carry_out(ticket["key"]))
DBOS.launch()
for position, key in enumerate(keys, 1):
    with SetWorkflowID(f"work:{key}"), SetEnqueueOptions(queue_partition_key=lane, priority=position):
        ticket = {"version": 1, "key": key, "queue": "questions", "lane": lane, "position": position}
        DBOS.enqueue_workflow("questions", work, ticket)
DBOS.register_queue("questions", global_concurrency=4, partition_concurrency=1, polling_interval_sec=0.05)
time.sleep(60)
sys.exit("The job never started.")
"""


def test_it_finishes_what_the_release_before_left_and_its_own_running_job(on_postgres, server, github, issue, bot):
    asked = [issue.comment("maintainer", f"/mergeops {text}") for text in ("review", "help", "cancel")]
    jobs = [job_for(each.event, each.id, each.body, Redactor()) for each in asked]
    url = database_url(load_settings())
    with sa.create_engine(url).begin() as connection:
        alembic = config.Config(attributes={"connection": connection})
        alembic.set_main_option("script_location", migrations.__path__[0])
        command.upgrade(alembic, "0003")
        insert = sa.text("INSERT INTO events (key, received_at, state, job) VALUES (:key, 1, 'queued', :job)")
        connection.execute(insert, [{"key": job.key, "job": job.model_dump_json()} for job in jobs])
    arguments = [url.render_as_string(hide_password=False), jobs[0].thread, *(job.key for job in jobs)]
    subprocess.run([sys.executable, "-c", FIRST_RELEASE, *arguments], check=True)

    with sa.create_engine(url).begin() as connection:
        worn_out = "UPDATE dbos.workflow_status SET recovery_attempts = 99 WHERE workflow_uuid = :id"
        connection.execute(sa.text(worn_out), {"id": f"work:{jobs[-1].key}"})

    with server:
        server.finish_jobs()
        review, _, given_up = issue.replies
        assert "nothing to review" in review and "The worker ended each time" in given_up

        running = github.hold("GET", "/permission$")
        for _ in range(2):
            server.send(issue.comment("maintainer", "/mergeops help"))
        running.wait(60)
        server.process.terminate()
        eventually(lambda: "finishing the running jobs" in server.log)
        running.release()
        server.process.wait(30)
    assert len(issue.replies) == 4
    assert bot.services.inbox.counts()["done"] == 3
    assert Workers(bot.services.database, 30).alive() == {}
