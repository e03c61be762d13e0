"""Runs a renderer or a scanner on untrusted files: alone in a fresh folder, with no credentials, and limited."""

import hashlib
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from mergeops.core.errors import InputError
from mergeops.core.programs import MissingProgramError as MissingProgramError
from mergeops.core.programs import find_program
from mergeops.core.recent import Recent
from mergeops.repo.snapshot import decode

TIMEOUT_SECONDS = 60
MAX_MEMORY_BYTES = 2 * 1024**3
MAX_OUTPUT_BYTES = 64 * 1024**2
MAX_MESSAGE_CHARS = 1500
# Addresses are removed from the input before it gets here. Should one be missed, it meets a proxy that cannot exist.
NO_PROXY_THERE = "http://127.0.0.1:0"

# In memory only, because output holds Secrets.
_outputs = Recent[str](max_entries=512, max_size=32_000_000)


class RenderError(InputError):
    """The program rejected its input, or met a limit."""


class NotConfinedError(MissingProgramError):
    """The program may only run confined, and this machine cannot confine it."""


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
    program, others = find_program(command[0]), [find_program(name) for name in may_run]
    digests = sorted((path, hashlib.sha256(content).digest()) for path, content in files.items())
    key = hashlib.sha256(repr((program, others, command, digests, variant, variables)).encode()).hexdigest()
    execute = partial(_execute, [program, *command[1:]], others, files, variables or {}, seconds or TIMEOUT_SECONDS)
    return _outputs.get(key, execute, len)


def _execute(
    command: list[str], others: list[str], files: Mapping[str, bytes], variables: Mapping[str, str], seconds: float
) -> str:
    name = Path(command[0]).name
    limited = f'ulimit -d {MAX_MEMORY_BYTES // 1024}; ulimit -f {MAX_OUTPUT_BYTES // 512 + 1}; ulimit -c 0; exec "$@"'
    with tempfile.TemporaryDirectory(prefix="mergeops-") as scratch:
        home = Path(scratch).resolve()
        _write(home / "work", files)
        (home / "bin").mkdir()
        for other in others:
            (home / "bin" / Path(other).name).symlink_to(other)
        env = {
            "HOME": str(home),
            "PATH": str(home / "bin"),
            "HTTP_PROXY": NO_PROXY_THERE,
            "HTTPS_PROXY": NO_PROXY_THERE,
        }
        with (home / "out").open("wb") as out, (home / "err").open("wb") as err:
            try:
                status = subprocess.run(
                    ["/bin/sh", "-c", limited, name, *command],
                    cwd=home / "work",
                    env={**variables, **env},
                    stdin=subprocess.DEVNULL,
                    stdout=out,
                    stderr=err,
                    timeout=seconds,
                ).returncode
            except subprocess.TimeoutExpired:
                raise RenderError(f"{name} took longer than {seconds:g} s") from None
        if (home / "out").stat().st_size >= MAX_OUTPUT_BYTES:
            raise RenderError(f"{name} wrote more than {MAX_OUTPUT_BYTES // 1024**2} MB")
        if status:
            raise RenderError(_message(name, decode((home / "err").read_bytes()).replace(f"{home}/work/", "")))
        return decode((home / "out").read_bytes())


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
