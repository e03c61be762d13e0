"""Runs one program with no shell, within limits, and leaves none of its processes behind."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from anyio import from_thread

from mergeops.core.errors import InputError, UnreachableError
from mergeops.core.programs import find_program
from mergeops.repo.snapshot import decode

# Below the toolbox's limit, so that the model is told which program was slow.
TIMEOUT_SECONDS = 45
MAX_OUTPUT_BYTES = 8 * 1024**2
MAX_MEMORY_BYTES = 2 * 1024**3
MAX_CPU_SECONDS = 90
POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Finished:
    status: int
    out: str
    err: str


class Runner:
    """For one command line, whose programs share its time. It must be used in one of anyio's worker threads."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._deadline = scratch, time.monotonic() + TIMEOUT_SECONDS

    def run(self, argv: Sequence[str], env: Mapping[str, str], stdin: str = "") -> Finished:
        folder, home = (tempfile.mkdtemp(dir=self._scratch) for _ in range(2))
        env = {"PATH": os.environ.get("PATH", os.defpath), "HOME": home, "TMPDIR": home, "LANG": "C.UTF-8", **env}
        program = find_program(argv[0], env["PATH"])
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            given.write(stdin.encode(errors="replace"))
            given.seek(0)
            command = [str(Path(program).absolute()), *argv[1:]]
            with subprocess.Popen(
                command, cwd=folder, env=env, stdin=given, stdout=out, stderr=err, start_new_session=True
            ) as process:
                try:
                    _limit(process.pid)
                    status = self._wait(argv[0], process, out, err)
                finally:
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(process.pid, signal.SIGKILL)
            return Finished(status, _written(out), _written(err))

    def _wait(self, name: str, process: subprocess.Popen[bytes], *outputs: IO[bytes]) -> int:
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(POLL_SECONDS)
            if sum(os.fstat(each.fileno()).st_size for each in outputs) > MAX_OUTPUT_BYTES:
                raise InputError(
                    f"{name} wrote more than {MAX_OUTPUT_BYTES // 1024**2} MB. Narrow it with its own flags."
                )
            if process.returncode is not None:
                return process.returncode
            if time.monotonic() > self._deadline:
                raise UnreachableError(f"{name} was stopped at the limit of {TIMEOUT_SECONDS} s.")
            from_thread.check_cancelled()


def _limit(pid: int) -> None:
    """The kernel holds to these even if mergeops is killed."""
    if sys.platform == "linux":
        with suppress(ProcessLookupError):
            resource.prlimit(pid, resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
            resource.prlimit(pid, resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))


def _written(file: IO[bytes]) -> str:
    file.seek(0)
    return decode(file.read(MAX_OUTPUT_BYTES))
