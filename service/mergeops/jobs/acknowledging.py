"""Shows people that their requests were seen while those still wait their turn. Any other job does so itself."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from mergeops.core.errors import TransientError
from mergeops.flows.services import Services
from mergeops.github.jobs import JOB
from mergeops.jobs import steps
from mergeops.store.inbox import StoredEvent

WAITED_SECONDS = 0.5
AT_ONCE = 4


class Acknowledgements:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._pool = ThreadPoolExecutor(AT_ONCE)

    def send(self) -> None:
        list(self._pool.map(self._send, self._services.inbox.unseen(before=time.time() - WAITED_SECONDS)))

    def _send(self, event: StoredEvent) -> None:
        job = JOB.validate_json(event.job)
        # If this fails, the job does it when its turn comes.
        with suppress(TransientError):
            if not self._services.rate_limits.obeying(job.repo, lambda: steps.see(self._services, event.key, job)):
                self._services.inbox.mark([event.key], "done")
