"""Containing strangers' code: by bubblewrap where that works, and elsewhere by Landlock."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import cache, partial

from arena.errors import ArenaError
from arena.launch.cache import cached
from arena.launch.program import Conditions, Limits, Program
from arena.launch.sandbox.base import READY as READY
from arena.launch.sandbox.base import Sandbox as Sandbox
from arena.launch.sandbox.base import SandboxError as SandboxError
from arena.launch.tools import PACKAGE, python_tool
from arena.system import LINUX
from arena.text import printable

CHOICE = "ARENA_SANDBOX"
UNCONTAINED = "The entries were run without a sandbox."
UNPROTECTED = (
    "entries can read and change your files, each other's and the database with its secret, and use the network"
)
_Maker = Callable[[Program, Conditions, bool], Sandbox]
_PROBE = """\
import os, sys
open("own", "w").close()
os.chmod("own", 0o700)
os.listdir(sys.argv[1])
sys.exit("it hides nothing" if os.system(f"cat /proc/{sys.argv[2]}/cmdline >/dev/null 2>&1") == 0 else 0)
"""


def problem() -> str | None:
    """Why there can be no sandbox on this machine."""
    return None if isinstance(found := _found(), tuple) else found


def kind() -> str | None:
    """The name of the sandbox that this machine gives."""
    return found[0] if isinstance(found := _found(), tuple) else None


def applies(conditions: Conditions) -> bool:
    if conditions.sandbox == "required" and problem():
        raise SandboxError(f"strangers' code runs only in a sandbox, but {problem()}")
    return conditions.sandbox != "off" and not problem()


def around(program: Program, conditions: Conditions, building: bool) -> Sandbox:
    """Where one `applies`. A bot starts in a fresh copy of its folder, and a build in the folder itself."""
    found = _found()
    assert isinstance(found, tuple)
    return found[1](program, conditions, building)


@cache
def _found() -> tuple[str, _Maker] | str:
    """The first sandbox that passes its probe, or else the problem."""
    if not LINUX:
        return f"a sandbox needs Linux, and this is {'Windows' if os.name == 'nt' else 'not Linux'}"
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError):
        return "libseccomp is not installed (`apt install libseccomp2`, or `dnf install libseccomp`)"
    failures = []
    for name, maker in _candidates():
        if not (failure := _failure_of(maker)):
            return name, maker
        failures.append(f"{name} cannot work here ({printable(failure, 300)})")
    return ", and ".join(failures)


def _candidates() -> Iterator[tuple[str, _Maker]]:
    from arena.launch.sandbox.bubblewrap import Bubblewrap
    from arena.launch.sandbox.landlock import Landlock

    chosen, _, version = (choice := os.environ.get(CHOICE, "").lower()).partition("-")
    if not re.fullmatch("|bubblewrap|landlock(-[1-9][0-9]?)?", choice):
        raise ArenaError(f"{CHOICE} is bubblewrap, landlock, or landlock with a version, as in landlock-3; or unset it")
    if chosen != "landlock":
        yield "bubblewrap", Bubblewrap
    if chosen != "bubblewrap":
        yield "Landlock", partial(Landlock, at_most=int(version) if version else None)


def _failure_of(maker: _Maker) -> str | None:
    """Our own Python has to start in it, change a file of its own, and be kept from this process."""
    command = [sys.executable, "-I", "-S", "-c", _PROBE, str(PACKAGE), str(os.getpid())]
    program = Program(command, cached("empty", "folder", lambda _: None), [python_tool()])
    try:
        with closing(maker(program, Conditions(limits=Limits()), False)) as box:
            child = box.start(box.environment, subprocess.STDOUT)
            assert child.stdin and child.stdout
            with child.stdin, suppress(BrokenPipeError):
                child.stdin.write(b"\n")
            with child.stdout:
                said = child.stdout.read().replace(READY, b"").decode(errors="replace").strip().rpartition("\n")[2]
            status = child.wait()
    except (OSError, SandboxError) as error:
        return str(error)
    return said or f"exit status {status}" if status else None
