"""Keeps a worker process running beside the web server.

The worker searches and parses for whole seconds. In the web server's process, that would hold the interpreter
lock while GitHub waits for its acknowledgement.
"""

import secrets
import subprocess
import sys
from contextlib import suppress

import anyio
import structlog
from anyio import to_thread
from anyio.abc import Process

from mergeops.core.errors import TransientError
from mergeops.store.leases import Workers

RESTART_PAUSE_SECONDS = 2
SECONDS_TO_RESIGN = 3

log = structlog.get_logger(__name__)


class WorkerSupervisor:
    def __init__(self, workers: Workers | None = None, shutdown_seconds: float = 0) -> None:
        self.is_worker_running = False
        self._workers, self._shutdown_seconds = workers, shutdown_seconds

    async def run(self) -> None:
        """Runs until cancelled, which ends the worker once its running jobs have had their time."""
        while True:
            name = secrets.token_hex(8)
            command = [sys.executable, "-P", "-m", "mergeops.jobs.worker", name]
            worker = await anyio.open_process(command, stdin=subprocess.PIPE, stdout=None, stderr=None)
            self.is_worker_running = True
            try:
                status = await worker.wait()
            finally:
                self.is_worker_running = False
                with anyio.CancelScope(shield=True):
                    await self._end(worker, name)
            # Pause first: a signal that stops the server often ends the worker a moment sooner.
            await anyio.sleep(RESTART_PAUSE_SECONDS)
            log.error("the worker ended; restarting it", status=status)

    async def _end(self, worker: Process, name: str) -> None:
        assert worker.stdin
        # It may have ended by itself, at any moment.
        with suppress(OSError, anyio.BrokenResourceError, anyio.ClosedResourceError):
            with anyio.move_on_after(self._shutdown_seconds):
                await worker.stdin.send(b"finish\n")
                await worker.wait()
            worker.kill()
        await worker.aclose()
        # Now others need not wait for its lease to run out.
        if self._workers:
            with anyio.move_on_after(SECONDS_TO_RESIGN), suppress(TransientError):
                await to_thread.run_sync(self._workers.remove, name, abandon_on_cancel=True)
