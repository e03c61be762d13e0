"""Stores events in batches, so that a burst shares one wait for the disk."""

from dataclasses import dataclass, field

import anyio
import anyio.to_thread

from mergeops.core.errors import TransientError
from mergeops.github.jobs import Job
from mergeops.store.inbox import Inbox


@dataclass
class _Batch:
    jobs: list[tuple[str, str]] = field(default_factory=list)
    written: anyio.Event = field(default_factory=anyio.Event)
    error: Exception | None = None


class Intake:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._gathering: _Batch | None = None
        self._writing = anyio.Lock()

    async def store(self, job: Job) -> None:
        """Returns once the job is on disk. The first caller of a batch writes it for all who join."""
        is_first = self._gathering is None
        batch = self._gathering = self._gathering or _Batch()
        batch.jobs.append((job.key, job.model_dump_json()))
        if is_first:
            with anyio.CancelScope(shield=True):
                await self._write(batch)
        await batch.written.wait()
        if batch.error:
            raise batch.error

    async def _write(self, batch: _Batch) -> None:
        async with self._writing:
            self._gathering = None
            try:
                await anyio.to_thread.run_sync(self._add, batch.jobs)
            except Exception as error:
                batch.error = error
            batch.written.set()

    def _add(self, jobs: list[tuple[str, str]]) -> None:
        try:
            self._inbox.add(jobs)
        except TransientError:
            # After a restart of the database, the first use of an old connection fails, and renews them all.
            self._inbox.add(jobs)
