"""Runs git, one process per call, so that threads share nothing."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from mergeops.core.errors import MergeopsError
from mergeops.core.programs import find_program

TIMEOUT_SECONDS = 60
ENVIRONMENT = {
    # Paths come from people and from the model: none may act as a pattern.
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_OPTIONAL_LOCKS": "0",
    # Some callers read git's messages.
    "LANGUAGE": "C",
    "LC_ALL": "C",
}


class GitError(MergeopsError):
    pass


def git(
    directory: Path,
    *arguments: str,
    env: Mapping[str, str] | None = None,
    stdin: bytes | None = None,
    timeout: float = TIMEOUT_SECONDS,
) -> str:
    """Its output, without the last line's end."""
    command = _command(directory, "-c", "color.ui=never", "-c", "log.showSignature=false", *arguments)
    environment = {**os.environ, **ENVIRONMENT, **(env or {})}
    try:
        done = subprocess.run(command, env=environment, input=stdin or b"", capture_output=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        raise GitError(f"git {arguments[0]} took more than {timeout:g} seconds.") from None
    if done.returncode:
        raise GitError(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout.decode(errors="replace").removesuffix("\n")


def read_blobs(directory: Path, blobs: Sequence[str]) -> Iterator[bytes]:
    """Streams the blobs in order, holding one at a time."""
    command, environment = _command(directory, "cat-file", "--batch", "--buffer"), os.environ | ENVIRONMENT
    with tempfile.TemporaryFile() as names:
        names.write("".join(f"{blob}\n" for blob in blobs).encode())
        names.seek(0)
        with subprocess.Popen(
            command, env=environment, stdin=names, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process:
            assert process.stdout
            for blob in blobs:
                header = process.stdout.readline().split()
                # A missing object's name is echoed, and may have spaces.
                if len(header) != 3 or not header[2].isdigit():
                    raise GitError(f"The repository lacks the object {blob}.")
                yield process.stdout.read(int(header[2]))
                process.stdout.read(1)


def _command(directory: Path, *arguments: str) -> list[str]:
    return [find_program("git"), "-C", str(directory), *arguments]
