"""Finds the real program behind a version manager's shim, or a snap.

A shim needs the user's home folder and its manager, and a snap needs snapd. A renderer gets none of those.
"""

import shutil
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

from mergeops.core.programs import MissingProgramError

TIMEOUT_SECONDS = 30
# Each answers `MANAGER which NAME`, and keeps its shims in MANAGER/shims or .MANAGER/shims.
MANAGERS = ("asdf", "mise", "pyenv")


@cache
def behind_shim(program: Path) -> Path:
    """The program itself, unless it is a shim."""
    target, home = program.resolve(), program.parent.parent
    if target.name == "snap" != program.name:
        return _in_snap(program)
    if target.name in ("mise", "aqua-proxy"):
        return _ask(target.name.removesuffix("-proxy"), program)
    if program.parent.name == "shims" and (manager := home.name.removeprefix(".")) in MANAGERS:
        return _ask(manager, program)
    return program


def _in_snap(link: Path) -> Path:
    """/snap/bin/helm stands for a file in /snap/helm/current."""
    snap = link.parent.parent / link.name / "current"
    if found := shutil.which(link.name, path=f"{snap}:{snap}/bin:{snap}/usr/bin"):
        return Path(found)
    raise _unresolved(link, f"a snap, and {snap} does not hold it")


def _ask(manager: str, shim: Path) -> Path:
    beside_shims = shutil.which(manager, path=shim.parent.with_name("bin"))
    command = [shutil.which(manager) or beside_shims or manager, "which", shim.name]
    with suppress(OSError, subprocess.TimeoutExpired):
        # Not in the current folder, where a pull request's .tool-versions could name a program of its own.
        answer = subprocess.run(
            command, cwd=Path.home(), stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
        )
        if not answer.returncode and (found := shutil.which(answer.stdout.strip())):
            return Path(found)
    raise _unresolved(shim, f"a shim, and `{manager} which {shim.name}` finds nothing in the home folder")


def _unresolved(shim: Path, problem: str) -> MissingProgramError:
    return MissingProgramError(f"{shim} is {problem}. Put the real program's folder ahead of it on the PATH.")
