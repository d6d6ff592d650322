"""The one command that may add games to a database."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from arena.core.system import POSIX, lock_exclusively
from arena.results.store.database import Database, StoreError

RETRY_SECONDS = 1.0
"""Between two attempts to store a game, while the database is locked or the disk is full."""


@contextmanager
def sole_writer(path: Path) -> Iterator[Database]:
    """The database, for the one server, match or contest that may add games to it. The claim dies with the process."""
    with Database(path, "write") as database, _claim(path) as claimed:
        if not claimed:
            raise StoreError(f"another arena is writing {path}; stop it first, or choose another --db")
        try:
            yield database
        finally:
            with suppress(StoreError):
                database.settle()


def has_writer(database: Database) -> bool:
    """Whether a server, a match or a contest is running on it."""
    with _claim(database.path) as claimed:
        return not claimed


@contextmanager
def _claim(path: Path) -> Iterator[bool]:
    """A lock on the write-ahead log, which exists while any connection is open, and on which SQLite keeps none.

    Windows has no such lock, so there a `.lock` file lies beside the database.
    """
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        try:
            if not POSIX:
                held.enter_context(FileLock(f"{path.resolve()}.lock", blocking=False))
            claimed = lock_exclusively(held.enter_context(Path(f"{path.resolve()}-wal").open("rb")).fileno())
        except Timeout:
            claimed = False
        except FileNotFoundError:  # a backup has no log until it is written to
            claimed = True
        yield claimed
