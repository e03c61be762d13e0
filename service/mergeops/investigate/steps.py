"""Runs the reads of the graph. One that is absent, forbidden or slow is noted, and stops nothing."""

from collections.abc import Callable
from typing import TypeVar

import anyio
import anyio.to_thread

from mergeops.core.errors import MergeopsError
from mergeops.investigate.result import Degraded

STEP_SECONDS = 5
READS_AT_ONCE = 16

T = TypeVar("T")


class StepRunner:
    """Each worker has its own."""

    def __init__(self, at_once: int = READS_AT_ONCE) -> None:
        self.degraded: list[Degraded] = []
        self._turns = anyio.Semaphore(at_once)

    async def read(self, source: str, work: Callable[[], T], seconds: float = STEP_SECONDS) -> T | None:
        """None if it failed. The deadline runs from when the read starts."""
        async with self._turns:
            try:
                with anyio.fail_after(seconds):
                    return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)
            except TimeoutError:
                reason = f"It took longer than {seconds:g} s."
            except MergeopsError as error:
                reason = str(error)
        self.degraded.append(Degraded(source=source, reason=reason))
        return None
