"""The roster: who may play on a server. Only a token's hash is kept.

A token is 128 random bits, so a plain SHA-256 leaves nothing to guess. A revoked name keeps its row, so that revoking
the last token does not open the server to everyone.
"""

import hashlib
import hmac
import secrets
from collections.abc import Callable, Sequence

from arena.errors import ArenaError
from arena.store.database import Database
from arena.store.hashes import resealing

MOST_ENTRANTS = 20_000


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def issue(database: Database, names: Sequence[str], deliver: Callable[[dict[str, str]], None]) -> None:
    """Make a token for each name that has none. They are kept only if `deliver` returns."""
    with database.transaction() as sql:
        holders = {name.lower() for name, active in entrants(database) if active}
        tokens = {name: f"arena_{secrets.token_hex(16)}" for name in names if name.lower() not in holders}
        if len(holders) + len(tokens) > MOST_ENTRANTS:
            raise ArenaError(f"a roster holds at most {MOST_ENTRANTS:,} tokens; revoke some first")
        with resealing(sql, "roster"):
            rows = [(name, _digest(token)) for name, token in tokens.items()]
            sql.executemany("REPLACE INTO roster VALUES (?, ?)", rows)
        deliver(tokens)


def revoke(database: Database, names: Sequence[str]) -> None:
    with database.transaction() as sql, resealing(sql, "roster"):
        for name in names:
            if not sql.execute("UPDATE roster SET digest = NULL WHERE name = ?", (name,)).rowcount:
                raise ArenaError(f"{name} is not on the roster, so nothing was revoked; see `arena roster list`")


def entrants(database: Database) -> list[tuple[str, bool]]:
    """Each name, and whether it has a token."""
    return [(name, digest is not None) for name, digest in database.query("SELECT * FROM roster ORDER BY name")]


def in_force(database: Database) -> bool:
    return bool(database.query("SELECT 1 FROM roster LIMIT 1"))


def lists(database: Database, name: str) -> bool:
    """Whether the name is on it, revoked or not."""
    return bool(database.query("SELECT 1 FROM roster WHERE name = ?", name))


def holder(database: Database, token: str) -> str | None:
    """The name whose token this is."""
    return next((name for (name,) in database.query("SELECT name FROM roster WHERE digest = ?", _digest(token))), None)


def admits(database: Database, name: str | None, token: str | None) -> bool:
    """Whether the token is this name's or, with no name, anyone's. With no roster, everyone is admitted."""
    if not in_force(database):
        return True
    if name is None:
        rows = database.query("SELECT digest FROM roster")
    else:
        rows = database.query("SELECT digest FROM roster WHERE name = ?", name)
    offered = _digest(token or "")
    return sum(hmac.compare_digest(offered, digest or b"") for (digest,) in rows or [(None,)]) > 0
