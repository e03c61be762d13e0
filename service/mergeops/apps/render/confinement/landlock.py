"""Limits the files that the calling thread, and every process that it starts, can read, write and execute."""

import ctypes
import os
import stat
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

# These calls have the same numbers on every architecture.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_FOR_VERSION, RULE_PATH_BENEATH = 1, 1
PR_SET_NO_NEW_PRIVS = 38

EXECUTE_FILE, WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(6))
MAKE_DIR, MAKE_FILE, MAKE_SYMLINK, MOVE, TRUNCATE = (1 << bit for bit in (7, 8, 12, 13, 14))
RIGHTS_ON_A_FILE = EXECUTE_FILE | WRITE_FILE | READ_FILE | TRUNCATE

READ = READ_FILE | READ_DIR
EXECUTE = READ_FILE | EXECUTE_FILE
WRITE = READ | WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | MAKE_SYMLINK | MOVE | TRUNCATE

_libc = ctypes.CDLL(None, use_errno=True)


def version() -> int:
    """The kernel's Landlock ABI. Raises OSError if it has none."""
    return _call(CREATE_RULESET, 0, 0, ASK_FOR_VERSION)


def restrict_thread(grants: Iterable[tuple[Path, int]]) -> None:
    """Takes away, for good, all rights but those granted on each file or beneath each folder."""
    # Version 1 forbids every move between folders. Before version 3, the seccomp filter guards against truncation.
    known_rights = {1: MOVE - 1, 2: TRUNCATE - 1}.get(version(), 2 * TRUNCATE - 1)
    ruleset = _call(CREATE_RULESET, struct.pack("=Q", known_rights), 8, 0)
    try:
        for path, rights in grants:
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                _grant(ruleset, path, rights & known_rights)
        _checked(_libc.prctl(PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))))
        _call(RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)


def _grant(ruleset: int, path: Path, rights: int) -> None:
    handle = os.open(path, os.O_PATH)
    try:
        if not stat.S_ISDIR(os.fstat(handle).st_mode):
            rights &= RIGHTS_ON_A_FILE
        _call(ADD_RULE, ruleset, RULE_PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
    finally:
        os.close(handle)


def _call(*arguments: int | bytes) -> int:
    return _checked(_libc.syscall(*(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
