"""Copying a database as it stood at one moment, whatever is writing to it."""

import os
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from arena.errors import ArenaError
from arena.store.database import SIDE_FILE, DamageError, Database, StoreError
from arena.store.games import last_id
from arena.store.runs import all_runs
from arena.text import start_of

_NO_LOG = b"\x01\x01"
"""Bytes 18 and 19 of an SQLite file that has no write-ahead log. Whatever stores games in a database gives it one."""


def back_up(database: Database, target: Path) -> int:
    """Write one self-contained file, which appears whole or not at all, and say how many games it holds."""
    _check_target(database, target)
    descriptor, name = tempfile.mkstemp(".part", f"{target.name[:100]}.", target.parent)
    os.close(descriptor)
    draft = Path(name)
    try:
        games = _copy(database, draft)
        draft.replace(target)
    finally:
        for suffix in ("", "-journal", "-wal", "-shm"):
            Path(f"{draft}{suffix}").unlink(missing_ok=True)
    return games


def _copy(database: Database, draft: Path) -> int:
    try:
        with closing(sqlite3.connect(draft)) as copy:
            database.sql.backup(copy)  # in one step, which is one snapshot, and holds up no writer
            copy.execute("PRAGMA journal_mode = DELETE")
            if copy.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
                return int(copy.execute("SELECT count(*) FROM games").fetchone()[0])
    except sqlite3.OperationalError as error:
        cure = "check the free space and the permissions there"
        raise StoreError(f"cannot copy {database.path} to {draft.parent}: {error}; {cure}") from None
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        pass
    raise DamageError("a page", database.path)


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
    cure = f"name a new file, as in {Path('backups', 'arena-monday.db')}"
    raise ArenaError(f"{target} exists, and is no earlier backup of {database.path}; {cure}")
