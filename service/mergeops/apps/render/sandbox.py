"""Runs a renderer or a scanner on untrusted files: alone in a fresh folder, with no credentials, and limited.

Where the operating system can, it also confines the program to that folder, with no network.
"""

import hashlib
import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from mergeops.apps.render.confinement import launch
from mergeops.apps.render.confinement.installation import installation_of
from mergeops.apps.render.limits import Limits
from mergeops.core.errors import InputError
from mergeops.core.programs import MissingProgramError as MissingProgramError
from mergeops.core.programs import find_program
from mergeops.core.recent import Recent
from mergeops.core.shims import behind_shim
from mergeops.repo.snapshot import decode

TIMEOUT_SECONDS = 60
MAX_MEMORY_BYTES = 2 * 1024**3
MAX_OUTPUT_BYTES = 64 * 1024**2
MAX_MESSAGE_CHARS = 1500
# Addresses are removed from the input. One that is missed, where nothing confines the program, meets this proxy.
NO_PROXY_THERE = "http://127.0.0.1:0"

# In memory only, because output holds Secrets.
_outputs = Recent[str](max_entries=512, max_size=32_000_000)
# What a server keeps from the programs. On the command line, there is nothing.
_protected: list[Path] = []


class RenderError(InputError):
    """The program rejected its input, or met a limit."""


class NotConfinedError(MissingProgramError):
    """The program may only run confined, and this machine cannot confine it."""


def protect(paths: Iterable[Path]) -> None:
    """Marks this process as a server, whose programs must not be able to read these files and folders."""
    _protected[:] = (each.resolve() for each in paths)


def run(
    command: Sequence[str],
    files: Mapping[str, bytes],
    variant: int = 0,
    *,
    variables: Mapping[str, str] | None = None,
    seconds: float | None = None,
    may_run: Sequence[str] = (),
    needs_confinement: bool = False,
) -> str:
    """Gives the program's output, from the cache if the same input was seen. Another `variant` runs it anew.

    `may_run` names the only other programs that it finds on its PATH. With `needs_confinement`, a server that cannot
    confine it raises NotConfinedError.
    """
    programs = {Path(name).name: _locate(name) for name in (command[0], *may_run)}
    if needs_confinement and _protected:
        _require_confinement(programs)
    digests = sorted((path, hashlib.sha256(content).digest()) for path, content in files.items())
    key = hashlib.sha256(repr((programs, command, digests, variant, variables)).encode()).hexdigest()
    return _outputs.get(
        key, partial(_execute, command, programs, files, variables or {}, seconds or TIMEOUT_SECONDS), len
    )


def _locate(name: str) -> Path:
    return behind_shim(Path(find_program(name)).absolute())


def _require_confinement(programs: Mapping[str, Path]) -> None:
    refusal = "This server cannot confine the program, so it does not run it."
    if obstacle := launch.obstacle():
        raise NotConfinedError(f"{refusal} {obstacle}")
    for folder in sorted(launch.readable_by(programs.values())):
        if exposed := next((each for each in _protected if each.is_relative_to(folder.resolve())), None):
            raise NotConfinedError(f"{refusal} It needs to read {folder}, so move {exposed} out of that folder.")


def _execute(
    command: Sequence[str],
    programs: Mapping[str, Path],
    files: Mapping[str, bytes],
    variables: Mapping[str, str],
    seconds: float,
) -> str:
    name, limits = Path(command[0]).name, Limits(seconds, MAX_MEMORY_BYTES, MAX_OUTPUT_BYTES)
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
        if len(output) >= MAX_OUTPUT_BYTES:
            raise RenderError(f"{name} wrote more than {MAX_OUTPUT_BYTES // 1024**2} MB")
        if process.returncode:
            raise RenderError(_message(name, decode(errors).replace(f"{home}/work/", "")))
        return decode(output)


def _environment(home: Path, programs: Mapping[str, Path]) -> dict[str, str]:
    """Makes the folders that it names."""
    interpreters = {name: path for each in programs.values() for name, path in installation_of(each).on_path.items()}
    for folder in ("bin", "tmp"):
        (home / folder).mkdir()
    for name, program in {**interpreters, **programs}.items():
        (home / "bin" / name).symlink_to(program)
    folders = {"HOME": str(home), "PATH": str(home / "bin"), "TMPDIR": str(home / "tmp")}
    return {**folders, "HTTP_PROXY": NO_PROXY_THERE, "HTTPS_PROXY": NO_PROXY_THERE}


def _write(root: Path, files: Mapping[str, bytes]) -> None:
    root.mkdir()
    for path, content in files.items():
        if path.startswith("/") or ".." in path.split("/"):
            raise RenderError(f"{path} is outside the repository")
        try:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content)
        except (OSError, ValueError) as error:
            raise RenderError(f"{path} is not a usable path") from error


def _message(name: str, errors: str) -> str:
    if "out of memory" in errors or "cannot allocate memory" in errors:
        return f"{name} needed more than {MAX_MEMORY_BYTES // 1024**2} MB of memory"
    message = errors[max(0, errors.find("Error: ")) :].removeprefix("Error: ").partition("Use --debug flag")[0]
    # These programs put the cause last.
    return f"{name}: {' '.join(message.split())[-MAX_MESSAGE_CHARS:] or 'failed'}"
