"""The self-pin: a wheel lists the digest of each of its files, and the server runs only what is listed.

The list is in the format of `sha256sum`, so that it can be checked without trusting this code. The build hook imports
this module, which must therefore need nothing outside the standard library.
"""

import hashlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from mergeops.core import shipped
from mergeops.core.errors import InputError

PIN_FILE = "SHA256SUMS"
MAX_NAMED_FILES = 20
REINSTALL = "Install it again."
DEVELOPMENT = "development"
UNPINNED = "This is a development checkout, so nothing pins its code."
USE_A_RELEASE = "For production, install a release: `pip install .`, without `-e`."


def pin_of(files: Mapping[str, Path]) -> bytes:
    """The keys are paths inside the package."""
    return "".join(f"{_file_digest(files[name])}  {name}\n" for name in sorted(files)).encode()


def release_digest(pin: bytes) -> str:
    return f"sha256:{hashlib.sha256(pin).hexdigest()}"


def check_pin() -> str:
    """What is running, for the log. Raises InputError if it is not what was released."""
    if shipped.is_checkout():
        return DEVELOPMENT
    try:
        pin = (shipped.PACKAGE / PIN_FILE).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read this release's pin, {error.filename}: {error.strerror}. {REINSTALL}") from error
    if differences := list(_differences(pin, shipped.PACKAGE)):
        if (unnamed := len(differences) - MAX_NAMED_FILES) > 0:
            differences[MAX_NAMED_FILES:] = [f"and {unnamed} more"]
        heading = f"The files in {shipped.PACKAGE} are not those that were released:"
        raise InputError("\n  ".join([heading, *differences]) + f"\n{REINSTALL}")
    return release_digest(pin)


def _differences(pin: bytes, package: Path) -> Iterator[str]:
    lines = (line.partition("  ") for line in pin.decode(errors="replace").splitlines())
    pinned = {name: digest for digest, _, name in lines}
    present = {path.relative_to(package).as_posix() for path in _files_in(package)} - {PIN_FILE}
    for name in sorted({*pinned, *present}):
        if name not in present:
            yield f"removed: {name}"
        elif name not in pinned:
            yield f"added: {name}"
        elif not (package / name).is_file() or _file_digest(package / name) != pinned[name]:
            yield f"changed: {name}"


def _files_in(folder: Path) -> Iterator[Path]:
    """A link to a folder counts as a file. Byte code counts too, except in the caches that Python itself writes."""
    for entry in os.scandir(folder):
        if entry.is_dir(follow_symlinks=False):
            yield from _files_in(Path(entry))
        elif not (folder.name == "__pycache__" and ".pyc" in Path(entry).suffixes):
            yield Path(entry)


def _file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
