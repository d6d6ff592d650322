"""The cache: builds and copies of entries, each in a folder named after its content. All of it can be made again."""

import errno
import getpass
import hashlib
import json
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from arena.core.errors import ArenaError, MachineError
from arena.core.system import is_ours, sync_tree

KEPT_DAYS = 30
ENVIRONMENTS, ENTRIES, BUILDS = "packages", "entries", "builds"
_FAMILY = 16
"""So many characters of an entry's digest begin the name of each of its builds."""
_CONTENT, _SEAL = "content", "seal.json"
_used: set[Path] = set()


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


def cached(kind: str, key: str, fill: Callable[[Path], object], unchanging: bool = True) -> Path:
    """The folder for `key`. If there is none, or it is damaged, `fill` makes it, and it appears whole or not at all.

    Unless it is `unchanging`, its files only have to be there.
    """
    if is_whole(folder := place_of(kind, key)):
        return folder
    home = folder.parent
    cache_root().mkdir(0o700, parents=True, exist_ok=True)
    home.parent.mkdir(exist_ok=True)
    _prune(home.parent)
    draft = Path(tempfile.mkdtemp(dir=home.parent, prefix="draft-"))
    try:
        (draft / folder.name).mkdir()
        fill(draft / folder.name)
        _seal(draft / folder.name, unchanging)
        while not (_moved(draft, home) or is_whole(folder)):  # another process may get there first
            _discard(home)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder


def place_of(kind: str, key: str) -> Path:
    """Version 2.0.0, which may share the cache, would take a folder named by the key alone for the content."""
    return cache_root() / kind / f"{key}.sealed" / _CONTENT


def key_under(source: Path, key: str) -> str:
    """For what is made from this folder. If that is an entry's in the cache, or a build of one, `forget` finds it."""
    kind, home, *_ = *(source.relative_to(cache_root()).parts if source.is_relative_to(cache_root()) else ()), "", ""
    return f"{home[:_FAMILY]}-{key}" if kind in (ENTRIES, BUILDS) else key


def forget(digests: Collection[str]) -> None:
    """Remove these entries, and all that was built from them."""
    families = {digest[:_FAMILY] for digest in digests}
    for kind in (ENTRIES, BUILDS) if families else ():
        _clear(kind, lambda name: name[:_FAMILY] in families)


def forget_all_strays() -> None:
    """Remove all that may hold someone's name, code or output, but for the entries and their own builds."""
    families = {path.name[:_FAMILY] for path in cache_root().glob(f"{ENTRIES}/*.sealed")}
    for kind in (ENTRIES, BUILDS):
        _clear(kind, lambda name: name[:_FAMILY] not in families)
    for kind in ("downloads", "faults", "temporary"):
        _clear(kind, lambda _: True)


def _clear(kind: str, is_unwanted: Callable[[str], bool]) -> None:
    for folder in list(cache_root().glob(f"{kind}/*")):
        if is_unwanted(folder.name):
            _discard(folder)


def is_whole(folder: Path, by_content: bool = True) -> bool:
    """Whether a folder of the cache is as it was made. If so it counts as used, and is not pruned."""
    with suppress(OSError, ValueError, AttributeError):
        hashes = json.loads(folder.with_name(_SEAL).read_bytes())
        if all(
            _hash_of(folder / name) == known if known and by_content else os.path.lexists(f"{folder}/{name}")
            for name, known in hashes.items()
        ):
            os.utime(folder.parent)
            return True
    return False


def note_use(paths: Iterable[Path]) -> None:
    """Keep those that are in the cache from being pruned, and remember them for `check_used`."""
    root = cache_root().parts
    for parts in {path.parts[len(root) : len(root) + 3] for path in paths if path.parts[: len(root)] == root}:
        if parts[2:] == (_CONTENT,):
            _used.add(folder := Path(*root, *parts))
            with suppress(OSError):
                os.utime(folder.parent)


def check_used(went_wrong: bool) -> None:
    """Raise if what has been used since the last call is no longer whole, so that no bot is blamed for that.

    Contents, and the very many files of an environment, are looked at only if something `went_wrong`.
    """
    used = [folder for folder in _used if went_wrong or folder.parts[-3] != ENVIRONMENTS]
    _used.clear()
    if lost := next((folder for folder in used if not is_whole(folder, went_wrong)), None):
        raise MachineError(f"{lost.parent} was deleted or damaged while it was in use")


def _seal(folder: Path, unchanging: bool) -> None:
    """Put all of it on the disk, with a list of it."""
    hashes: dict[str, str | None] = {".": None}
    for parent, folders, names in os.walk(folder):
        for path in (Path(parent, name) for name in (*folders, *names)):
            is_plain = not path.is_symlink() and path.is_file()
            hashes[path.relative_to(folder).as_posix()] = _hash_of(path) if is_plain and unchanging else None
    folder.with_name(_SEAL).write_text(json.dumps(hashes), encoding="ascii")
    sync_tree(folder.parent)


def _hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _moved(draft: Path, home: Path) -> bool:
    """False if the place is taken."""
    try:
        draft.rename(home)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise
        return False
    return True


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """One that a killed process leaves behind is removed as anything unused is."""
    cache_root().mkdir(0o700, parents=True, exist_ok=True)
    (shelf := cache_root() / "temporary").mkdir(exist_ok=True)
    _prune(shelf)
    with tempfile.TemporaryDirectory(dir=shelf, ignore_cleanup_errors=True) as place:
        yield Path(place)


def _prune(shelf: Path) -> None:
    for folder in shelf.iterdir():
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - KEPT_DAYS * 86400:
                _discard(folder)


def _discard(folder: Path) -> None:
    """It is gone in one step, so that nobody finds a part of it."""
    with suppress(FileNotFoundError):
        shutil.rmtree(folder.rename(folder.with_name(f"stale-{secrets.token_hex(8)}")), ignore_errors=True)
