"""Runs a renderer or a scanner on untrusted files: alone in a fresh folder, with no credentials, and limited.

Where the operating system can, it also confines the program to that folder, with no network.
"""

import hashlib
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from mergeops.apps.render import unstable
from mergeops.apps.render.confinement import launch
from mergeops.apps.render.confinement.installation import installation_of, version_stamp
from mergeops.apps.render.limits import Limits
from mergeops.core import results
from mergeops.core.cache_folder import BLOCK_BYTES
from mergeops.core.errors import InputError
from mergeops.core.programs import MissingProgramError as MissingProgramError
from mergeops.core.programs import find_program
from mergeops.core.shims import behind_shim
from mergeops.repo.snapshot import decode

TIMEOUT_SECONDS = 60
MAX_MEMORY_BYTES = 2 * 1024**3
MAX_OUTPUT_BYTES = 64 * 1024**2
MAX_MESSAGE_CHARS = 1500
# Addresses are removed from the input. One that is missed, where nothing confines the program, meets this proxy.
NO_PROXY_THERE = "http://127.0.0.1:0"
# How a remembered outcome starts.
PRINTED, REJECTED = "printed:", "rejected:"
# A failure with one of these may be the machine's and not the input's.
MACHINE_TROUBLE = re.compile(
    r"out of memory|cannot allocate|MemoryError|no space left|quota exceeded|too many open files|input/output error"
    r"|temporarily unavailable|permission denied|not permitted|not implemented|read-only file system|signal: "
    r"|deadline exceeded|Errno",
    re.IGNORECASE,
)

# What a server keeps from the programs. On the command line, there is nothing.
_protected: list[Path] = []
# How often this process has started each program.
runs_by_program = defaultdict[str, int](int)
# Those that it has needed, even if it had their output already or could not find them.
programs_asked_for: set[str] = set()


class RenderError(InputError):
    """The program rejected its input, or met a limit."""


class NotConfinedError(MissingProgramError):
    """The program may only run confined, and this machine cannot confine it."""


def protect(paths: Iterable[Path]) -> None:
    """Marks this process as a server, whose programs must not be able to read these files and folders."""
    _protected[:] = (each.resolve() for each in paths)


def is_on_a_server() -> bool:
    return bool(_protected)


def run(
    command: Sequence[str],
    files: Mapping[str, bytes],
    variant: int = 0,
    *,
    variables: Mapping[str, str] | None = None,
    seconds: float | None = None,
    may_run: Sequence[str] = (),
    needs_confinement: bool = False,
    is_lasting: bool = True,
) -> str:
    """Gives the program's output or rejection, from the cache if it has seen the input. Each `variant` is a new run.

    `may_run` names the only other programs that it finds on its PATH. With `needs_confinement`, a server that cannot
    confine it raises NotConfinedError. Output that is not `is_lasting`, or may tell the time, never goes to disk.
    """
    programs_asked_for.update((command[0], *may_run))
    programs = {Path(name).name: _locate(name) for name in (command[0], *may_run)}
    if needs_confinement and _protected and (refusal := _why_unconfined(programs)):
        results.note_transient()
        raise NotConfinedError(f"This server cannot confine the program, so it does not run it. {refusal}")
    digests = sorted((path, hashlib.sha256(content).digest()) for path, content in files.items())
    # This file decides what else the program is given, and how its errors read.
    versions = [version_stamp(each) for each in (*programs.values(), Path(__file__))]
    outcome = results.remembered(
        (programs, versions, command, digests, variant, variables),
        partial(_execute, command, programs, files, variables or {}, seconds or TIMEOUT_SECONDS),
        lambda: is_lasting and not any(map(unstable.reads_clock, files.values())),
    )
    if outcome.startswith(REJECTED):
        raise RenderError(outcome.removeprefix(REJECTED))
    return outcome.removeprefix(PRINTED)


def versions_of(names: Iterable[str]) -> dict[str, object]:
    """Changes if one of some programs is installed, replaced or removed."""
    versions: dict[str, object] = dict.fromkeys(list(names))
    for name in versions:
        with suppress(MissingProgramError):
            versions[name] = version_stamp(_locate(name))
    return versions


def _locate(name: str) -> Path:
    return behind_shim(Path(find_program(name)).absolute())


def _why_unconfined(programs: Mapping[str, Path]) -> str | None:
    if obstacle := launch.obstacle():
        return obstacle
    for folder in sorted(launch.readable_by(programs.values())):
        if exposed := next((each for each in _protected if each.is_relative_to(folder.resolve())), None):
            return f"It needs to read {folder}, so move {exposed} out of that folder."
    return None


def _execute(
    command: Sequence[str],
    programs: Mapping[str, Path],
    files: Mapping[str, bytes],
    variables: Mapping[str, str],
    seconds: float,
) -> str:
    """What the program printed, or why it rejected the input. A failure that need not recur is raised instead."""
    name, limits = Path(command[0]).name, Limits(seconds, MAX_MEMORY_BYTES, MAX_OUTPUT_BYTES)
    runs_by_program[name] += 1
    with tempfile.TemporaryDirectory(prefix="mergeops-") as scratch:
        home = Path(scratch).resolve()
        _write(home / "work", files)
        with (home / "out").open("w+b") as out, (home / "err").open("w+b") as err:
            start = partial(
                subprocess.Popen,
                cwd=home / "work",
                env={**variables, **_environment(home, programs)},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
            arguments = [str(programs[name]), *command[1:]]
            if launch.obstacle():
                process = start([*limits.by_shell(), *arguments])
            else:
                limited = [*limits.by_prlimit(), *arguments]
                process = launch.confined(partial(start, limited), [Path(limited[0]), *programs.values()], home)
            if not limits.ends_in_time(process):
                raise RenderError(f"{name} took longer than {seconds:g} s")
            # Not by their names, which the program could have turned into links.
            output, errors = (os.pread(each.fileno(), os.fstat(each.fileno()).st_size, 0) for each in (out, err))
            _require_room(name, out.fileno())
        if len(output) >= MAX_OUTPUT_BYTES:
            raise RenderError(f"{name} wrote more than {MAX_OUTPUT_BYTES // 1024**2} MB")
        if not process.returncode:
            return PRINTED + decode(output)
        complaint = decode(errors).replace(f"{home}/work/", "")
        # A crash, a kill and a program that could not be started all end with other codes.
        if process.returncode == 1 and complaint and not MACHINE_TROUBLE.search(complaint):
            return REJECTED + _message(name, complaint)
        raise RenderError(_message(name, complaint))


def _require_room(name: str, output: int) -> None:
    """On a full disk, a program may print only part of its output and still succeed."""
    try:
        os.pwrite(output, b"\0", os.fstat(output).st_size + BLOCK_BYTES)
    except OSError as error:
        raise RenderError(f"{name} had no room for its output ({error.strerror})") from error


def _environment(home: Path, programs: Mapping[str, Path]) -> dict[str, str]:
    """Makes the folders that it names."""
    interpreters = {name: path for each in programs.values() for name, path in installation_of(each).on_path.items()}
    for folder in ("bin", "tmp"):
        (home / folder).mkdir()
    for name, program in {**interpreters, **programs}.items():
        (home / "bin" / name).symlink_to(program)
    folders = {"HOME": str(home), "PATH": str(home / "bin"), "TMPDIR": str(home / "tmp")}
    # By default, Helm and Kustomize spend up to a third of their time on collecting garbage from a small heap.
    collector = {"GOGC": "400", "GOMEMLIMIT": str(MAX_MEMORY_BYTES // 2)}
    # Some builds of Python, which runs Jsonnet, need this to start.
    libraries = {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"}
    return {**folders, **collector, **libraries, "HTTP_PROXY": NO_PROXY_THERE, "HTTPS_PROXY": NO_PROXY_THERE}


def _write(root: Path, files: Mapping[str, bytes]) -> None:
    root.mkdir()
    folders = {root}
    for path, content in files.items():
        if path.startswith("/") or ".." in path.split("/"):
            raise RenderError(f"{path} is outside the repository")
        try:
            if (file := root / path).parent not in folders:
                file.parent.mkdir(parents=True, exist_ok=True)
                folders.add(file.parent)
            file.write_bytes(content)
        except (OSError, ValueError) as error:
            raise RenderError(f"{path} is not a usable path") from error


def _message(name: str, errors: str) -> str:
    if "out of memory" in errors or "cannot allocate memory" in errors:
        return f"{name} needed more than {MAX_MEMORY_BYTES // 1024**2} MB of memory"
    # Go's collector crashes like this where it gets no memory for itself.
    if errors.startswith("SIGSEGV"):
        return f"{name} crashed, most likely because it needed more than {MAX_MEMORY_BYTES // 1024**2} MB of memory"
    message = errors[max(0, errors.find("Error: ")) :].removeprefix("Error: ").partition("Use --debug flag")[0]
    # These programs put the cause last.
    return f"{name}: {' '.join(message.split())[-MAX_MESSAGE_CHARS:] or 'failed'}"
