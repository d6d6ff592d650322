"""Folders that a stranger's program writes in, and that it may leave in any state."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from arena.core import system
from arena.launch.cache import cache_root
from arena.launch.files import room_taken

_TOO_MUCH = 1 << 50
_in_use: set["Scratch"] = set()


class Scratch:
    """A temporary folder that only this user can enter.

    It is not in the cache if it need not be, since Cargo and Node look for settings in the folders above their own.
    """

    def __init__(self) -> None:
        place = None if system.runs_programs(tempfile.gettempdir()) else cache_root()
        self.path = Path(tempfile.mkdtemp(prefix="arena-scratch-", dir=place)).resolve()
        _in_use.add(self)

    def copy_of(self, folder: Path) -> Path:
        """A bot runs from a copy, so that what it writes beside its files is gone after the game."""
        return Path(shutil.copytree(folder, self.path / "own", True, copy_function=_copy))

    def close(self) -> None:
        remove_tree(self.path)
        _in_use.discard(self)


class Growth:
    """Measures how much is added to some folders from now on."""

    def __init__(self, *folders: Path) -> None:
        self._folders, self._at_start = folders, sum(map(room_taken, folders))

    def bytes(self) -> int:
        """What a program hides from the count, by a folder's mode or depth, is too much."""
        return sum(room_taken(folder, _TOO_MUCH * system.POSIX) for folder in self._folders) - self._at_start


def close_all() -> None:
    for scratch in list(_in_use):
        scratch.close()


def remove_tree(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if system.POSIX and folder.exists():  # these manage any depth, and any mode
        with suppress(OSError):
            line = 'command -p chmod -R u+rwX "$0"; command -p rm -rf "$0"'
            subprocess.run(["/bin/sh", "-c", line, folder], stdin=subprocess.DEVNULL, capture_output=True)


def tree_of(folder: Path) -> Iterator[Path]:
    """It and all that is in it. Each folder is listed only after it has been given, and no link is followed."""
    waiting = [folder]
    while waiting:
        yield (path := waiting.pop())
        if not path.is_symlink() and path.is_dir():
            waiting += path.iterdir()


def take_back(built: Path) -> None:
    """Make what a build has left ours, and readable by whichever user plays it."""
    for path in tree_of(built):
        if system.is_root():
            system.give(path, 0)
        if path.is_symlink():
            continue
        if path.is_dir() or path.is_file():
            path.chmod(0o755 if path.is_dir() or path.stat().st_mode & 0o100 else 0o644)
        else:  # two seats could talk through a pipe or a socket, though it is read-only to them
            path.unlink()


def _copy(source: str, target: str) -> None:
    if os.path.isfile(source):  # noqa: PTH113 (it never raises)
        shutil.copy(source, target)
