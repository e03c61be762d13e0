"""Drops the text of old work. Keys stay, so that nothing is ever done twice, and so does the audit log."""

import sqlalchemy as sa

from mergeops.store.database import Database
from mergeops.store.inbox import IS_OPEN
from mergeops.store.schema import effects, events, questions, turns

# A shorter result is an id, which a later job may still need. A longer one is a stage of a job that has ended.
LONGEST_ID = 200


def prune(database: Database, before: float) -> None:
    oldest_open = database.scalar(sa.select(sa.func.min(events.c.received_at)).where(IS_OPEN))
    before = min(before, oldest_open or before)
    database.write(events.update().where(events.c.received_at < before, events.c.job != "").values(job=""))
    is_long = sa.func.length(effects.c.result) > LONGEST_ID
    database.write(effects.update().where(effects.c.at < before, is_long).values(result=""))
    # A thread goes whole, as its budget and its follow-ups rest on all of it.
    idle = sa.select(questions.c.thread).group_by(questions.c.thread).having(sa.func.max(questions.c.at) < before)
    in_idle_thread = questions.c.thread.in_(idle)
    with database.writing() as connection:
        connection.execute(
            turns.delete().where(turns.c.question_key.in_(sa.select(questions.c.key).where(in_idle_thread)))
        )
        connection.execute(questions.delete().where(in_idle_thread))
