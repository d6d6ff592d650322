"""What `arena kick` keeps: names that are banned or hidden, and kicks on their way to a running server."""

from typing import Any, NamedTuple

from arena.core.errors import ArenaError
from arena.results.store.changes import note_change
from arena.results.store.database import Database
from arena.results.store.hashes import resealing

MOST_SANCTIONS = 20_000


class Sanction(NamedTuple):
    """How a server treats one name."""

    name: str
    banned: bool = False
    hidden: bool = False

    def __str__(self) -> str:
        banned, hidden = ("" if each else "not " for each in (self.banned, self.hidden))
        return f"{self.name} is {banned}banned, and is {hidden}hidden from the standings"


def sanction_on(database: Database, name: str) -> Sanction:
    rows = _query(database, "SELECT * FROM sanctions WHERE name = ?", name)
    return _sanction(*rows[0]) if rows else Sanction(name)


def all_sanctions(database: Database) -> list[Sanction]:
    return [_sanction(*row) for row in _query(database, "SELECT * FROM sanctions ORDER BY name")]


def hidden_names(database: Database) -> frozenset[str]:
    """In lower case."""
    return frozenset(each.name.lower() for each in all_sanctions(database) if each.hidden)


def banned_names(database: Database) -> frozenset[str]:
    """In lower case."""
    return frozenset(each.name.lower() for each in all_sanctions(database) if each.banned)


def set_sanction(database: Database, sanction: Sanction) -> None:
    with database.transaction() as sql, resealing(sql, "sanctions"):
        sql.execute("DELETE FROM sanctions WHERE name = ?", (sanction.name,))
        if sanction.banned or sanction.hidden:
            if sql.execute("SELECT count(*) FROM sanctions").fetchone()[0] >= MOST_SANCTIONS:
                raise ArenaError(f"at most {MOST_SANCTIONS:,} names can be banned or hidden; use a roster instead")
            sql.execute("INSERT INTO sanctions VALUES (?, ?, ?)", sanction)
        note_change(database, f"set that {sanction}")


def request_kick(database: Database, name: str) -> int:
    with database.transaction() as sql:
        return sql.execute("INSERT INTO kicks VALUES (NULL, ?, NULL)", (name,)).lastrowid or 0


def kicks_after(database: Database, kick_id: int) -> list[tuple[int, str]]:
    """The id and the name of each later request."""
    return _query(database, "SELECT id, name FROM kicks WHERE id > ? ORDER BY id", kick_id)


def answer_kick(database: Database, kick_id: int, removed: int) -> None:
    with database.transaction() as sql:
        sql.execute("UPDATE kicks SET removed = ? WHERE id = ?", (removed, kick_id))


def kick_answer(database: Database, kick_id: int) -> int | None:
    """How many connections the server removed, once it has."""
    return next((removed for (removed,) in _query(database, "SELECT removed FROM kicks WHERE id = ?", kick_id)), None)


def forget_kick(database: Database, kick_id: int) -> None:
    with database.transaction() as sql:
        sql.execute("DELETE FROM kicks WHERE id = ?", (kick_id,))


def _sanction(name: object, banned: object, hidden: object) -> Sanction:
    return Sanction(str(name), bool(banned), bool(hidden))


def _query(database: Database, statement: str, *values: object) -> list[Any]:
    return database.query_if_there("kicks", statement, *values)
