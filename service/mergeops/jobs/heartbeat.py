"""Tells the other replicas that this worker lives, and ends it before they could think otherwise."""

import os
import threading
import time
from typing import NoReturn

import structlog

from mergeops.core.errors import TransientError
from mergeops.store.leases import Workers

BEATS_PER_LEASE = 10
# The rest of the lease is for requests that are still on their way.
TRUSTED_SHARE = 0.8

log = structlog.get_logger(__name__)


class Heartbeat:
    def __init__(self, workers: Workers, worker: str, lease_seconds: float) -> None:
        self._workers, self._worker, self._lease_seconds = workers, worker, lease_seconds
        self._renewed_at = time.monotonic()

    def start(self, role: str) -> None:
        self._workers.join(self._worker, role)
        # A call to a database that was cut off may never return, so another thread watches the time.
        for loop in (self._beat, self._watch):
            threading.Thread(target=loop, daemon=True).start()

    def _beat(self) -> None:
        while True:
            time.sleep(self._lease_seconds / BEATS_PER_LEASE)
            asked_at = time.monotonic()
            try:
                if not self._workers.renew(self._worker):
                    _give_up()
                self._renewed_at = asked_at
            except TransientError as error:
                log.warning("could not renew the worker's lease", problem=str(error))

    def _watch(self) -> None:
        while (left := self._renewed_at + TRUSTED_SHARE * self._lease_seconds - time.monotonic()) > 0:
            time.sleep(left)
        _give_up()


def _give_up() -> NoReturn:
    log.error("the worker's lease has run out, so it leaves its jobs to others")
    os._exit(1)
