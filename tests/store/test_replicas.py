"""What replicas share in the database. Each test runs on SQLite and on PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from mergeops.core.settings import Settings
from mergeops.store.counters import SPEND, Counters
from mergeops.store.database import Database
from mergeops.store.inbox import Inbox
from mergeops.store.leases import Leases, RateLimits, Workers


@pytest.fixture
def database(on_either_database):
    return Database(Settings())


def test_of_many_who_ask_at_once_one_gets_a_lease(database):
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda holder: Leases(database).take("timers", str(holder), 60), range(8))) == 1


def test_a_lapsed_lease_goes_to_the_next_and_cannot_be_renewed(database):
    leases = Leases(database)
    assert leases.take("timers", "first", -1)
    assert not leases.renew("first", 60)
    assert leases.take("timers", "second", 60)
    assert leases.renew("second", 600)
    assert leases.holders("tim") == {"timers": "second"}
    assert 60 < leases.seconds_left("timers") <= 600.01


def test_a_worker_that_is_removed_gives_up_the_timers(database):
    workers = Workers(database, 60)
    workers.join("a", "reader")
    workers.join("b", "applier")
    assert workers.take_timers("a") and not workers.take_timers("b")
    workers.remove("a")
    assert workers.alive() == {"b": "applier"}
    assert workers.take_timers("b")


def test_a_shorter_rate_limit_does_not_cut_a_longer_one(database):
    limits = RateLimits(database)
    for seconds in (600, 1):
        limits.impose("acme/infra", seconds)
    assert limits.seconds_left("acme/infra") > 500
    assert limits.seconds_left("acme/other") == 0


def test_tallies_lose_nothing_to_a_race(database):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Counters(database).add(SPEND, amount=0.5), range(20)))
    assert Counters(database).totals()[SPEND] == {"": 10}


def test_an_event_that_is_postponed_while_it_is_being_dispatched_is_dispatched_again(database):
    inbox = Inbox(database)
    inbox.add([("quick", "{}"), ("slow", "{}")])
    submitted = inbox.due()
    inbox.postpone("quick", "lane", time.time() - 1)
    inbox.mark_queued(submitted)
    assert [each.key for each in inbox.received()] == ["quick"]
    inbox.mark_queued(inbox.due())
    assert inbox.counts() == {"queued": 2}


def test_batches_of_any_size_are_marked_by_a_few_statements(database):
    inbox, statements = Inbox(database), set()
    inbox.add([(str(number), "{}") for number in range(140)])
    sa.event.listen(database.engine, "before_cursor_execute", lambda _, __, sql, *___: statements.add(sql))
    for size in range(1, 17):
        inbox.mark_queued(inbox.due(size))
    assert inbox.counts() == {"queued": 136, "received": 4}
    assert sum(each.startswith("UPDATE") for each in statements) == 5


def test_replicas_that_start_together_migrate_once(on_postgres, tmp_path):
    from multiprocessing import get_context

    # Alembic keeps its context in a global, so each needs a process.
    with get_context("fork").Pool(3) as pool:
        assert pool.map(_open, [tmp_path / name for name in "abc"]) == [{}] * 3


def _open(data_dir):
    return Inbox(Database(Settings(data_dir=data_dir))).counts()
