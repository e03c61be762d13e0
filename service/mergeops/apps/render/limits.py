"""Limits the time, the memory and the output of a program, and of all that it starts."""

import math
import os
import resource
import signal
import subprocess
import threading
from contextlib import suppress
from typing import Any, NamedTuple

from mergeops.core.programs import find_program


class Limits(NamedTuple):
    seconds: float
    memory_bytes: int
    file_bytes: int

    def by_prlimit(self) -> list[str]:
        """The start of a limited command. Unlike a shell, prlimit is of no use to a confined program."""
        wanted = {
            ("data", resource.RLIMIT_DATA): self.memory_bytes,
            ("fsize", resource.RLIMIT_FSIZE): self.file_bytes + 1,
            ("core", resource.RLIMIT_CORE): 0,
            # This ends a program that outlives mergeops.
            ("cpu", resource.RLIMIT_CPU): math.ceil(self.seconds) * (os.cpu_count() or 1) + 1,
        }
        # A lower limit may hold already, and cannot be raised.
        options = (f"--{name}={n}" for (name, kind), n in wanted.items() if not 0 <= resource.getrlimit(kind)[1] < n)
        return [find_program("prlimit"), *options, "--"]

    def by_shell(self) -> list[str]:
        """The start of a limited command on any system."""
        limits = f"ulimit -d {self.memory_bytes // 1024}; ulimit -f {self.file_bytes // 512 + 1}; ulimit -c 0"
        return ["/bin/sh", "-c", f'{limits}; exec "$@"', "sh"]

    def ends_in_time(self, leader: subprocess.Popen[Any]) -> bool:
        """Waits for the leader of a process group. Either way, the whole group has been ended afterwards."""
        # Popen's own timeout polls, and would notice the end up to 50 ms late.
        waiting = threading.Thread(target=leader.wait, daemon=True)
        waiting.start()
        try:
            waiting.join(self.seconds)
            return not waiting.is_alive()
        finally:
            # macOS refuses a signal to a group whose processes have all ended.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(leader.pid, signal.SIGKILL)
            leader.wait()
