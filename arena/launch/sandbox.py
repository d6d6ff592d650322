"""Bubblewrap: a command with no network, that sees only the system's programs, its own files and a scratch folder."""

import shutil
import subprocess
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from arena.errors import MachineError
from arena.launch.cache import cache_root
from arena.launch.files import room_taken
from arena.launch.program import Conditions, Limits, Program
from arena.system import LINUX, under_limits
from arena.text import printable

SCRATCH = "/tmp/scratch"
READY = b"the sandbox is ready\n"
"""A sandbox prints this once it is set up, and starts its command only when it has read a line in answer.

So nothing of an entry has run until we have seen it, and no entry can make its own failure pass for the sandbox's.
"""
OWN_PROCESSES = 2
"""Bubblewrap keeps one process outside the sandbox and one inside."""
UNPROTECTED = (
    "entries can read and change your files, each other's and the database with its secret, and use the network"
)

_ORIGINAL = "/arena-entry"
_SYSTEM = (Path("/"), Path("/usr"), Path("/usr/local"))
_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "conf", "pyvenv.cfg")
"""What is shown of a place where programs are installed. Never all: /usr/src/app is a usual project folder."""
_SETTINGS = ("alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "java*", "python3*", "maven")
_ISOLATION = ("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session")
_NO_NESTING = "--disable-userns"


def problem() -> str | None:
    """Why there can be no sandbox on this machine, with the cure."""
    return _probe()[1]


def applies(conditions: Conditions) -> bool:
    if conditions.sandbox == "required" and problem():
        raise SandboxError(f"the sandbox is required, but {problem()}")
    return conditions.sandbox != "off" and not problem()


class SandboxError(MachineError):
    """There is no sandbox where one is needed."""


def wrap(program: Program, limits: Limits, hidden: Sequence[Path], building: bool = False) -> list[str]:
    """Either starts in `SCRATCH`. For a bot that is a fresh copy of its folder, and for a build the folder itself."""
    return _wrap(program, limits, hidden, building, _probe()[0])


def _wrap(program: Program, limits: Limits, hidden: Sequence[Path], building: bool, extra: Sequence[str]) -> list[str]:
    room = (limits.scratch_mb << 20) + (0 if building else _room_for(program.folder))
    words: list[object] = [shutil.which("bwrap"), *_ISOLATION, *extra, "--hostname", "arena", "--proc", "/proc"]
    words += ["--dev", "/dev", "--size", 1 << 20, "--tmpfs", "/dev/shm", "--remount-ro", "/dev"]
    words += ["--size", room, "--tmpfs", "/tmp", "--dir", SCRATCH]
    words += _system_mounts(tuple(dict.fromkeys(program.prefixes)), (*hidden, cache_root()), tuple(program.shown))
    words += ["--bind", program.folder, SCRATCH] if building else ["--ro-bind", program.folder, _ORIGINAL]
    words += ["--remount-ro", "/", "--chdir", SCRATCH, "--"]
    copy = "" if building else f"command -p cp -RP {_ORIGINAL}/. . || exit; "
    first = f"{copy}echo {READY.decode().strip()}; read -r answer; "
    limited = under_limits(program.moved(SCRATCH), limits.memory_mb, limits.threads, 2 * limits.threads, first)
    return [*map(str, words), *limited]


_room_for = cache(room_taken)
"""An entry's folder is named after its content, so it never changes."""


@lru_cache(1024)
def _system_mounts(prefixes: tuple[Path, ...], hidden: tuple[Path, ...], also: tuple[Path, ...]) -> list[object]:
    """Each bind costs bubblewrap a quarter of a millisecond at every start, so there are as few as will do."""
    words: list[object] = []
    shown: list[Path] = []
    settings = [path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]
    go_roots = [prefix for prefix in prefixes if (prefix / "pkg/tool").is_dir()]  # Go's library is in src
    for path in [*(prefix / part for prefix in (*_SYSTEM, *prefixes) for part in _PARTS), *go_roots, *settings]:
        if path.exists() and not any(map(path.is_relative_to, shown)):
            shown.append(path)
    parents = {parent for path in shown for parent in path.parents}
    links = {path: path.resolve() for path in shown if path.is_symlink() and path.resolve() in shown}
    links = {path: target for path, target in links.items() if path not in parents}
    shown = [path for path in shown if path not in links]
    for path in shown:
        words += ["--ro-bind", path, path]
    for path, target in links.items():
        words += ["--symlink", target, path]
    for secret in hidden:
        for path in shown:
            if secret != path.resolve() and secret.is_relative_to(path.resolve()) and secret.exists():
                inside = path / secret.relative_to(path.resolve())
                words += ["--size", 4096, "--tmpfs", inside] if secret.is_dir() else ["--ro-bind", "/dev/null", inside]
    for folder in also:
        if any(map(folder.is_relative_to, hidden)) or not any(map(folder.is_relative_to, shown)):
            words += ["--ro-bind", folder, folder]
    return words


@cache
def _probe() -> tuple[Sequence[str], str | None]:
    """The further options that work here, or else the problem."""
    if not LINUX:
        return (), "it needs Linux; run the contest on a Linux machine, or under WSL 2"
    if not shutil.which("bwrap"):
        return (), "bubblewrap is not installed; install it, as with `apt install bubblewrap`"
    empty = cache_root() / "empty"
    empty.mkdir(exist_ok=True)
    for extra in ((_NO_NESTING,), ()):  # a container with a read-only /proc/sys refuses the first
        command = _wrap(Program(["true"], empty), Limits(), (), False, extra)
        tried = subprocess.run(command, capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL)
        if tried.returncode == 0:
            return extra, None
    cure = "it needs bubblewrap 0.8 or later (`apt install bubblewrap`), and unprivileged user namespaces allowed"
    return (), f"bubblewrap cannot work here ({printable(tried.stderr.strip())}); {cure}"
