import gc
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest
import sqlalchemy as sa
from alembic import command, config
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from mergeops.core.errors import InputError, TransientError
from mergeops.core.settings import Settings, load_settings
from mergeops.secrets.redactor import Redactor
from mergeops.store import migrations
from mergeops.store.alerts import Alerts
from mergeops.store.audit import AuditEntry, AuditLog
from mergeops.store.database import BUSY_POLL_SECONDS, BUSY_TIMEOUT_SECONDS, PAGE_CACHE_KIB, Database, database_url
from mergeops.store.inbox import Inbox
from mergeops.store.plans import PlanRecord, Plans
from mergeops.store.schema import REVISION, audit, audit_head, metadata, plans


def test_the_migrations_build_the_schema():
    with Database(Settings()).reading() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, metadata) == []


@contextmanager
def earlier_database(settings, revision):
    settings.data_dir.mkdir()
    with sa.create_engine(database_url(settings), poolclass=sa.NullPool).begin() as connection:
        alembic = config.Config(attributes={"connection": connection})
        alembic.set_main_option("script_location", migrations.__path__[0])
        command.upgrade(alembic, revision)
        yield connection


def test_a_database_from_before_alerts_is_upgraded_and_keeps_its_rows():
    settings, record = Settings(), PlanRecord(repo="acme/infra", plan_id="scale", requesters=[])
    with earlier_database(settings, "0002") as connection:
        assert not sa.inspect(connection).has_table("alert_groups")
        connection.execute(plans.insert().values(repo="acme/infra", plan_id="scale", record=record.model_dump_json()))
    database = Database(settings)
    assert Plans(database).get("acme/infra", "scale") == record
    assert Alerts(database).waiting() == 0


@pytest.mark.parametrize("had_moved_the_head", [True, False])
def test_an_upgraded_audit_log_goes_on_and_shows_a_cut_tail(on_either_database, had_moved_the_head):
    settings, first = (
        load_settings(),
        AuditEntry(1, "key", "2026-01-01", "a/b#1", "question", "{}", previous="", hash=""),
    )
    first = replace(first, hash=first.computed_hash())
    with earlier_database(settings, "0004") as connection:
        connection.execute(audit.insert().values(vars(first)))
        if had_moved_the_head:
            connection.execute(audit_head.update().values(seq=1, hash=first.hash))
    database = Database(settings)
    log = AuditLog(database, Redactor([]))
    assert log.verify().problem is None
    log.append("a/b#1", "request", "tool_call")
    assert (log.verify().entries, log.verify().problem) == (2, None)
    database.write(audit.delete().where(audit.c.seq == 2))
    assert "should reach entry 2" in log.verify().problem


def without_the_trigger():
    database = Database(load_settings())
    database.write(sa.text("DROP TRIGGER move_audit_head" + ("" if database.is_sqlite else " ON audit")))
    return database


def test_a_copy_that_lost_the_audit_trigger_fails_to_verify(on_either_database):
    log = AuditLog(without_the_trigger(), Redactor([]))
    log.append("a/b#1", "request", "tool_call")
    assert "lacks the trigger" in log.verify().problem


def test_an_earlier_dump_that_was_restored_in_place_is_upgraded_again(on_either_database):
    without_the_trigger().write(sa.text("UPDATE alembic_version SET version_num = '0004'"))
    log = AuditLog(Database(load_settings()), Redactor([]))
    log.append("a/b#1", "request", "tool_call")
    assert (log.verify().entries, log.verify().problem) == (1, None)


def test_every_sqlite_connection_has_a_small_page_cache(tmp_path):
    with sa.create_engine(f"sqlite:///{tmp_path}/jobs.sqlite").connect() as connection:
        assert connection.scalar(sa.text("PRAGMA cache_size")) == -PAGE_CACHE_KIB


@contextmanager
def locked(database, monkeypatch, until_pause):
    """Another writer has the lock until that pause. Gives the pauses; each moves the clock by a second."""
    pauses = []
    with closing(sqlite3.connect(database.engine.url.database)) as other:

        def sleep(seconds):
            pauses.append(seconds)
            if len(pauses) == until_pause:
                other.rollback()

        monkeypatch.setattr("mergeops.store.database.time", SimpleNamespace(sleep=sleep, monotonic=pauses.__len__))
        other.execute("BEGIN IMMEDIATE")
        yield pauses


def test_storing_an_event_tries_for_the_write_lock_at_an_even_pace(monkeypatch):
    database = Database(Settings())
    with locked(database, monkeypatch, until_pause=20) as pauses:
        Inbox(database).add([("key", "job")])
    assert pauses == [BUSY_POLL_SECONDS] * 20
    assert Inbox(database).holds("key")


def test_waiting_for_the_write_lock_leaves_no_garbage(monkeypatch):
    database = Database(Settings())

    def errors_in_memory():
        return sum(type(each) is sqlite3.OperationalError for each in gc.get_objects())

    gc.disable()
    try:
        before = errors_in_memory()
        with locked(database, monkeypatch, until_pause=20), database.writing():
            assert errors_in_memory() <= before
    finally:
        gc.enable()


def test_a_write_lock_that_stays_taken_is_an_outage_and_later_writes_still_wait(monkeypatch):
    database = Database(Settings())
    with locked(database, monkeypatch, until_pause=1000), pytest.raises(TransientError, match="locked"):
        Inbox(database).add([("key", "job")])
    assert not Inbox(database).holds("key")
    assert database.engine.pool.checkedin() == 1
    with database.reading() as connection:
        assert connection.scalar(sa.text("PRAGMA busy_timeout")) == BUSY_TIMEOUT_SECONDS * 1000


def test_a_transaction_that_waited_for_the_lock_is_undone_by_an_error(monkeypatch):
    database = Database(Settings())
    with locked(database, monkeypatch, until_pause=1), pytest.raises(KeyError), database.writing() as connection:
        connection.execute(plans.insert().values(repo="acme/infra", plan_id="scale", record="{}"))
        raise KeyError
    assert Plans(database).get("acme/infra", "scale") is None


def test_a_database_from_a_newer_release_is_left_alone():
    with Database(Settings()).writing() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer release"):
        Database(Settings())


@pytest.mark.parametrize("url", ["nonsense", "mysql://db/x", "sqlite://"])
def test_an_unusable_url_is_named(url):
    with pytest.raises(InputError, match="MERGEOPS_DATABASE_URL"):
        Database(Settings(database_url=url))
