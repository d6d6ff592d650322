"""The tables of each format of the database.

A migration only adds tables. Each stored game and summary shows by its own shape which format wrote it, so no row is
ever rewritten, and an old database is read just as it is.
"""

import sqlite3

from arena.results.store.hashes import seal_all

APPLICATION_ID = 0x43415244  # "CARD"

_MIGRATIONS = (
    (
        """CREATE TABLE runs (
            id INTEGER PRIMARY KEY, kind TEXT NOT NULL, started TEXT NOT NULL, secret BLOB NOT NULL,
            settings TEXT NOT NULL, outcome TEXT)""",
        "CREATE TABLE players (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE)",
        "CREATE TABLE games (id INTEGER PRIMARY KEY, details TEXT NOT NULL, moves BLOB NOT NULL)",
        "CREATE TABLE summaries (arrival INTEGER PRIMARY KEY, summary BLOB NOT NULL)",
        "CREATE TABLE roster (name TEXT PRIMARY KEY COLLATE NOCASE, digest BLOB)",
    ),
    (
        "CREATE TABLE rule_sets (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)",
        # Some databases of format 1 have these two already.
        """CREATE TABLE IF NOT EXISTS sanctions (
            name TEXT PRIMARY KEY COLLATE NOCASE, banned INTEGER NOT NULL, hidden INTEGER NOT NULL)""",
        "CREATE TABLE IF NOT EXISTS kicks (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, removed INTEGER)",
        """CREATE TABLE versions (
            id INTEGER PRIMARY KEY, owner TEXT NOT NULL COLLATE NOCASE, number INTEGER NOT NULL, digest TEXT NOT NULL,
            code TEXT NOT NULL, received TEXT NOT NULL, state TEXT NOT NULL, size INTEGER NOT NULL,
            report TEXT NOT NULL, bot TEXT NOT NULL, files TEXT NOT NULL, UNIQUE (owner, digest))""",
        "CREATE TABLE files (hash TEXT PRIMARY KEY, data BLOB NOT NULL)",
        "CREATE TABLE hand_ins (id INTEGER PRIMARY KEY, version INTEGER NOT NULL, at TEXT NOT NULL, way TEXT NOT NULL)",
        "CREATE INDEX hand_ins_by_version ON hand_ins (version)",
        """CREATE TABLE incidents (
            id INTEGER PRIMARY KEY, version INTEGER NOT NULL, game INTEGER NOT NULL, seat INTEGER NOT NULL,
            text TEXT NOT NULL, errors TEXT NOT NULL)""",
        "CREATE INDEX incidents_by_version ON incidents (version)",
        "CREATE TABLE ratings (player TEXT PRIMARY KEY, rating REAL NOT NULL, low REAL NOT NULL, high REAL NOT NULL)",
    ),
    (
        """CREATE TABLE hashes (
            kind TEXT NOT NULL, row INTEGER NOT NULL, hash BLOB NOT NULL, PRIMARY KEY (kind, row)) WITHOUT ROWID""",
        "CREATE TABLE certificate (certificate TEXT NOT NULL, key TEXT NOT NULL)",
        "CREATE TABLE remarks (player TEXT PRIMARY KEY, remark TEXT NOT NULL)",
        """CREATE TABLE members (
            name TEXT PRIMARY KEY COLLATE NOCASE, entrant TEXT NOT NULL COLLATE NOCASE, student TEXT NOT NULL)""",
        "CREATE INDEX members_by_entrant ON members (entrant)",
        "CREATE TABLE aliases (key TEXT PRIMARY KEY, alias TEXT NOT NULL, title TEXT NOT NULL, senders TEXT NOT NULL)",
        "CREATE TABLE staff (name TEXT PRIMARY KEY COLLATE NOCASE)",
        "CREATE TABLE extensions (name TEXT PRIMARY KEY COLLATE NOCASE, until TEXT NOT NULL)",
        "CREATE TABLE changes (id INTEGER PRIMARY KEY, at TEXT NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL)",
    ),
)
"""Entry n takes a database from format n to n + 1. Released entries never change."""
FORMAT = len(_MIGRATIONS)
HASHED_FROM = 3


def migrate(sql: sqlite3.Connection, version: int, to: int = FORMAT) -> None:
    """Within the caller's transaction."""
    for statements in _MIGRATIONS[version:to]:
        for statement in statements:
            sql.execute(statement)
    if version < HASHED_FROM:
        seal_all(sql)
    sql.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    sql.execute(f"PRAGMA user_version = {to}")
