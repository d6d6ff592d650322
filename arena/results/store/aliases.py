"""Who is behind each alias. Games, versions and terms hold the alias alone, so nothing that reads those can leak."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence

import msgspec

from arena.core.text import printable
from arena.people.student import Provenance, Student
from arena.results.store import roster
from arena.results.store.database import DamageError, Database
from arena.results.store.hashes import resealing


def remember(database: Database, named: Mapping[str, Provenance]) -> None:
    """Within the caller's transaction. An entry that the organiser has named needs no row."""
    if rows := [(each.key, name, each.title, json.dumps(each.senders)) for name, each in named.items() if each.key]:
        with resealing(database.sql, "aliases"):
            database.sql.executemany("REPLACE INTO aliases VALUES (?, ?, ?, ?)", rows)


def forget(database: Database, alias: str, staying: Sequence[Student]) -> None:
    """Within the caller's transaction, all that says who is behind it, but for these senders."""
    with resealing(database.sql, "aliases"):
        database.query("DELETE FROM aliases WHERE alias = ?", alias)
        if staying:  # the old key and title may have any sender's name
            database.query("INSERT INTO aliases VALUES (?, ?, ?, ?)", f"#{alias}", alias, alias, json.dumps(staying))


def given(database: Database) -> dict[str, str]:
    """By the key of an entry's provenance."""
    return dict(database.query_if_there("aliases", "SELECT key, alias FROM aliases"))


def of_folder(database: Database, title: str) -> set[str]:
    return {
        alias for (alias,) in database.query_if_there("aliases", "SELECT alias FROM aliases WHERE title = ?", title)
    }


def senders_of_folders(database: Database) -> dict[str, list[Student]]:
    """By alias."""
    rows = database.query_if_there("aliases", "SELECT alias, senders FROM aliases")
    try:
        return {alias: msgspec.convert(json.loads(senders), list[Student]) for alias, senders in rows}
    except (ValueError, TypeError, msgspec.ValidationError):
        raise DamageError("the list of aliases", database.path) from None


def senders_behind(database: Database) -> dict[str, list[Student]]:
    """By public name, for those that are not their student's own."""
    members = defaultdict[str, list[Student]](list)
    for each in roster.members(database):
        if each.key != each.entrant:
            members[each.entrant].append(each.student)
    return senders_of_folders(database) | members


def who_is_who(database: Database) -> dict[str, str]:
    """For the teacher's own tables."""
    return {name: printable(" and ".join(each.name for each in own)) for name, own in senders_behind(database).items()}
