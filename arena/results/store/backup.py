"""Copying a database as it stood at one moment, whatever is writing to it."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from arena.core.errors import ArenaError, CheckError
from arena.core.system import sync
from arena.core.text import start_of
from arena.results.store.database import SIDE_FILE, DamageError, Database, StoreError
from arena.results.store.games import game_ids, get_game, last_id
from arena.results.store.runs import all_runs
from arena.results.store.soundness import check_sound, is_hashed

_NO_LOG = b"\x01\x01"
"""Bytes 18 and 19 of an SQLite file that has no write-ahead log. Whatever stores games in a database gives it one."""
_DRAFT = ".arena-backup-"


def back_up(database: Database, target: Path) -> int:
    """Write one self-contained file, which appears sound and whole or not at all, and say how many games it holds."""
    _check_target(database, target)
    with _draft_beside(target) as draft:
        _copy(database, draft)
        with Database(draft) as copy:
            copy.path = database.path  # which is where any damage lies
            check_sound(copy)
            if not is_hashed(copy):
                _check_unhashed_games(copy, target)
            games = len(game_ids(copy))
        sync(draft)
        draft.replace(target)
        sync(target.parent)
    return games


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """In a folder that is locked while it is in use, so that the next backup can tell what a killed one has left."""
    from filelock import FileLock

    for left in target.parent.glob(f"{_DRAFT}*"):
        with suppress(OSError):
            with FileLock(left / "lock", blocking=False):
                pass
            shutil.rmtree(left)
    with (
        tempfile.TemporaryDirectory(prefix=_DRAFT, dir=target.parent, ignore_cleanup_errors=True) as folder,
        FileLock(Path(folder, "lock")),
    ):
        (draft := Path(folder, "copy.db")).touch(0o600)
        yield draft


def _copy(database: Database, draft: Path) -> None:
    try:
        with closing(sqlite3.connect(draft)) as copy:
            database.sql.backup(copy)  # in one step, which is one snapshot, and holds up no writer
            copy.execute("PRAGMA journal_mode = DELETE")
    except sqlite3.OperationalError as error:
        cure = "check the free space and the permissions there"
        raise StoreError(f"cannot copy {database.path} to {draft.parent.parent}: {error}; {cure}") from None
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        raise DamageError("a page", database.path) from None


def _check_unhashed_games(copy: Database, target: Path) -> None:
    """Each game of an earlier format must be as it is in the backup that would be lost, or else follow the rules."""
    row, ids = "SELECT details, moves FROM games WHERE id = ?", game_ids(copy)
    if target.exists():
        with Database(target) as earlier:
            for number in (known := game_ids(earlier)):
                if earlier.query(row, number) != copy.query(row, number):
                    cure = "keep both, and run `arena verify` on each"
                    raise CheckError(f"game {number} in {copy.path} is not as in {target}, so one is damaged; {cure}")
        ids -= known
    for number in sorted(ids):
        get_game(copy, number)


def _check_target(database: Database, target: Path) -> None:
    """Only an earlier backup of the same database is replaced, so that swapped arguments destroy nothing."""
    if not target.parent.is_dir():
        raise ArenaError(f"there is no folder {target.parent}; make it, or choose another place for the backup")
    if SIDE_FILE.search(target.name):
        raise ArenaError(f"{target} is named like a file that a database keeps beside it; end the name in .db")
    if not os.path.lexists(target):
        if any(Path(f"{target}{suffix}").exists() for suffix in ("-wal", "-journal")):
            raise ArenaError(f"another database has left its log beside {target}; choose another name for the backup")
        return
    # The database itself must not be opened as a plain file: closing that would drop this process's SQLite locks.
    if target.is_file() and not target.samefile(database.path) and start_of(target, 20)[18:] == _NO_LOG:
        with suppress(ArenaError), Database(target) as earlier:
            theirs, ours = ([run[:4] for run in all_runs(each)] for each in (earlier, database))
            if theirs == ours[: len(theirs)] and last_id(earlier) <= last_id(database):
                return
        check_sound(database)  # which may be why the two do not match
    cure = f"name a new file, as in {Path('backups', 'arena-monday.db')}"
    raise ArenaError(f"{target} exists, and is no earlier backup of {database.path}; {cure}")
