"""Looking over a whole database for damage."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from arena.core.errors import CheckError
from arena.results.store.database import DamageError, Database
from arena.results.store.hashes import first_changed
from arena.results.store.schema import HASHED_FROM, migrate

_IN_WORDS = {
    "games": "game {}",
    "runs": "the record of run {}",
    "versions": "the stored version {}",
    "roster": "the roster",
    "members": "the roster",
    "staff": "the roster",
    "extensions": "the list of extensions",
    "aliases": "the list of aliases",
    "sanctions": "the list of banned and hidden names",
    "certificate": "the arena's own certificate",
}


def check_sound(database: Database) -> None:
    """Raises `DamageError` at the first page, row or file that is not as it was written."""
    if database.query("PRAGMA integrity_check(1)") != [("ok",)]:
        raise DamageError("a page", database.path)
    if is_hashed(database):
        _check_tables(database)
        with database.translated():
            if changed := first_changed(database.sql):
                table, row = changed
                raise DamageError(_IN_WORDS.get(table, f"row {{}} of the table {table}").format(row), database.path)
    _check_files(database)


@contextmanager
def checked_for_damage(database: Database) -> Iterator[None]:
    """After other checks. If one of those fails, any damage is told too, so that it is not taken for cheating."""
    try:
        yield
    except DamageError:
        raise
    except CheckError as finding:
        try:
            check_sound(database)
        except DamageError as damage:
            raise CheckError(f"{finding}\nThe likely cause: {damage}") from None
        raise
    check_sound(database)


def is_hashed(database: Database) -> bool:
    """Either sign is enough, since the other may be what is damaged."""
    has_table = database.query("SELECT 1 FROM sqlite_master WHERE name = 'hashes'")
    return bool(has_table or database.query("PRAGMA user_version")[0][0] >= HASHED_FROM)


def _check_tables(database: Database) -> None:
    columns = "SELECT t.name, c.name, c.pk FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
    with closing(sqlite3.connect(":memory:")) as new:
        migrate(new, 0, HASHED_FROM)
        if not set(new.execute(columns)) <= set(database.query(columns)):
            raise DamageError("the list of tables", database.path)


def _check_files(database: Database) -> None:
    """A file is kept under its own hash, in every format."""
    for owner, number, listing in database.query_if_there("versions", "SELECT owner, number, files FROM versions"):
        with suppress(ValueError, TypeError, AttributeError):
            keys = [key for key, _ in json.loads(listing).values()]
            if all(database.query("SELECT 1 FROM files WHERE hash = ?", key) for key in keys):
                continue
        raise DamageError(f"a file of {owner}'s version {number}", database.path)
    for (key,) in database.query_if_there("files", "SELECT hash FROM files"):
        rows = database.query("SELECT data FROM files WHERE hash = ?", key)
        if not (rows and type(data := rows[0][0]) is bytes and hashlib.sha256(data).hexdigest() == key):
            named = database.query("SELECT owner, number FROM versions WHERE instr(files, ?)", key)
            whose = "".join(f" of {owner}'s version {number}" for owner, number in named[:1])
            raise DamageError(f"a file{whose}", database.path)
