"""The log of what staff have changed. It has public names alone, so that erasing a student leaves it whole."""

import getpass
from contextlib import suppress
from typing import NamedTuple

from arena.results.records.game import timestamp
from arena.results.store.database import Database
from arena.results.store.hashes import seal


class Change(NamedTuple):
    """One line of the log."""

    id: int
    at: str
    who: str
    what: str


def note_change(database: Database, what: str, who: str = "") -> None:
    """Within the transaction that makes it. With no `who`, it is the user of this command."""
    with suppress(OSError, KeyError, ImportError):
        who = who or f"{getpass.getuser()} (by command)"
    added = database.sql.execute("INSERT INTO changes VALUES (NULL, ?, ?, ?)", (timestamp(), who or "a command", what))
    seal(database.sql, "changes", added.lastrowid)


def changes_after(database: Database, known: int = 0) -> list[Change]:
    rows = database.query_if_there("changes", "SELECT * FROM changes WHERE id > ? ORDER BY id", known)
    return list(map(Change._make, rows))
