"""One commit of a repository, read from git's objects. The work tree is never touched."""

import posixpath
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from pathlib import Path

from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.recent import Recent
from mergeops.repo.commands import GitError, git
from mergeops.repo.objects import File as File
from mergeops.repo.objects import TreeListing, contents_of, listing_of
from mergeops.secrets.flows import Flows
from mergeops.secrets.redactor import Redactor

MAX_SCANNED_BYTES = 4_000_000
MAX_SYMLINK_HOPS = 40

_redacted = Recent[list[str]](max_entries=1000, max_size=2_000_000)


def decode(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")


def split_lines(text: str) -> list[str]:
    """Splits where git and GitHub do; `splitlines` also splits at form feeds and the like."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def is_binary(content: bytes) -> bool:
    return b"\0" in content[:8000]


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def follow_symlinks(
    path: str, files: Mapping[str, File], read: Callable[[File], bytes], roots: Container[str] = ()
) -> str:
    """`roots` are folders that hold another repository. A path that has entered one cannot leave it."""
    resolved, remaining, hops = "", path.split("/"), 0
    while remaining:
        name = remaining.pop(0)
        step = posixpath.normpath(posixpath.join(resolved, name))
        if is_within(step, "..") or (name == ".." and resolved in roots):
            raise InputError(f"{path} leads outside the repository.")
        link = files.get(step)
        if not link or not link.is_symlink:
            resolved = "" if step == "." else step
            continue
        target, hops = decode(read(link)), hops + 1
        if target.startswith("/"):
            raise InputError(f"{path} leads outside the repository.")
        if hops > MAX_SYMLINK_HOPS:
            raise InputError(f"{path} is a loop of symlinks.")
        remaining[:0] = target.split("/")
    return resolved


class Snapshot:
    """Paths are relative to `directory`, which may be a folder inside the repository."""

    def __init__(self, directory: Path, commit: str, redactor: Redactor, source: str = "") -> None:
        self.directory = directory
        self.commit = commit
        self.redactor = redactor
        self.source = source
        self._lines: dict[str, list[str]] = {}
        self._find_flows: Callable[[Snapshot], Flows] | None = None

    @classmethod
    def local(cls, directory: Path | None, redactor: Redactor, revision: str = "HEAD") -> "Snapshot":
        """Opens a folder of a checkout, or by default the whole checkout around the current directory."""
        start = directory or Path.cwd()
        if not start.is_dir():
            raise InputError(f"{start} is not a directory.")
        try:
            up = git(start, "rev-parse", "--show-cdup")
        except GitError as error:
            raise InputError(f"Cannot open {start} as a git repository: {error}") from error
        return cls((directory or start / up).resolve(), "", redactor).at(revision)

    @classmethod
    def local_if_any(cls, directory: Path | None, redactor: Redactor, *, is_needed: bool = False) -> "Snapshot | None":
        """None outside a checkout, unless a directory was named."""
        try:
            return cls.local(directory, redactor)
        except InputError:
            if directory or is_needed:
                raise
            return None

    def at(self, revision: str) -> "Snapshot":
        try:
            commit = git(self.directory, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except GitError as error:
            raise InputError(f"{revision} is not a commit of this repository.") from error
        other = Snapshot(self.directory, commit, self.redactor, self.source)
        other._find_flows = self._find_flows
        return other

    def follow_secrets(self, find_flows: Callable[["Snapshot"], Flows]) -> None:
        """From now on, a file is also shown without what other files make secret. So it is at other commits."""
        if not self._find_flows:
            self._find_flows, self._lines = find_flows, {}

    @property
    def flows(self) -> Flows | None:
        return self._found_flows if self._find_flows else None

    @cached_property
    def _found_flows(self) -> Flows:
        assert self._find_flows
        return self._find_flows(self)

    @cached_property
    def files(self) -> dict[str, File]:
        return self._listing.files

    @cached_property
    def origin_url(self) -> str:
        """Empty if the clone has no such remote."""
        try:
            return git(self.directory, "config", "--get", "remote.origin.url")
        except GitError:
            return ""

    @cached_property
    def submodules(self) -> dict[str, str]:
        """The commit of each, by its path."""
        return self._listing.submodules

    @cached_property
    def _listing(self) -> TreeListing:
        return listing_of(self.directory, self.commit)

    def under(self, folder: str) -> list[File]:
        return [file for file in self.files.values() if is_within(file.path, folder)]

    def resolve(self, path: str) -> str:
        """Normalises a path and follows its symlinks. The root is the empty string."""
        return follow_symlinks(path, self.files, self._blob)

    def file(self, path: str) -> File:
        if file := self.files.get(self.resolve(path)):
            return file
        raise InputError(f"There is no file {path} at commit {self.commit[:7]}.")

    def content(self, path: str) -> bytes:
        """The file's bytes, secrets included: for parsing, never for showing."""
        return self._blob(self.file(path))

    def stored(self, path: str) -> bytes:
        """Like `content`, but of a symlink it gives the link itself."""
        return self._blob(self.files[path])

    def lines(self, path: str) -> list[str]:
        """The file as it may be shown."""
        file = self.file(path)
        if file.path not in self._lines:
            content = self._blob(file)
            if is_binary(content):
                raise InputError(f"{path} is not a text file.")
            key = self.redactor, file, self._find_flows and self.commit
            self._lines[file.path] = _redacted.get(
                key, lambda: self.redacted_lines(file.path, content), lambda _: file.size
            )
        return self._lines[file.path]

    def redacted_lines(self, path: str, content: bytes) -> list[str]:
        return split_lines(self.redactor.file(path, decode(content).replace("\r\n", "\n"), self.flows))

    def scan(self, files: Sequence[File]) -> Iterator[tuple[File, bytes]]:
        """Streams those of the files that are text, and no larger than MAX_SCANNED_BYTES."""
        wanted = [file for file in files if not file.is_symlink and file.size <= MAX_SCANNED_BYTES]
        for file, content in zip(wanted, contents_of(self.directory, wanted), strict=True):
            if not is_binary(content):
                yield file, content

    def _blob(self, file: File) -> bytes:
        file.require_readable()
        (content,) = contents_of(self.directory, [file])
        return content
