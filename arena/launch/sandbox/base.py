"""What the two sandboxes have in common."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Protocol

from arena.core.errors import MachineError
from arena.core.system import under_limits
from arena.launch.packages import python_for
from arena.launch.program import Conditions, Limits, Program
from arena.launch.sandbox.view import view_of
from arena.launch.tools import PACKAGE

READY = b"the sandbox is ready\n"
"""A sandbox prints this once it is set up, and starts its command only when it has read a line in answer.

So nothing of an entry has run until we have seen it, and no entry can make its own failure pass for the sandbox's.
"""
_HANDSHAKE = f"umask 022; echo {READY.decode().strip()}; read -r answer || exit; "
Errors = IO[bytes] | int | None
"""Where standard error goes, as `Popen` takes it."""
helpers: set[int] = set()
"""Processes that serve every sandbox of this process, and so outlive a game."""


class Child(Protocol):
    """As much of `Popen` as a `Process` uses."""

    pid: int
    returncode: int | None
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None
    stderr: IO[bytes] | None

    def poll(self) -> int | None: ...

    def wait(self) -> int: ...


class SandboxError(MachineError):
    """There is no sandbox where one is needed."""


class Sandbox(ABC):
    """The surroundings of one run of a stranger's program. Close it once that has ended."""

    own_processes: int
    """How many of the tree, from its top, are the sandbox's and not the program's."""
    user: int | None = None
    """Whom the program runs as, if we are root."""

    def __init__(self, program: Program, conditions: Conditions) -> None:
        self.limits = conditions.limits or Limits()
        # Any entry may run Python: a script names it after #!, and a shell script by its name.
        tools = (*program.tools, python_for(conditions))
        self.view = view_of(tools, (*program.shown, PACKAGE), tuple(conditions.hidden))
        self.environment = {"LANG": "C.UTF-8", "PATH": os.pathsep.join(self.view.search_path)}

    @abstractmethod
    def start(self, environment: Mapping[str, str], errors: Errors) -> Child:
        """With pipes for its standard input and output, in a session of its own."""

    @abstractmethod
    def written(self, pids: Sequence[int]) -> int:
        """The bytes that the program has added to its folders. `pids` are those of the whole tree."""

    def shared_memory(self, pids: Sequence[int]) -> int:
        """The bytes in its /dev/shm."""
        return 0

    def advice(self, printed: str) -> str:
        """Lines for the author of a program that has failed, if what it printed points to the sandbox."""
        return ""

    @abstractmethod
    def close(self) -> None: ...

    def _limited(self, command: list[str], tasks: int | None) -> list[str]:
        return under_limits(command, self.limits.memory_mb, self.limits.threads, tasks, _HANDSHAKE)

    def _settle(self, home: Path | str, temporary: Path | str, name: str) -> None:
        self.environment |= {"HOME": str(home), "USER": name, "LOGNAME": name}
        self.environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
