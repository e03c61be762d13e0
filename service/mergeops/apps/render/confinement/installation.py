"""Works out which files make up an installed program: its interpreter, its libraries, and what a wrapper starts."""

import hashlib
import json
import os
import re
import shutil
import struct
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from mergeops.core import results
from mergeops.core.shims import behind_shim

HEAD_BYTES = 16_384
ELF_64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
PT_INTERP = 3
SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache")
# Here, a program's libraries are in other packages' folders.
PACKAGE_STORE = re.compile(r"/(nix|gnu)/store(?=/)|.*/Cellar(?=/)")
ABSOLUTE_PATH = re.compile(r"""(?<=")/[^"\n$]+(?=")|(?<=')/[^'\n]+(?=')|(?<![\w./})])/[\w./+@-]+""")
THROUGH_ENV = re.compile(r"#!\s*\S*/env\s+(?:-S\s+)?([\w.-]+)")
PYTHON = re.compile(r"python[\d.]*t?")
ASK_PYTHON = "import json, sys; print(json.dumps([*sys.path, sys.prefix + '/pyvenv.cfg']))"


@dataclass
class Installation:
    executable: set[Path] = field(default_factory=set)
    readable: set[Path] = field(default_factory=set)
    on_path: dict[str, Path] = field(default_factory=dict)
    """The interpreters that its scripts look up by name."""


@cache
def installation_of(program: Path) -> Installation:
    found = Installation()
    _add(program, found)
    return found


def version_stamp(program: Path) -> list[tuple[str, object]]:
    """Changes whenever the program is replaced, or a package is installed among its libraries."""
    installation = installation_of(program)
    stamp: list[tuple[str, object]] = []
    for path in sorted({program, *installation.executable, *installation.readable}):
        with suppress(OSError):
            status = path.stat()
            # Some package managers give every version the same modification time. None can choose the change time.
            version = status.st_ino, status.st_size, status.st_ctime_ns
            stamp.append((str(path), _content_of(path, version) if results.is_shared() else version))
    return stamp


@cache
def _content_of(path: Path, _version: object) -> bytes:
    """Slower than a file's status, but the same on every machine. In a folder of libraries, the names hold versions."""
    if path.is_dir():
        return results.digest_of(sorted(each.name for each in path.iterdir() if each.name != "__pycache__"))
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _add(program: Path, found: Installation) -> None:
    if program in found.executable or not (program.is_file() and os.access(program, os.R_OK | os.X_OK)):
        return
    found.executable.add(program)
    with program.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if head.startswith(b"#!"):
        _add_script(head.decode(errors="replace"), found)
        return
    if loader := _dynamic_loader(program, head):
        found.executable.add(loader)
        found.readable.update(_library_folders(program.resolve()), _library_folders(loader.resolve()))
    if PYTHON.fullmatch(program.name):
        found.readable.update(_python_folders(program))


def _add_script(text: str, found: Installation) -> None:
    """A script may start its interpreter, and the programs that it names by their full paths."""
    for path in ABSOLUTE_PATH.findall(text):
        _add(Path(path), found)
    if (named := THROUGH_ENV.match(text)) and (on_path := shutil.which(named[1])):
        found.on_path[named[1]] = behind_shim(Path(on_path))
        _add(found.on_path[named[1]], found)


def _dynamic_loader(program: Path, head: bytes) -> Path | None:
    """The loader that an ELF file names. A statically linked program has none."""
    if not head.startswith(ELF_64_LITTLE_ENDIAN):
        return None
    table, entry_size, entries = struct.unpack_from("<Q14xHH", head, 32)
    with program.open("rb") as file:
        for index in range(entries):
            kind, offset, size = struct.unpack("<I4xQ16xQ", os.pread(file.fileno(), 40, table + index * entry_size))
            if kind == PT_INTERP:
                return Path(os.fsdecode(os.pread(file.fileno(), size, offset).partition(b"\0")[0]))
    return None


def _library_folders(program: Path) -> list[Path]:
    """The system's, and the `lib` beside the program's `bin`, where conda and pyenv keep theirs."""
    store = PACKAGE_STORE.match(str(program))
    own = [program.parent.with_name("lib")] if program.parent.name == "bin" else []
    return [*map(Path, SYSTEM_LIBRARIES), *own, *([Path(store[0])] if store else [])]


def _python_folders(python: Path) -> list[Path]:
    """Only the interpreter knows where its virtual environment and its `.pth` files lead."""
    asked = subprocess.run([python, "-I", "-c", ASK_PYTHON], stdin=subprocess.DEVNULL, capture_output=True, env={})
    return [] if asked.returncode else [Path(each) for each in json.loads(asked.stdout.splitlines()[-1])]
