"""The seccomp filters: which of the kernel's calls a stranger's program may make."""

import errno
import os
import socket
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

import pyseccomp as seccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NOTIFY, Arg

from arena.launch.keeper import doorman, kernel

_ON_ITSELF = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range dup dup2 dup3 pipe
    pipe2 sendfile splice tee copy_file_range ftruncate fsync fdatasync sync_file_range fadvise64 readahead flock
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd eventfd2
    signalfd signalfd4 timerfd_create timerfd_settime timerfd_gettime
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt setsockopt
    brk mmap munmap mremap mprotect msync mincore madvise mlock munlock membarrier memfd_create get_mempolicy mbind
    set_mempolicy pkey_alloc pkey_free pkey_mprotect map_shadow_stack riscv_flush_icache
    fork vfork exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list rseq futex futex_waitv umask
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigtimedwait rt_sigsuspend sigaltstack restart_syscall
    pause nanosleep clock_nanosleep alarm getitimer setitimer timer_create timer_settime timer_gettime timer_getoverrun
    timer_delete time times gettimeofday clock_gettime clock_getres getrandom uname sysinfo getcpu getrusage
    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid getresgid getgroups capget
    setuid setgid setreuid setregid setresuid setresgid getrlimit setrlimit getpriority sched_yield sched_getaffinity
    sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min"""
_UNDER_LANDLOCK = """
    execve execveat creat mkdir mkdirat rmdir unlink unlinkat link linkat symlink symlinkat mknod mknodat getdents
    getdents64 getcwd chdir fchdir stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat"""
"""Landlock governs these, but for those that only find a file's size, times and mode."""
_ANSWERED = {
    0: "setsid setpgid",
    errno.EACCES: "socket",
    errno.EPERM: "chown fchown lchown fchownat ptrace",
    errno.EOPNOTSUPP: """
        fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
        removexattr lremovexattr fremovexattr""",
}
"""Where programs cope better with another answer than that the call is unknown. The first two are only said to work."""
_ONLY_WITH = {
    # The descriptor's flags, copies of it, locks, a pipe's size and seals. Not F_SETOWN, leases or notices.
    ("fcntl", 1): (0, 1, 2, 3, 4, 5, 6, 7, 36, 37, 38, 1030, 1031, 1032, 1033, 1034),
    # Whether it is a terminal, and of what size; FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
    ("ioctl", 1): (0x5401, 0x802C542A, 0x540F, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451),
    # Its parent's death, its name, its timers, its memory's names, and ARM's vectors and tags. Not PR_SET_DUMPABLE.
    ("prctl", 0): (1, 2, 3, 15, 16, 23, 29, 30, 38, 39, 0x53564D41, 50, 51, 55, 56),
    **dict.fromkeys([(name, 0) for name in ("prlimit64", "sched_setaffinity", "sched_setscheduler")], (0,)),
}
"""By call and argument, the values that are allowed."""
_NAMESPACES, _NEW_USER, _UNTRACED, _SIBLING = 0x7E020000, 0x10000000, 0x800000, 0x8000
_AS_A_TREE = 2
_BEYOND_NAMESPACES = """
    clone3 unshare setns keyctl add_key request_key bpf perf_event_open userfaultfd io_uring_setup syslog
    open_by_handle_at shmget msgget semget"""
"""What namespaces leave shared, what would make new ones, and memory that could not be counted."""


@cache
def for_bubblewrap() -> bytes:
    rules = seccomp.SyscallFilter(ALLOW)
    _add(rules, ERRNO(errno.ENOSYS), _BEYOND_NAMESPACES.split())
    _add(rules, ERRNO(errno.EPERM), ["clone"], Arg(0, MASKED_EQ, _NEW_USER, _NEW_USER))
    _add(rules, ERRNO(errno.EACCES), ["socket"], Arg(0, MASKED_EQ, 0xFFFFFFFF, socket.AF_VSOCK))
    return _compiled(rules)


@cache
def for_landlock(version: int) -> tuple[bytes, dict[int, str]]:
    """With the calls that it puts to the doorman, by number. A call that it does not name seems not to exist."""
    rules, asked = seccomp.SyscallFilter(ERRNO(errno.ENOSYS)), list(doorman.MODES_AND_TIMES)
    allowed = [*_ON_ITSELF.split(), *_UNDER_LANDLOCK.split()]
    for names, governed_from in (
        (doorman.MOVES, kernel.MOVES_FROM),
        (doorman.TRUNCATION, kernel.TRUNCATION_FROM),
        (doorman.SIGNALS, kernel.SIGNALS_FROM),
    ):
        (allowed if version >= governed_from else asked).extend(names)
    _add(rules, ALLOW, allowed)
    _add(rules, NOTIFY, asked)
    for error, listed in _ANSWERED.items():
        _add(rules, ERRNO(error), listed.split())
    for (name, position), values in _ONLY_WITH.items():
        for value in values:
            _add(rules, ALLOW, [name], Arg(position, MASKED_EQ, 0xFFFFFFFF, value))
    _add(rules, ALLOW, ["setpriority"], Arg(0, EQ, os.PRIO_PROCESS), Arg(1, EQ, 0))
    _add(rules, ALLOW, ["clone"], Arg(0, MASKED_EQ, _NAMESPACES | _UNTRACED | _SIBLING, 0))
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):  # a datagram could be sent to any socket of the machine
        _add(rules, ALLOW, ["socketpair"], Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, kind))
    # Before version 3, O_TRUNC empties a file that is opened only for reading, or for neither reading nor writing.
    for flags in (os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC):
        for name, position in (("open", 1), ("openat", 2)):
            _add(rules, ALLOW, [name], Arg(position, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, flags))
    return _compiled(rules), {number_of(name): name for name in asked}


def number_of(name: str) -> int:
    """On this processor. It is negative for a call that there is not."""
    return int(seccomp.resolve_syscall(seccomp.Arch.NATIVE, name))


def _add(rules: seccomp.SyscallFilter, action: int, names: Iterable[str], *conditions: Arg) -> None:
    for name in names:
        if number_of(name) >= 0:
            rules.add_rule(action, name, *conditions)


def _compiled(rules: seccomp.SyscallFilter) -> bytes:
    """At each start the kernel runs the filter for every call, which takes a millisecond if it is one long list."""
    with suppress(OSError):  # before libseccomp 2.5
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, _AS_A_TREE)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
