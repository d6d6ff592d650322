"""Starting a command under Landlock and a filter, counting all that it starts, and leaving none of it behind.

The filter keeps everything in one process group, which a single signal ends.
"""

import _signal as signal  # type: ignore[import-not-found]
import _socket
import _thread
import os

from arena.launch.keeper import kernel
from arena.launch.keeper.doorman import Doorman

_THREADS_TOO = 0x40000000
_STOP_EVENT = 128


class Orders:
    """All that a keeper is told."""

    command: list[str]
    environment: dict[str, str]
    version: int
    """Of Landlock."""
    readable: list[str]
    devices: list[str]
    folders: list[str]
    """Its own. It starts in the first."""
    user: int | None
    past_modes: bool
    tasks: int
    """The most processes and threads."""
    seccomp: int
    filter: bytes
    questions: dict[int, str]


def keep(orders: Orders) -> int:
    """The command's exit status, as a shell would give it."""
    ruleset = kernel.Ruleset(orders.version)
    for path in orders.readable:
        ruleset.allow(path, kernel.READING)
    for path in (*orders.devices, *orders.folders):
        ruleset.allow(path, kernel.WRITING)
    os.chdir(orders.folders[0])
    kernel.give_up_privileges(orders.user, orders.past_modes)
    kernel.set_option(kernel.SUBREAPER, 1)
    ours, theirs = _socket.socketpair()
    if not (first := os.fork()):
        ours.close()
        _enter(orders, ruleset, theirs)
    theirs.close()
    if not kernel.trace(first):
        kernel.cap_tasks(first, _tasks_of(os.getuid()) + orders.tasks)
    ruleset.allow(f"/proc/{first}", kernel.READING)
    signal.signal(signal.SIGTERM, lambda *_: _abandon(first))
    kernel.set_option(kernel.PARENT_DEATH_SIGNAL, signal.SIGTERM)
    ours.send(b".")
    for listener in kernel.receive_descriptors(ours.fileno()):
        _thread.start_new_thread(Doorman(listener, orders.questions, first, orders.folders).serve, ())
    for pipe in (0, 1, 2):  # so that we hide no end that the bot closes
        os.dup2(ours.fileno(), pipe)
    status = _follow(first, orders.tasks)
    _end(first)
    return 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)


def _enter(orders: Orders, ruleset: kernel.Ruleset, keeper: _socket.socket) -> None:
    os.setsid()
    kernel.set_option(kernel.PARENT_DEATH_SIGNAL, signal.SIGKILL)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    if not keeper.recv(1):
        os._exit(1)
    ruleset.enforce()
    listener = kernel.install_filter(orders.seccomp, orders.filter)
    kernel.send_descriptor(keeper, listener)
    os.execve(orders.command[0], orders.command, orders.environment)


def _follow(first: int, most: int) -> int:
    """Until the first process ends, for its status.

    The kernel's cap counts all that a user runs, so one entry could use up another's share. We count this one's alone,
    and once it has its fill, close the cap on each process that is born or gives birth.
    """
    tasks = {first}
    while True:
        pid, status = os.waitpid(-1, _THREADS_TOO)
        if not os.WIFSTOPPED(status):
            if pid == first:
                return status
            tasks.discard(pid)
            continue
        event, number = status >> 16, os.WSTOPSIG(status)
        tasks.add(pid)
        if 0 < event < _STOP_EVENT:  # it has started another, which may not have been heard from yet
            tasks.add(kernel.newborn(pid))
        if event and len(tasks) >= most:
            tasks = {each for each in tasks if os.path.exists(f"/proc/{each}")}
            if len(tasks) >= most:
                kernel.cap_tasks(pid, 0)
        kernel.resume(pid, 0 if event else number, stays_stopped=event == _STOP_EVENT and number != signal.SIGTRAP)


def _tasks_of(user: int) -> int:
    count = 0
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            threads = os.stat(f"/proc/{pid}/task")
        except OSError:
            continue
        count += threads.st_nlink - 2 if threads.st_uid == user else 0
    return count


def _end(group: int) -> None:
    try:
        os.killpg(group, signal.SIGKILL)
        while True:
            os.waitpid(-1, _THREADS_TOO)
    except (ProcessLookupError, ChildProcessError):
        return


def _abandon(group: int) -> None:
    """We end by a signal, since an exit status would pass for the bot's own."""
    _end(group)
    os.kill(os.getpid(), signal.SIGKILL)
