"""The calls of Linux that Python's standard library lacks: Landlock, seccomp, capabilities and tracing."""

import _socket
import ctypes
import os
import stat
import struct

_libc = ctypes.CDLL(None, use_errno=True)

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _MAKE_CHAR, _MAKE_BLOCK = 1, 2, 4, 8, 1 << 6, 1 << 11
_TRUNCATE = 1 << 14
_OF_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
READING = _EXECUTE | _READ_FILE | _READ_DIR
WRITING = ~(_MAKE_CHAR | _MAKE_BLOCK)
MOVES_FROM, TRUNCATION_FROM, SIGNALS_FROM = 2, 3, 6
"""The versions of Landlock that first govern these. What later ones add, the filter forbids outright."""

PARENT_DEATH_SIGNAL, DUMPABLE, SECURE_BITS, SUBREAPER, NO_NEW_PRIVILEGES, _AMBIENT = 1, 4, 28, 36, 38, 47
_KEEP_CAPABILITIES = 4
_CAPABILITY_FORMAT = 0x20080522
_OVERRIDE_MODES = 1
"""CAP_DAC_OVERRIDE. The narrower one for reading is not granted in a container, and runs no program."""

_CONTINUE, _EVENT_MESSAGE, _SEIZE, _LISTEN = 7, 0x4201, 0x4206, 0x4208
_LIMIT_ON_TASKS, _SIBLING = 6, 0x8000
_FOLLOW_ALL_AND_KILL_ON_EXIT = 0b1110 | 1 << 20

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_NOTICE, _REPLY = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")


def call(function: str, *arguments: int | bytes | ctypes.Array[ctypes.c_char] | None) -> int:
    """A function of the C library. Raises `OSError` if it fails."""
    result = getattr(_libc, function)(*(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments))
    if result == -1:
        raise OSError(number := ctypes.get_errno(), os.strerror(number))
    return int(result)


def set_option(option: int, value: int, detail: int = 0) -> None:
    call("prctl", option, value, detail, 0, 0)


def fork_sibling(clone: int) -> int:
    """Like `os.fork` in a process with one thread, but the new process is a child of this one's parent."""
    return call("syscall", clone, _SIBLING, 0, 0, 0, 0)


def receive_descriptors(line: int) -> list[int]:
    """Those of the next message on a socket. There are none at its end."""
    sock = _socket.socket(fileno=line)
    try:
        sent = b"".join(data for _, _, data in sock.recvmsg(1, _socket.CMSG_SPACE(16))[1])
    finally:
        sock.detach()
    return list(memoryview(sent).cast("i"))


def send_descriptor(line: _socket.socket, descriptor: int) -> None:
    line.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("i", descriptor))])


def landlock_version() -> int:
    return call("syscall", _CREATE_RULESET, None, 0, 1)


class Ruleset:
    """What a Landlock sandbox may open. All else is denied."""

    def __init__(self, version: int) -> None:
        self._rights = (1 << 13 + (version >= MOVES_FROM) + (version >= TRUNCATION_FROM)) - 1
        attributes = struct.pack("QQQ", self._rights, 0, 0b11 if version >= SIGNALS_FROM else 0)
        self._descriptor = call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)

    def allow(self, path: str, rights: int) -> None:
        """The path stays open, since /proc forgets the rule for a folder that nobody holds."""
        descriptor = os.open(path, os.O_PATH)
        rights &= self._rights if stat.S_ISDIR(os.fstat(descriptor).st_mode) else self._rights & _OF_A_FILE
        call("syscall", _ADD_RULE, self._descriptor, 1, struct.pack("=Qi", rights, descriptor), 0)

    def enforce(self) -> None:
        call("syscall", _RESTRICT_SELF, self._descriptor, 0)


def give_up_privileges(user: int | None, past_modes: bool) -> None:
    """For good. With `past_modes`, Landlock alone decides what `user` may open, as under root's home."""
    header, kept = struct.pack("Ii", _CAPABILITY_FORMAT, 0), 0
    if user is not None:
        if past_modes:
            kept = 1 << _OVERRIDE_MODES
            set_option(SECURE_BITS, _KEEP_CAPABILITIES)
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
    call("capset", header, struct.pack("6I", kept, kept, kept, 0, 0, 0))
    if kept:
        set_option(_AMBIENT, 2, _OVERRIDE_MODES)
    set_option(NO_NEW_PRIVILEGES, 1)
    set_option(DUMPABLE, 1)


def install_filter(seccomp: int, program: bytes) -> int:
    """The descriptor on which its questions arrive. `seccomp` is that call's number on this processor."""
    instructions = ctypes.create_string_buffer(program)
    return call("syscall", seccomp, 1, 8, struct.pack("HP", len(program) // 8, ctypes.addressof(instructions)))


def next_question(listener: int) -> tuple[int, int, int, list[int]]:
    """Its id, the thread that waits, the call's number and its arguments."""
    call("ioctl", listener, _RECEIVE, notice := ctypes.create_string_buffer(_NOTICE.size))
    question, thread, _, number, _, _, *arguments = _NOTICE.unpack(notice)
    return question, thread, number, arguments


def answer(listener: int, question: int, error: int | None) -> None:
    """The call ends with this error, or with success for 0. With `None`, the kernel carries it out."""
    call("ioctl", listener, _SEND, _REPLY.pack(question, 0, -(error or 0), error is None))


def trace(pid: int) -> bool:
    """Be told of each process and thread that it starts, and take them all along in death. False if not allowed."""
    try:
        call("ptrace", _SEIZE, pid, 0, _FOLLOW_ALL_AND_KILL_ON_EXIT)
    except OSError:
        return False
    return True


def newborn(parent: int) -> int:
    """What a traced thread has just started. This and the next two do nothing for one that was killed meanwhile."""
    child = ctypes.c_ulong(parent)
    _libc.ptrace(_EVENT_MESSAGE, parent, None, ctypes.byref(child))
    return child.value


def resume(pid: int, signal: int, stays_stopped: bool) -> None:
    _libc.ptrace(_LISTEN if stays_stopped else _CONTINUE, pid, None, ctypes.c_long(signal))


def cap_tasks(pid: int, most: int) -> None:
    """It starts no process or thread while its user has this many."""
    _libc.prlimit(pid, _LIMIT_ON_TASKS, struct.pack("QQ", most, most), None)
