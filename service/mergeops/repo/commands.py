"""Runs git, one process per call, so that threads share nothing."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from mergeops.core.errors import MergeopsError
from mergeops.core.programs import find_program

if TYPE_CHECKING:
    from git import Git

TIMEOUT_SECONDS = 60
# Paths come from people and from the model: none may act as a pattern.
ENVIRONMENT = {"GIT_LITERAL_PATHSPECS": "1", "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}


class GitError(MergeopsError):
    pass


def git(
    directory: Path,
    *arguments: str,
    env: Mapping[str, str] | None = None,
    stdin: bytes | None = None,
    timeout: float = TIMEOUT_SECONDS,
) -> str:
    with nullcontext() if stdin is None else _as_file(stdin) as istream:
        status, output, errors = _git_in(directory).execute(
            ["git", "-c", "color.ui=never", "-c", "log.showSignature=false", *arguments],
            env={**ENVIRONMENT, **(env or {})},
            istream=istream,
            kill_after_timeout=timeout,
            with_extended_output=True,
            with_exceptions=False,
            stdout_as_string=False,
        )
    if status:
        raise GitError(f"git {arguments[0]} failed: {errors.strip()}")
    return str(output.decode(errors="replace"))


def read_blobs(directory: Path, blobs: Sequence[str]) -> Iterator[bytes]:
    """Streams the blobs in order, holding one at a time."""
    with _as_file("".join(f"{blob}\n" for blob in blobs).encode()) as names:
        process = _git_in(directory).execute(
            ["git", "cat-file", "--batch", "--buffer"], istream=names, as_process=True, env=ENVIRONMENT
        )
        for blob in blobs:
            header = process.stdout.readline().split()
            if len(header) != 3:
                raise GitError(f"The repository lacks the object {blob}.")
            yield process.stdout.read(int(header[2]))
            process.stdout.read(1)
        process.wait()


def _git_in(directory: Path) -> "Git":
    # With no git, importing GitPython fails, in words that are meant for programmers.
    find_program("git")
    from git import Git

    return Git(directory)


@contextmanager
def _as_file(content: bytes) -> Iterator[BinaryIO]:
    with tempfile.TemporaryFile() as file:
        file.write(content)
        file.seek(0)
        yield file
