"""More time for single students. An extension is kept under its student's key, so it follows them into a team."""

from datetime import datetime

from arena.results.records.deadlines import Deadlines, stamp
from arena.results.records.ladder import LadderSettings
from arena.results.store import roster
from arena.results.store.database import DamageError, Database
from arena.results.store.hashes import resealing


def set_extension(database: Database, key: str, until: datetime | None) -> None:
    """Within the caller's transaction. An entrant that is on no roster has its name for a key."""
    with resealing(database.sql, "extensions"):
        database.query("DELETE FROM extensions WHERE name = ?", key)
        if until:
            database.query("INSERT INTO extensions VALUES (?, ?)", key, stamp(until))


def all_extensions(database: Database) -> dict[str, datetime]:
    """By key, in lower case."""
    rows = database.query_if_there("extensions", "SELECT * FROM extensions")
    try:
        return {key.lower(): datetime.fromisoformat(until) for key, until in rows}
    except (ValueError, TypeError, AttributeError):
        raise DamageError("the list of extensions", database.path) from None


def deadlines_in(database: Database, settings: LadderSettings | None) -> Deadlines:
    """A team has the latest of its members' extensions."""
    if settings is None or settings.deadline is None:
        return Deadlines(None, None, {}, frozenset())
    by_time = sorted(all_extensions(database).items(), key=lambda each: each[1])
    extensions = {roster.entrant_of(database, key).lower(): until for key, until in by_time}
    return Deadlines(settings.deadline, settings.late_until, extensions, roster.staff_names(database))
