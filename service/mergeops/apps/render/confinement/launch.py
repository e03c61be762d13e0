"""Starts a confined program.

Landlock and seccomp bind the thread that asks for them, and all that it starts. So a new thread confines itself,
starts the program and ends. The rest of mergeops is not affected, and nothing runs between fork and exec.
"""

import shutil
import sys
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TypeVar

from mergeops.apps.render.confinement import landlock, seccomp
from mergeops.apps.render.confinement.installation import installation_of

ALWAYS_READABLE = ("/dev/urandom", "/etc/localtime", "/usr/share/zoneinfo")

T = TypeVar("T")


@cache
def obstacle() -> str | None:
    """Why this machine cannot confine a program, if it cannot."""
    if sys.platform != "linux" or sys.maxsize < 2**32 or sys.byteorder != "little":
        return "Confinement needs Linux on a 64-bit processor, such as amd64 or arm64."
    try:
        landlock.version()
    except OSError as error:
        return (
            f"Landlock is not available ({error.strerror}). It needs Linux 5.13 or later with `landlock` among its "
            "security modules, and a container runtime that allows its system calls."
        )
    try:
        seccomp.compiled_filter()
    except OSError:
        return "libseccomp is not installed. Get it with `apt install libseccomp2`."
    if not shutil.which("prlimit"):
        return "prlimit is not installed, or not on the PATH. Get it with `apt install util-linux`."
    try:
        confined(lambda: None, [], None)
    except OSError as error:
        return f"The kernel refuses to confine a thread ({error.strerror})."
    return None


def confined(start: Callable[[], T], programs: Collection[Path], folder: Path | None) -> T:
    """Calls `start` where only these programs can run, and only this folder can be written."""
    grants = [*_grants(programs), *([(folder, landlock.WRITE)] if folder else [])]

    def restrict_and_start() -> T:
        landlock.restrict_thread(grants)
        seccomp.restrict_thread()
        return start()

    with ThreadPoolExecutor(1, "confined") as thread:
        return thread.submit(restrict_and_start).result()


def readable_by(programs: Collection[Path]) -> set[Path]:
    return {*map(Path, ALWAYS_READABLE), *(path for each in programs for path in installation_of(each).readable)}


def _grants(programs: Collection[Path]) -> Iterator[tuple[Path, int]]:
    yield Path("/dev/null"), landlock.WRITE
    yield from ((path, landlock.READ) for path in readable_by(programs))
    yield from ((path, landlock.EXECUTE) for each in programs for path in installation_of(each).executable)
