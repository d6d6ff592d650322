"""A bot's files as values: listed, read once, hashed, and written out again here or on another machine."""

import errno
import hashlib
import json
import mmap
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.core.errors import ArenaError
from arena.results.store.database import is_database_file

MOST_FILES = 2000
MOST_BYTES = 64 << 20
TOOL_FOLDER_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG")
"""A folder that holds one of these is a virtual environment or a cache, such as Cargo's target."""
_NO_ROOM = f"no room within {MOST_FILES:,} files and {MOST_BYTES >> 20} MB"
_LITTER = ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")
_VENDORING = (".cargo", ".cargo-checksum.json")
"""Hidden, but a crate cannot use its vendored dependencies without them."""
_NATIVE_STARTS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe")
"""How a compiled program begins on Linux, Windows and macOS."""


class File(NamedTuple):
    """The content of one file of a bot."""

    data: bytes
    executable: bool


Files = dict[str, File]
"""By path from the bot's folder, with forward slashes. A path that ends in one is an empty folder."""


class Listing(NamedTuple):
    """What a copy of a bot's folder holds, and what it lacks."""

    names: list[str]
    left_behind: list[str]
    """Each path, with the reason unless it is litter."""


class TooLargeError(ArenaError):
    """A bot has too many files or bytes."""


def is_litter_name(name: str) -> bool:
    """Hidden files, and what tools leave behind."""
    return (name.startswith(".") and name not in _VENDORING) or name in _LITTER


def is_litter(path: Path) -> bool:
    marks = TOOL_FOLDER_MARKS if os.path.isdir(path) else ()  # noqa: PTH112 (neither call ever raises)
    return is_litter_name(path.name) or any(os.path.exists(path / mark) for mark in marks)  # noqa: PTH110


def is_bad_name(error: OSError) -> bool:
    """Whether a file's name is to blame, and not this machine."""
    return error.errno in (errno.ENAMETOOLONG, errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.EINVAL, errno.EILSEQ)


def is_native(start: bytes) -> bool:
    return start.startswith(_NATIVE_STARTS)


def is_executable(path: Path) -> bool:
    return path.is_file() and (path.suffix.lower() == ".exe" if os.name == "nt" else os.access(path, os.X_OK))


def is_bulk(name: str) -> bool:
    """Whether a folder of this name is likely to hold a tool's downloads or output."""
    return name in ("node_modules", "build", "target", "out", "dist") or name.startswith("cmake-build")


def list_files(folder: Path) -> Listing:
    """If all of it does not fit, what tools have left in bulk is left behind."""
    with suppress(TooLargeError):
        listing = _walk(folder, spares_bulk=False)
        if sum((folder / name).stat().st_size for name in listing.names if not name.endswith("/")) <= MOST_BYTES:
            return listing
    return _walk(folder, spares_bulk=True)


def _walk(folder: Path, spares_bulk: bool) -> Listing:
    names: list[str] = []
    left_behind: list[str] = []
    empty: list[str] = []
    root = folder.resolve()
    folders: list[tuple[Path, tuple[Path, ...]]] = [(folder, (root,))]
    for parent, way in folders:  # the list grows as it is read
        before = len(names) + len(folders)
        for path in sorted(parent.iterdir()):
            name = path.relative_to(folder).as_posix() + "/" * path.is_dir()
            if is_litter(path):
                left_behind.append(name)
            elif reason := _NO_ROOM if spares_bulk and is_bulk(path.name) and path.is_dir() else _why_not(path, way):
                left_behind.append(f"{name} ({reason})")
            elif path.is_dir():
                folders.append((path, (*way, path.resolve())))
            else:
                names.append(name)
            if len(names) + len(folders) > MOST_FILES + 1:
                raise TooLargeError(f"{folder} holds more than {MOST_FILES:,} files; give the bot a folder of its own")
        if parent != folder and len(names) + len(folders) == before:
            empty.append(f"{parent.relative_to(folder).as_posix()}/")
    return Listing(sorted(names + empty), sorted(left_behind))


def _why_not(path: Path, way: tuple[Path, ...]) -> str | None:
    """`way` has the real folders that lead to it, from the bot's own."""
    linked_folder = path.is_symlink() and path.is_dir()
    if not path.exists():
        return "a link to nothing"
    if linked_folder and not path.resolve().is_relative_to(way[0]):
        return "a link to outside the bot's folder"
    if linked_folder and any(folder.is_relative_to(path.resolve()) for folder in way):
        return "a link to a folder that holds it"
    if not (path.is_dir() or path.is_file()):
        return "no plain file"
    if path.is_file() and is_database_file(path):
        return "the arena's own database"
    return None if os.access(path, os.R_OK) or path.is_file() else "it cannot be read"


def read_files(folder: Path, names: Iterable[str]) -> Files:
    files: Files = {}
    room = MOST_BYTES
    for name in names:
        path = folder / name
        if name.endswith("/"):
            files[name] = File(b"", False)
            continue
        if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
            raise ArenaError(f"{path} is no plain file, or links outside the bot's folder; put a copy in its place")
        try:
            with path.open("rb") as file:
                data = file.read(min(room, path.stat().st_size) + 1)
        except OSError as error:
            raise ArenaError(f"cannot read {path}: {error.strerror}; check its permissions") from None
        room -= len(data)
        if room < 0:
            raise TooLargeError(
                f"with {path} the bot is larger than {MOST_BYTES >> 20} MB; remove what it does not need"
            )
        files[name] = File(data, bool(path.stat().st_mode & 0o100))
    return files


def write_files(files: Files, folder: Path) -> None:
    for name, file in files.items():
        path = folder / name
        if name.endswith("/"):
            path.mkdir(parents=True, exist_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.data)
            path.chmod(0o755 if file.executable else 0o644)


def room_taken(folder: Path, if_unknown: int = 0) -> int:
    """The bytes that a folder's contents take, each in whole pages. `if_unknown` is for each that cannot be seen."""
    total, waiting = 0, [str(folder)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as listing:
                for each in listing:
                    with suppress(FileNotFoundError):
                        size = 0 if each.is_dir(follow_symlinks=False) else each.stat(follow_symlinks=False).st_size
                        total += max(1, -(-size // mmap.PAGESIZE)) * mmap.PAGESIZE
                        waiting += [each.path] * each.is_dir(follow_symlinks=False)
        except OSError as error:
            total += 0 if isinstance(error, FileNotFoundError | NotADirectoryError) else if_unknown
    return total


def digest(files: Files, *further: object) -> str:
    listing = {name: hashlib.sha256(file.data).hexdigest() for name, file in files.items()}
    return hashlib.sha256(json.dumps([listing, *further], sort_keys=True).encode()).hexdigest()
