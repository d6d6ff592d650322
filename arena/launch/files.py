"""A bot's files as values: read once, hashed, and written out again here or on another machine."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError

MOST_FILES = 2000
MOST_BYTES = 64 << 20
_LITTER = ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")
_DATABASES = (".db", ".db-wal", ".db-shm", ".db.lock")


class File(NamedTuple):
    data: bytes
    executable: bool


Files = dict[str, File]
"""By path from the bot's folder, with forward slashes."""


def is_litter(path: Path) -> bool:
    """Hidden files, and what tools leave behind."""
    if path.name.startswith(".") or path.name in _LITTER or path.name.endswith(_DATABASES):
        return True
    return path.is_dir() and any((path / mark).exists() for mark in ("pyvenv.cfg", "CACHEDIR.TAG"))


def list_files(folder: Path) -> list[str]:
    found: list[str] = []
    for count, (parent, folders, files) in enumerate(os.walk(folder)):
        folders[:] = [name for name in folders if not is_litter(Path(parent, name))]
        paths = (Path(parent, name) for name in files)
        found += [path.relative_to(folder).as_posix() for path in paths if not is_litter(path)]
        if len(found) + count > MOST_FILES:
            raise ArenaError(f"{folder} holds more than {MOST_FILES:,} files; give the bot a folder of its own")
    return sorted(found)


def read_files(folder: Path, names: Iterable[str]) -> Files:
    files: Files = {}
    room = MOST_BYTES
    for name in names:
        path = folder / name
        if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
            raise ArenaError(f"{path} is no plain file, or links outside the bot's folder; put a copy in its place")
        try:
            with path.open("rb") as file:
                data = file.read(room + 1)
        except OSError as error:
            raise ArenaError(f"cannot read {path}: {error.strerror}; check its permissions") from None
        room -= len(data)
        if room < 0:
            raise ArenaError(f"with {path} the bot is larger than {MOST_BYTES >> 20} MB; remove what it does not need")
        files[name] = File(data, bool(path.stat().st_mode & 0o100))
    return files


def write_files(files: Files, folder: Path) -> None:
    for name, file in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.data)
        path.chmod(0o755 if file.executable else 0o644)


def digest(files: Files, *further: object) -> str:
    listing = {name: hashlib.sha256(file.data).hexdigest() for name, file in files.items()}
    return hashlib.sha256(json.dumps([listing, *further], sort_keys=True).encode()).hexdigest()
