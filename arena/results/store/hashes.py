"""A hash of each row that results rest on, so that a changed byte is noticed. Formats before 3 have none."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, get_args

Table = Literal["games", "summaries", "players", "rule_sets", "runs", "versions", "hand_ins", "changes"]
_COLUMNS: dict[Table, str] = {
    "games": "details moves",
    "summaries": "summary",
    "players": "name",
    "rule_sets": "name",
    "runs": "kind started secret settings outcome",
    "versions": "owner number digest code received bot files",
    "hand_ins": "version at way",
    "changes": "at who what",
}
SmallTable = Literal["roster", "members", "aliases", "staff", "extensions", "sanctions", "certificate"]
"""Their rows have no lasting numbers, so each has one hash for all of them, which is kept as that of row 0."""
_BYTES = 16


def seal(sql: sqlite3.Connection, table: Table, row: int | None) -> int:
    """Within the transaction that has just written the row. It gives the row's id back."""
    ((number, found),) = _hashes_now(sql, table, row or 0)
    sql.execute("REPLACE INTO hashes VALUES (?, ?, ?)", (table, number, found))
    return number


def seal_all(sql: sqlite3.Connection) -> None:
    for table in _COLUMNS:
        sql.executemany("REPLACE INTO hashes VALUES (?, ?, ?)", ((table, *each) for each in _hashes_now(sql, table)))
    for small in get_args(SmallTable):
        _seal_whole(sql, small)


@contextmanager
def resealing(sql: sqlite3.Connection, table: SmallTable) -> Iterator[None]:
    """Around a change, within its transaction. Damage from before it stays in view."""
    was_whole = _is_whole(sql, table)
    yield
    if was_whole:
        _seal_whole(sql, table)


def has_changed(sql: sqlite3.Connection, table: Table, row: int) -> bool:
    """False if its hash cannot be had, so that a sound row can be saved from a damaged database."""
    try:
        known = sql.execute("SELECT row, hash FROM hashes WHERE kind = ? AND row = ?", (table, row)).fetchall()
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return False
    return bool(known) and known != list(_hashes_now(sql, table, row))


def first_changed(sql: sqlite3.Connection) -> tuple[Table | SmallTable, int] | None:
    """A row that differs from its hash, has none, or is gone."""
    for table in _COLUMNS:
        known = sql.execute("SELECT row, hash FROM hashes WHERE kind = ? ORDER BY row", (table,))
        for now in _hashes_now(sql, table):
            if (then := known.fetchone()) != now:
                return table, min(now[0], then[0]) if then and type(then[0]) is int else now[0]
        if then := known.fetchone():
            return table, then[0]
    return next(((small, 0) for small in get_args(SmallTable) if not _is_whole(sql, small)), None)


def _seal_whole(sql: sqlite3.Connection, table: SmallTable) -> None:
    sql.execute("REPLACE INTO hashes VALUES (?, 0, ?)", (table, _hash_of_whole(sql, table)))


def _is_whole(sql: sqlite3.Connection, table: SmallTable) -> bool:
    return sql.execute("SELECT hash FROM hashes WHERE kind = ?", (table,)).fetchall() == [(_hash_of_whole(sql, table),)]


def _hash_of_whole(sql: sqlite3.Connection, table: SmallTable) -> bytes:
    rows = sorted(map(ascii, sql.execute(f"SELECT * FROM {table}")))
    return hashlib.sha256("".join(rows).encode()).digest()[:_BYTES]


def _hashes_now(sql: sqlite3.Connection, table: Table, row: int | None = None) -> Iterator[tuple[int, bytes]]:
    columns = ", ".join(f"typeof({name}), CAST({name} AS BLOB)" for name in _COLUMNS[table].split())
    which, wanted = ("ORDER BY rowid", []) if row is None else ("WHERE rowid = ?", [row])
    for number, *values in sql.execute(f"SELECT rowid, {columns} FROM {table} {which}", wanted):
        found = hashlib.sha256(b"%d" % number)
        for kind, data in zip(values[::2], values[1::2], strict=True):
            found.update(b" %s %d " % (kind.encode(), len(data or b"")) + (data or b""))
        yield number, found.digest()[:_BYTES]
