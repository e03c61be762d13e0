"""Limits the calling thread, and every process that it starts, to the system calls that a renderer needs.

This covers what Landlock leaves open, in all its versions or in the older ones: sockets of every kind, signals,
other processes' memory, truncation, and the modes, owners and times of files. libseccomp compiles the list.
"""

import ctypes
import errno
import fcntl
import os
import signal
import socket
import struct
import termios
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

LIBRARY = "libseccomp.so.2"
ALLOW, FAIL_WITH = 0x7FFF0000, 0x00050000
MASKED_EQUAL = 7
PR_SET_SECCOMP, MODE_FILTER = 22, 2
INSTRUCTION_BYTES = 8
NEW_NAMESPACES = 0x7E020000
SOCKET_TYPE = 0xF

ALLOWED = {
    "memory": "brk madvise membarrier mincore mmap mprotect mremap msync munmap",
    "open files": "close close_range copy_file_range dup dup2 dup3 fadvise64 fdatasync flock fsync ftruncate lseek "
    "pipe pipe2 pread64 preadv pwrite64 pwritev read readv recvfrom sendfile sendto splice write writev",
    "paths": "access chdir faccessat faccessat2 fchdir fstat fstatfs getcwd getdents getdents64 link linkat lstat "
    "mkdir mkdirat newfstatat readlink readlinkat rename renameat renameat2 rmdir stat statfs statx symlink "
    "symlinkat umask unlink unlinkat",
    "waiting": "clock_nanosleep epoll_create epoll_create1 epoll_ctl epoll_pwait epoll_pwait2 epoll_wait eventfd2 "
    "futex nanosleep pause poll ppoll pselect6 restart_syscall sched_yield select wait4 waitid",
    "its own process": "arch_prctl execve exit exit_group fork getrlimit prctl rseq set_robust_list set_tid_address "
    "setrlimit setsid vfork",
    "its own signals": "alarm rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend setitimer sigaltstack",
    "facts": "clock_getres clock_gettime getcpu getegid geteuid getgid getgroups getpgrp getpid getppid getrandom "
    "getresgid getresuid getrusage getsockname gettid gettimeofday getuid sched_getaffinity sysinfo time times uname",
}
# These report success and do nothing. Programs call them when they copy a file, and Landlock does not limit them.
IGNORED = "chmod chown fchmod fchmodat fchmodat2 fchown fchownat lchown utime utimensat utimes"


class Argument(NamedTuple):
    """A condition on one argument of a call."""

    position: int
    value: int
    mask: int = 0xFFFFFFFF


def restrict_thread() -> None:
    """The thread must have given up gaining privileges, as it does for Landlock."""
    program = ctypes.create_string_buffer(compiled_filter())
    header = struct.pack("HP", len(compiled_filter()) // INSTRUCTION_BYTES, ctypes.addressof(program))
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_SECCOMP, ctypes.c_ulong(MODE_FILTER), header):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


@cache
def compiled_filter() -> bytes:
    """Raises OSError if libseccomp is missing."""
    library = ctypes.CDLL(LIBRARY)
    library.seccomp_init.restype = ctypes.c_void_p
    # Any other call seems not to exist, so that a program falls back on an older one.
    context = ctypes.c_void_p(library.seccomp_init(FAIL_WITH | errno.ENOSYS))
    try:
        for action, name, condition in _rules():
            # A name that this architecture or this libseccomp lacks has a negative number.
            if (number := library.seccomp_syscall_resolve_name(name.encode())) >= 0:
                test = condition and struct.pack(
                    "IIQQ", condition.position, MASKED_EQUAL, condition.mask, condition.value
                )
                _check(library.seccomp_rule_add_array(context, action, number, int(bool(test)), test))
        with os.fdopen(os.memfd_create("filter"), "rb") as file:
            _check(library.seccomp_export_bpf(context, file.fileno()))
            file.seek(0)
            return file.read()
    finally:
        library.seccomp_release(context)


def _rules() -> Iterator[tuple[int, str, Argument | None]]:
    yield from ((ALLOW, name, None) for names in ALLOWED.values() for name in names.split())
    yield from ((ALLOW, name, condition) for name, condition in _allowed_with_arguments())
    yield from ((FAIL_WITH | 0, name, None) for name in IGNORED.split())
    yield FAIL_WITH | errno.EACCES, "socket", None


def _allowed_with_arguments() -> Iterator[tuple[str, Argument]]:
    # A file that is opened only for reading can be truncated too, unless that is refused here.
    for name, position in (("open", 1), ("openat", 2)):
        yield name, Argument(position, 0, os.O_TRUNC)
        yield from ((name, Argument(position, mode, os.O_ACCMODE)) for mode in (os.O_WRONLY, os.O_RDWR))
    yield "clone", Argument(0, 0, NEW_NAMESPACES)
    yield "prlimit64", Argument(0, 0)
    # A pair of stream sockets is a two-way pipe. A datagram socket could send to any address.
    yield "socketpair", Argument(1, socket.SOCK_STREAM, SOCKET_TYPE)
    # Go interrupts its own threads with this signal, which other programs ignore.
    yield "tgkill", Argument(2, signal.SIGURG)
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.FIONREAD, termios.TCGETS):
        yield "ioctl", Argument(1, request)
    descriptors = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
    for command in (*descriptors, fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW):
        yield "fcntl", Argument(1, command)


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, os.strerror(-result))
