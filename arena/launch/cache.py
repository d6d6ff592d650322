"""The cache: builds and copies of entries, each in a folder named after its content. All of it can be made again."""

import getpass
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from arena.errors import ArenaError
from arena.system import is_ours

KEPT_DAYS = 30


@cache
def cache_root() -> Path:
    import platformdirs

    chosen = os.environ.get("ARENA_CACHE")
    candidates = [Path(chosen) if chosen else platformdirs.user_cache_path("card-arena", appauthor=False)]
    with suppress(OSError, KeyError, ImportError):
        candidates.append(Path(tempfile.gettempdir(), f"card-arena-{getpass.getuser()}"))
    for folder in candidates:
        with suppress(OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            if os.access(folder, os.W_OK) and (folder == candidates[0] or is_ours(folder)):
                return folder.resolve()
    raise ArenaError(f"cannot write to {candidates[0]}; set ARENA_CACHE to a folder that can be written")


def cached(kind: str, key: str, fill: Callable[[Path], object]) -> Path:
    """The folder for `key`. If there is none, `fill` makes it, and it appears whole or not at all."""
    folder = cache_root() / kind / key
    if folder.is_dir():
        folder.touch()
        return folder
    folder.parent.mkdir(exist_ok=True)
    _prune(folder.parent)
    draft = Path(tempfile.mkdtemp(dir=folder.parent, prefix="draft-"))
    try:
        fill(draft)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # or else another process got there first
                raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """One that a killed process leaves behind is removed as anything unused is."""
    (shelf := cache_root() / "temporary").mkdir(exist_ok=True)
    _prune(shelf)
    with tempfile.TemporaryDirectory(dir=shelf, ignore_cleanup_errors=True) as place:
        yield Path(place)


def _prune(shelf: Path) -> None:
    for folder in shelf.iterdir():
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - KEPT_DAYS * 86400:
                shutil.rmtree(folder.rename(folder.with_name(f"stale-{os.getpid()}")))
