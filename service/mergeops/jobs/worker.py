"""The worker process: moves stored events onto the queues, runs them, and keeps the timers."""

import gc
import os
import secrets
import signal
import sys
import threading

import structlog
from filelock import FileLock

from mergeops.core import results
from mergeops.core.errors import TransientError
from mergeops.core.settings import Settings, load_settings
from mergeops.secrets.logs import configure_logging
from mergeops.secrets.redactor import Redactor

GC_WHILE_LOADING, GC_WHILE_WORKING = 50_000, 2000

log = structlog.get_logger("mergeops.jobs.worker")


def main() -> None:
    # Ctrl-C reaches git too. End at once, before a job can report that as its own failure.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    finishing, working = threading.Event(), threading.Event()
    threading.Thread(target=_obey_server, args=[finishing, working], daemon=True).start()
    # On a busy machine, acknowledging GitHub comes first.
    os.nice(10)
    # DBOS and SQLAlchemy make a great many objects as they load, and the default has them scanned again and again.
    gc.set_threshold(GC_WHILE_LOADING)
    settings = load_settings().for_role()
    configure_logging(Redactor(settings.secrets()))
    try:
        _work(settings, sys.argv[1] if sys.argv[1:] else secrets.token_hex(8), finishing, working)
    except Exception as error:
        log.error("the worker failed", problem=str(error), exc_info=not isinstance(error, TransientError))
        os._exit(1)
    os._exit(0)


def _obey_server(finishing: threading.Event, working: threading.Event) -> None:
    """A line asks us to finish the running jobs. However the server ends, it closes our input, and we end too."""
    if sys.stdin.buffer.readline() and working.is_set():
        finishing.set()
        sys.stdin.buffer.read()
    os._exit(0)


def _work(settings: Settings, name: str, finishing: threading.Event, working: threading.Event) -> None:
    from mergeops.apps.render import sandbox
    from mergeops.flows.services import Services
    from mergeops.jobs.heartbeat import Heartbeat
    from mergeops.jobs.queues import POLL_SECONDS, Queues
    from mergeops.jobs.retry import patiently
    from mergeops.jobs.timer import start_timers
    from mergeops.store.database import naming_outages
    from mergeops.store.leases import Workers

    sandbox.protect(settings.private_paths())
    results.keep_on_disk(settings.data_dir, settings.cache_megabytes)
    services = Services(settings)
    workers = Workers(services.database, settings.takeover_seconds)
    alone = FileLock(settings.data_dir / "worker.lock")
    if services.database.is_sqlite:
        # An SQLite file has one worker at a time, so all that came before this one are dead.
        alone.acquire()
        for earlier in workers.alive():
            workers.remove(earlier)
        services.inbox.offer_again()
    Heartbeat(workers, name, settings.takeover_seconds).start(settings.role)
    with naming_outages():
        queues = Queues(services, name)
    # Freeze import-time objects so that the garbage collector skips them, and collect new ones sooner.
    gc.collect()
    gc.freeze()
    gc.set_threshold(GC_WHILE_WORKING)
    working.set()
    start_timers(services, queues, workers, name)
    log.info("the worker is ready", worker=name, role=settings.role)

    def dispatch() -> None:
        if due := services.inbox.due():
            for each in due:
                queues.submit(each.event, each.due_at)
            services.inbox.mark_queued(due)

    while not finishing.wait(POLL_SECONDS):
        if settings.role != "applier":
            patiently(dispatch)
    log.info("finishing the running jobs")
    queues.finish(settings.shutdown_seconds)


if __name__ == "__main__":
    main()
