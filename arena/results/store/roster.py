"""The roster: who may play on a server. Only a token's hash is kept.

A token is 128 random bits, so a plain SHA-256 leaves nothing to guess. A revoked name keeps its row, so that revoking
the last token does not open the server to everyone.

Each row of `roster` is one student's, unless `staff` has its name. They play under that name, unless `members` gives
them a team or an alias.
"""

import hashlib
import hmac
import json
import secrets
import tomllib
from collections.abc import Iterable, Sequence

import msgspec

from arena.core.errors import ArenaError
from arena.people.student import MOST_STUDENTS, Member, Student
from arena.results.store.changes import note_change
from arena.results.store.database import DamageError, Database
from arena.results.store.hashes import resealing
from arena.results.store.runs import all_runs

_ERASED = "#"
"""The one row that stands for all who were erased, and so keeps the roster in force."""


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def members(database: Database) -> list[Member]:
    known = {name.lower(): rest for name, *rest in database.query_if_there("members", "SELECT * FROM members")}
    rows = database.query("SELECT * FROM roster WHERE name != ? ORDER BY name", _ERASED)
    return [_member(database, name, digest, known.get(name.lower())) for name, digest in rows]


def students(database: Database) -> list[Member]:
    """The members who are not staff."""
    staff = staff_names(database)
    return [each for each in members(database) if each.key.lower() not in staff]


def staff_names(database: Database) -> frozenset[str]:
    """In lower case. Each is a key, and a public name too."""
    return frozenset(name.lower() for (name,) in database.query_if_there("staff", "SELECT name FROM staff"))


def appoint(database: Database, staff: Iterable[Member]) -> None:
    """Within the caller's transaction."""
    with resealing(database.sql, "staff"):
        database.sql.executemany("INSERT OR IGNORE INTO staff VALUES (?)", [(each.key,) for each in staff])


def entrant_of(database: Database, key: str) -> str:
    rows = database.query_if_there("members", "SELECT entrant FROM members WHERE name = ?", key)
    return str(rows[0][0]) if rows else key


def holder(database: Database, token: str) -> Member | None:
    """The student whose token this is."""
    for name, digest in database.query("SELECT * FROM roster WHERE digest = ?", _digest(token)):
        rows = database.query_if_there("members", "SELECT entrant, student FROM members WHERE name = ?", name)
        return _member(database, name, digest, rows[0] if rows else None)
    return None


def _member(database: Database, name: str, digest: bytes | None, row: Sequence[str] | None) -> Member:
    try:
        student = msgspec.convert(json.loads(row[1]), Student) if row else Student.typed(name)
    except (ValueError, TypeError, msgspec.ValidationError):
        raise DamageError("the roster", database.path) from None
    return Member(name, row[0] if row else name, student, digest is not None)


def put(database: Database, changed: Iterable[Member]) -> None:
    """Within the caller's transaction. Tokens stay as they are."""
    with resealing(database.sql, "roster"), resealing(database.sql, "members"):
        for each in changed:
            database.query("INSERT OR IGNORE INTO roster VALUES (?, NULL)", each.key)
            database.query("REPLACE INTO members VALUES (?, ?, ?)", each.key, each.entrant, json.dumps(each.student))


def issue(database: Database, wanting: Sequence[Member]) -> dict[Member, str]:
    """Within the caller's transaction, make a token for each that has none."""
    tokens = {each: f"arena_{secrets.token_hex(16)}" for each in wanting if not each.has_token}
    if database.query("SELECT count(digest) FROM roster")[0][0] + len(tokens) > MOST_STUDENTS:
        raise ArenaError(f"a roster holds at most {MOST_STUDENTS:,} tokens; revoke some first")
    with resealing(database.sql, "roster"):
        rows = [(_digest(token), each.key) for each, token in tokens.items()]
        database.sql.executemany("UPDATE roster SET digest = ? WHERE name = ?", rows)
    return tokens


def revoke(database: Database, holders: Sequence[Member]) -> None:
    with database.transaction() as sql, resealing(sql, "roster"):
        sql.executemany("UPDATE roster SET digest = NULL WHERE name = ?", [(each.key,) for each in holders])
        for each in holders:
            note_change(database, f"revoked a token of {each.entrant}")


def remove(database: Database, member: Member) -> None:
    """Within the caller's transaction."""
    with resealing(database.sql, "roster"), resealing(database.sql, "members"), resealing(database.sql, "staff"):
        for table in ("roster", "members", "staff"):
            database.query(f"DELETE FROM {table} WHERE name = ?", member.key)
        database.query("INSERT OR IGNORE INTO roster VALUES (?, NULL)", _ERASED)


def has_erased(database: Database) -> bool:
    return bool(database.query("SELECT 1 FROM roster WHERE name = ?", _ERASED))


def in_force(database: Database) -> bool:
    return bool(database.query("SELECT 1 FROM roster LIMIT 1"))


def staff_bots(database: Database) -> frozenset[str]:
    """In lower case. With a roster, the staff's own, and all that have been under [bots] but for a student's."""
    if not in_force(database):
        return frozenset()
    files = {run.settings["file"] for run in all_runs(database) if run.kind == "ladder"}
    try:
        names = {name.lower() for text in files for name in tomllib.loads(text).get("bots", {})}
    except (ValueError, TypeError, AttributeError):
        raise DamageError("the ladder's file", database.path) from None
    return frozenset(name for name in names if not lists(database, name)) | staff_names(database)


def lists(database: Database, name: str) -> bool:
    """Whether an entrant of this name is on it, revoked or not."""
    return bool(_digests(database, name))


def admits(database: Database, name: str | None, token: str | None) -> bool:
    """Whether the token is of this entrant or, with no name, anyone's. With no roster, everyone is admitted."""
    if not in_force(database):
        return True
    rows = database.query("SELECT digest FROM roster") if name is None else _digests(database, name)
    offered = _digest(token or "")
    return sum(hmac.compare_digest(offered, digest or b"") for (digest,) in rows or [(None,)]) > 0


def _digests(database: Database, entrant: str) -> list[tuple[bytes | None]]:
    joined = "SELECT digest FROM members JOIN roster USING (name) WHERE entrant = ?"
    plays_as_another = database.query_if_there("members", "SELECT 1 FROM members WHERE name = ?", entrant)
    own = [] if plays_as_another else database.query("SELECT digest FROM roster WHERE name = ?", entrant)
    return [*own, *database.query_if_there("members", joined, entrant)]
