"""Removing one student for good from a database and from the cache. Their games stay, under their alias."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.core.errors import ArenaError
from arena.core.text import listed, printable
from arena.course.enrolment import is_enrolled, members_called
from arena.launch import cache
from arena.people.register import Register
from arena.people.student import Member, Student
from arena.results.store import aliases, roster, versions
from arena.results.store.changes import note_change
from arena.results.store.database import Database, is_database_file
from arena.results.store.extensions import all_extensions, set_extension
from arena.results.store.games import has_played
from arena.results.store.runs import contest_run, ladder_run

_VERSION = "owner || ':v' || number"
_PLACES = (
    "SELECT 'the stored file or results of run ' || id FROM runs WHERE instr(settings || coalesce(outcome, ''), ?)",
    "SELECT 'the log of changes' FROM changes WHERE instr(who || ' ' || what, ?)",
    "SELECT 'the roster''s row for a student of ' || entrant FROM members WHERE instr(student, ?)",
    "SELECT 'the list of who sent ' || alias FROM aliases WHERE instr(key || title || senders, ?)",
    f"SELECT 'a file of ' || {_VERSION} FROM files JOIN versions ON instr(versions.files, hash) "
    "WHERE hash IN (SELECT hash FROM files WHERE instr(CAST(data AS TEXT), ?))",
    f"SELECT 'the check or a file''s name of ' || {_VERSION} FROM versions WHERE instr(report || bot || files, ?)",
    f"SELECT 'the output of ' || {_VERSION} FROM incidents JOIN versions ON version = versions.id "
    "WHERE instr(errors, ?)",
)
"""Each gives, in words, the places that have a text."""


class Erased(NamedTuple):
    """What an erasure did."""

    student: Student
    entrant: str
    staying: int
    """How many teammates there are. With any, the versions are theirs, and stay."""
    versions: int
    came_by_folder: bool
    kept_in: list[str]
    """Where in the database their name or address still is."""
    also_in: list[Path]
    """The databases beside it that have them, such as its backups, its final and its marks."""
    is_in_records: bool
    """Whether games or versions are recorded under the entrant's name."""


def erase(database: Database, text: str) -> Erased:
    """For the database's sole writer. The first scrub shows that the second can be done, before the name is gone."""
    entrant, leaving, staying = _meant(database, text)
    own = [] if staying else versions.versions_of(database, entrant)
    played = (contest.terms.entries if (contest := contest_run(database)) else {}).get(entrant)
    came_by_folder = bool(ladder_run(database) and versions.hand_ins_of(database, entrant, "folder"))
    database.scrub()
    cache.forget([*(each.digest for each in own), *([played] if played and not staying else [])])
    cache.forget_all_strays()
    with database.transaction():
        _pass_extension_on(database, leaving, staying)
        if roster.lists(database, entrant):
            roster.remove(database, leaving)
        was_listed = entrant in aliases.senders_of_folders(database)
        aliases.forget(database, entrant, [each.student for each in staying if was_listed])
        if not staying:
            versions.erase(database, entrant)
        note_change(database, "erased a student")
    database.scrub()
    student, is_in_records = leaving.student, bool(own) or has_played(database, entrant)
    kept_in, also_in = _places_with(database, student), list(_neighbours_with(database.path, student))
    return Erased(student, entrant, len(staying), len(own), came_by_folder, kept_in, also_in, is_in_records)


def _pass_extension_on(database: Database, leaving: Member, staying: list[Member]) -> None:
    """Their teammates' work must not become late."""
    extensions = all_extensions(database)
    if until := extensions.get(leaving.key.lower()):
        set_extension(database, leaving.key, None)
        for each in staying:
            set_extension(database, each.key, max(until, extensions.get(each.key.lower(), until)))


def _meant(database: Database, text: str) -> tuple[str, Member, list[Member]]:
    """Their entrant, the one who leaves it, and those who stay."""
    enrolled = roster.members(database)
    if is_enrolled(database, text):
        everyone, found = enrolled, members_called(database, [text])
    else:
        senders = {each.owner: [Student.typed(each.owner)] for each in versions.versions_of(database)}
        senders |= aliases.senders_of_folders(database)
        everyone = [Member(name, name, each, False) for name, own in senders.items() for each in own]
        rows = Register([each.student for each in everyone]).called(text)
        names = {text.lower(), *aliases.of_folder(database, text)}
        found = [everyone[row] for row in rows] or [each for each in everyone if each.entrant.lower() in names]
        if on_roster := [each for each in enrolled if each.entrant in {member.entrant for member in found}]:
            everyone, found = enrolled, on_roster  # the text was the name of their folder
    if not found:
        raise ArenaError(f"{printable(text, 60)} is not in {database.path}, so nothing was erased; check the name")
    if len(found) > 1:
        who = listed([each.student.email or each.student.name for each in found])
        raise ArenaError(f"'{printable(text, 60)}' is {len(found)} students, so nothing was erased; give one of {who}")
    entrant = found[0].entrant
    return entrant, found[0], [each for each in everyone if each.entrant == entrant and each != found[0]]


def _students_in(database: Database) -> list[Student]:
    senders = (each for own in aliases.senders_of_folders(database).values() for each in own)
    return [*(each.student for each in roster.members(database)), *senders]


def _places_with(database: Database, student: Student) -> list[str]:
    """A name that a namesake has is theirs."""
    has_namesake = any(each.name == student.name for each in _students_in(database))
    words = [each for each in (student.email, student.name * (not has_namesake)) if len(each) > 3]
    spellings = {each for word in words for each in (word, json.dumps(word)[1:-1])}
    return sorted({place for asked in _PLACES for each in spellings for (place,) in database.query(asked, each)})


def _neighbours_with(path: Path, student: Student) -> Iterator[Path]:
    for other in sorted(path.parent.glob("*.db")):
        with suppress(ArenaError, OSError):
            if not other.samefile(path) and is_database_file(other):
                with Database(other) as database:
                    known = {(each.name, each.email, each.id) for each in _students_in(database)}
                if (student.name, student.email, student.id) in known:
                    yield other
