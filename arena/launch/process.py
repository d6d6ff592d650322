"""Starting a program, and making sure that nothing of it is left afterwards."""

import errno
import os
import select
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Literal, Self, cast

from arena import system
from arena.client.running import STARTED_BY_ARENA
from arena.errors import ArenaError, MachineError
from arena.launch import sandbox
from arena.launch.files import room_taken
from arena.launch.output import MarkedOutput, Output
from arena.launch.packages import python_for
from arena.launch.program import Conditions, Program
from arena.launch.tools import PACKAGE
from arena.text import printable

SANDBOX_SECONDS = 60
"""How long a sandbox may take to be set up."""
_SHORTAGES = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.ENOSPC, errno.EIO)
_CHECK_THE_MACHINE = "check this machine's free memory and disk, and its limits on processes and open files"
_REPEATABLE = {STARTED_BY_ARENA: "1", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")
_KEPT = ("LANG", "SYSTEMROOT", "PATHEXT", "COMSPEC")
_starting = threading.RLock()
_scratch_folders: set[str] = set()
_inherited: set[int] = set()
"""Children that a shell started before it became this process, as in `arena serve & exec arena connect BOT`."""


class LaunchError(ArenaError):
    """A bot cannot be built or started."""


class Process:
    """One run of a bot or of a build step, with all that it starts."""

    def __init__(
        self, program: Program, conditions: Conditions, role: Literal["bot", "logged", "shown", "build"] = "bot"
    ) -> None:
        """A "shown" bot's standard error is passed through, and a "logged" one's has marks. All that a "build" prints
        goes to `output`.

        Raises `LaunchError` if the program is to blame, and `MachineError` if it is not.
        """
        self.sandboxed = sandbox.applies(conditions)
        self._scratch: str | None = None
        self._writes_in: Path | None = None
        self._room_at_start = 0
        self._status: int | None = None
        self._drainer: threading.Thread | None = None
        try:
            self.marked = MarkedOutput() if role == "logged" else None
            self.output = self.marked or Output()
            command, folder, environment = self._surroundings(program, conditions, role == "build")
        except OSError as error:
            self._remove_scratch()
            reason = printable(str(error.strerror or error))
            raise MachineError(f"cannot copy a bot's files ({reason}); {_CHECK_THE_MACHINE}") from None
        usual = {"bot": subprocess.PIPE, "build": subprocess.STDOUT}.get(role)
        try:
            with _starting:
                self._popen = subprocess.Popen(
                    command,
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self.marked.writing_end if self.marked else usual,
                    cwd=folder,
                    env=environment,
                    start_new_session=system.POSIX,
                    creationflags=system.OWN_GROUP_FLAGS,
                )
        except (OSError, ValueError) as error:
            self._remove_scratch()
            raise self._not_started(program, error) from None
        self.pid = self._popen.pid
        self.stdin, self.stdout = cast(IO[bytes], self._popen.stdin), cast(IO[bytes], self._popen.stdout)
        try:
            if errors := self.marked.reading_end if self.marked else self._popen.stderr:
                self._drainer = self.output.drain(errors)
            if self.sandboxed:
                self._await_sandbox()
            if role == "build":
                self._drainer = self.output.drain(self.stdout)
        except (OSError, RuntimeError) as error:  # the second, when there can be no more threads
            with self, self.stdout:
                self.stop()
            what = "the sandbox" if self.sandboxed else "a bot"
            reason = printable(self.output.tail() or str(error))
            raise MachineError(f"{what} did not start ({reason}); {_CHECK_THE_MACHINE}") from None

    def _not_started(self, program: Program, error: OSError | ValueError) -> ArenaError:
        number, reason = getattr(error, "errno", None), getattr(error, "strerror", error)
        if number in _SHORTAGES or (self.sandboxed and number not in (None, errno.E2BIG)):
            what = "bubblewrap" if self.sandboxed else "a process"
            return MachineError(f"cannot start {what} ({reason}); {_CHECK_THE_MACHINE}")
        cure = "check that it is a program for this system, or a script whose first line is #! and an interpreter"
        return LaunchError(f"cannot start {program.command[0]}: {reason}; {cure}")

    def _await_sandbox(self) -> None:
        said, poller = b"", select.poll()
        poller.register(self.stdout, select.POLLIN)
        while not said.endswith(sandbox.READY):
            if not poller.poll(1000 * SANDBOX_SECONDS):
                raise TimeoutError(f"it took more than {SANDBOX_SECONDS} s")
            if not (more := self.stdout.read(4096)):
                self.output.add(said)
                raise ChildProcessError("it ended without a word")
            said = said[-4096:] + more
        self.stdin.write(b"\n")

    def _surroundings(
        self, program: Program, conditions: Conditions, building: bool
    ) -> tuple[list[str], Path | str, dict[str, str]]:
        limits, python = conditions.limits, python_for(conditions)
        command, folder = list(program.command), program.folder
        path = [os.environ.get("PATH", os.defpath)]
        if limits is None:
            # With PYTHONUNBUFFERED, a bot that forgets to flush would work here and nowhere else.
            kept = {key: value for key, value in os.environ.items() if key not in ("PYTHONUNBUFFERED", "ARENA_TOKEN")}
        elif self.sandboxed:
            # Any entry may run Python: a script names it after #!, and a shell script by its name.
            program = replace(program, prefixes=[*program.prefixes, *python.prefixes], shown=[*program.shown, PACKAGE])
            command, folder = sandbox.wrap(program, limits, conditions.hidden, building), Path("/")
            path = [*(f"{prefix}/bin" for prefix in program.prefixes), "/usr/local/bin", "/usr/bin", "/bin"]
            kept = {"LANG": "C.UTF-8"} | _at_home("/tmp" if building else sandbox.SCRATCH) | {"TMPDIR": "/tmp"}
        else:
            home = self._scratch = os.path.realpath(tempfile.mkdtemp(prefix="arena-scratch-"))
            _scratch_folders.add(home)
            if not building:  # it runs from a copy, so that what it writes beside its files is gone after the game
                folder = Path(shutil.copytree(folder, home, True, copy_function=_copy, dirs_exist_ok=True))
                command = program.moved(home)
            command = system.under_limits(command, limits.memory_mb, limits.threads, None)
            kept = {key: os.environ[key] for key in _KEPT if key in os.environ} | _at_home(home)
        if limits and (building or not self.sandboxed):
            self._writes_in = program.folder if building else folder
            self._room_at_start = room_taken(self._writes_in)
        if program.python_first or conditions.packages:
            path.insert(0, str(Path(python.path).parent))
        return command, folder, {**kept, "PATH": os.pathsep.join(path), **_REPEATABLE, **program.environment}

    def written(self) -> int:
        """The bytes that it has added to its folder. A bot in the sandbox needs no counting: its disk fills up."""
        return room_taken(self._writes_in) - self._room_at_start if self._writes_in else 0

    def watchable_ends(self) -> socket.socket | tuple[int, int]:
        """Its standard output and input, for a `Link` to take over. Windows can watch only sockets, so it gets one."""
        if system.POSIX:
            with self.stdin, self.stdout:
                return os.dup(self.stdout.fileno()), os.dup(self.stdin.fileno())
        ours, theirs = socket.socketpair()
        with suppress(OSError):
            for end in (ours, theirs):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        _carry(self.stdout.read, theirs.sendall, lambda: theirs.shutdown(socket.SHUT_WR))
        _carry(theirs.recv, self.stdin.write, self.stdin.close)
        return ours

    def has_ended(self) -> bool:
        if self._status is not None:
            return True
        ended = system.has_ended(self.pid)
        return self._popen.poll() is not None if ended is None else ended

    def wait(self, seconds: float) -> bool:
        """Whether it ends within that time."""
        deadline = time.monotonic() + seconds
        while not (ended := self.has_ended()) and time.monotonic() < deadline:
            time.sleep(0.002)
        return ended

    def sandbox_was_killed(self) -> bool:
        """Whether bubblewrap itself died of a signal. Nothing inside can send it one; a bot's own gives 128 + n."""
        return self.sandboxed and self.has_ended() and self.stop() < 0

    def stop(self) -> int:
        """End it and all that it started, and give its exit status."""
        if self._status is None:
            if self._popen.returncode is None:
                system.kill_tree(self.pid)
            else:
                system.kill_group(self.pid)
            self._status = self._popen.wait()
            if self.marked:
                self.marked.writing_end.close()
            if self._drainer:
                self._drainer.join(0.2)  # a child that slipped away may still hold the pipe
            self._remove_scratch()
        return self._status

    def _remove_scratch(self) -> None:
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
            _scratch_folders.discard(self._scratch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
        self.stdin.close()


def _at_home(home: str) -> dict[str, str]:
    """The environment of a stranger's program."""
    return dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), home) | _ONE_THREAD


def _copy(source: str, target: str) -> None:
    if Path(source).is_file():  # a build may have left a pipe or a socket
        shutil.copy(source, target)


def _carry(read: Callable[[int], bytes], write: Callable[[bytes], object], finish: Callable[[], None]) -> None:
    def carry() -> None:
        with suppress(OSError, ValueError):
            while data := read(1 << 16):
                write(data)
        with suppress(OSError):
            finish()

    threading.Thread(target=carry, daemon=True).start()


def _our_descendants() -> list[int]:
    theirs = {each for pid in _inherited for each in (pid, *system.descendants(pid))}
    return [pid for pid in system.descendants(os.getpid()) if pid not in theirs]


def end_all_descendants() -> None:
    deadline = time.monotonic() + 5
    while (left := _our_descendants()) and time.monotonic() < deadline:
        for pid in left:
            system.kill(pid)
        time.sleep(0.001)
        for pid in left:
            system.reap(pid)


def shut_down() -> None:
    """End every process that this one has started, and start no more. Any thread may call it."""
    _starting.acquire(timeout=1)
    end_all_descendants()
    for folder in list(_scratch_folders):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def leaving_nothing() -> Iterator[None]:
    """For the whole of a command that starts bots."""
    _inherited.update(system.descendants(os.getpid()))
    system.adopt_orphans()
    try:
        yield
    finally:
        shut_down()
