"""Runs helm, version 3.13 or later, as the applier."""

import fcntl
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.programs import find_program
from mergeops.integrations.helm.client import COMMIT_LABEL, MARKER_LABEL
from mergeops.kube.writer import Writer

HOOK_SECONDS = 300
TIMEOUT_SECONDS = 2 * HOOK_SECONDS + 60
MAX_MESSAGE_CHARS = 20_000
# Login plugins need the rest of the environment. These could point helm elsewhere, or are none of its business.
WITHHELD_VARIABLES = ("HELM_", "KUBECONFIG", "MERGEOPS_", "ANTHROPIC_")


class HelmError(MergeopsError):
    """Its message may quote the release's objects."""


@dataclass(frozen=True)
class Package:
    """All that helm reads. It gets no address, so it downloads nothing."""

    chart: Mapping[str, bytes] = field(repr=False)
    values: Sequence[bytes] = field(repr=False)
    """Later ones win."""


@dataclass(frozen=True)
class Helm:
    writer: Writer
    release: str
    namespace: str
    marker: str

    def preview(self, package: Package) -> list[str]:
        """What the chart renders to in this cluster: the manifest, then each hook. Helm validates none of it."""
        release = json.loads(self._upgrade(package, "--dry-run=server", "--output=json"))
        hooks = [each["manifest"] for each in release.get("hooks") or () if each.get("events") != ["test"]]
        return [release.get("manifest", ""), *hooks]

    def upgrade(self, package: Package, commit: str, *, create_namespace: bool, is_server_side: bool) -> None:
        """Installs the release if there is none."""
        flags = [f"--labels={MARKER_LABEL}={self.marker},{COMMIT_LABEL}={commit}", *_taking_over(is_server_side)]
        self._upgrade(package, *flags, *(["--create-namespace"] if create_namespace else []))

    def rollback(self, revision: int, *, is_server_side: bool) -> None:
        self._run(["rollback", *_taking_over(is_server_side)], [str(revision)])

    def uninstall(self) -> None:
        self._run(["uninstall"])

    def _upgrade(self, package: Package, *flags: str) -> str:
        values = {f"values-{index}.yaml": content for index, content in enumerate(package.values)}
        files = {f"chart/{path}": content for path, content in package.chart.items()} | values
        command = ["upgrade", "--install", "--reset-values", *(f"--values={path}" for path in values), *flags]
        return self._run(command, ["./chart"], files)

    def _run(self, command: list[str], operands: Sequence[str] = (), files: Mapping[str, bytes] = {}) -> str:
        credentials = self.writer.credentials
        env = {name: value for name, value in os.environ.items() if not name.startswith(WITHHELD_VARIABLES)}
        if credentials.kubeconfig:
            env |= {"KUBECONFIG": credentials.absolute_kubeconfig(), "HELM_KUBECONTEXT": str(credentials.context)}
        flags = [f"--namespace={self.namespace}", f"--timeout={HOOK_SECONDS}s"]
        with (
            turn(self.marker) as lock,
            tempfile.TemporaryDirectory(prefix="mergeops-") as folder,
            # Files, not pipes: should mergeops be killed, helm can still finish, and leave no release pending.
            tempfile.TemporaryFile() as out,
            tempfile.TemporaryFile() as err,
        ):
            _write(Path(folder), files)
            try:
                status = subprocess.run(
                    [find_program("helm"), *command, *flags, "--", self.release, *operands],
                    cwd=folder,
                    env=env | {"HELM_PLUGINS": f"{folder}/no-plugins"},
                    stdin=subprocess.DEVNULL,
                    stdout=out,
                    stderr=err,
                    pass_fds=[lock],
                    timeout=TIMEOUT_SECONDS,
                ).returncode
            except subprocess.TimeoutExpired:
                raise HelmError(f"helm {command[0]} took longer than {TIMEOUT_SECONDS} s.") from None
            (stream := err if status else out).seek(0)
            text = stream.read().decode(errors="replace")
        if status:
            cause = text[max(0, text.find("Error: ")) :].removeprefix("Error: ").strip()
            raise HelmError(f"helm {command[0]}: {cause[:MAX_MESSAGE_CHARS] or 'it was killed'}")
        return text


@contextmanager
def turn(marker: str) -> Iterator[int]:
    """A lock that helm inherits, so that a retry waits for a helm that outlived the attempt which started it."""
    path = _lock_file(marker)
    deadline = time.monotonic() + TIMEOUT_SECONDS
    with path.open("a") as lock:
        while not _try_lock(lock.fileno()):
            if time.monotonic() > deadline:
                raise HelmError("The helm of an earlier attempt is still running.")
            time.sleep(0.1)
        try:
            yield lock.fileno()
        finally:
            path.unlink(missing_ok=True)


def was_started_here(marker: str) -> bool:
    """Whether an attempt that was killed ran on this machine, where `turn` can tell when its helm has ended."""
    return _lock_file(marker).exists()


def _lock_file(marker: str) -> Path:
    return Path(tempfile.gettempdir(), f"mergeops-helm-{marker}.lock")


def _try_lock(descriptor: int) -> bool:
    with suppress(BlockingIOError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def _taking_over(is_server_side: bool) -> list[str]:
    """Helm 3 overwrites a field that someone edited by hand; Helm 4's server-side apply must be told to."""
    return ["--force-conflicts"] if is_server_side and not _version(find_program("helm")).startswith("v3") else []


@cache
def _version(program: str) -> str:
    return subprocess.run([program, "version", "--short"], capture_output=True, text=True, timeout=30).stdout


def _write(root: Path, files: Mapping[str, bytes]) -> None:
    for path, content in files.items():
        if ".." in path.split("/"):
            raise InputError(f"{path} is outside the chart.")
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
