"""The teacher's table of a ladder, with a row for each student, and giving one of them more time."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from arena.core.errors import ArenaError
from arena.course.enrolment import entrant_called, is_enrolled, members_called
from arena.people.student import Member, Student
from arena.results.records.deadlines import Due, in_utc, stamp
from arena.results.records.ladder import LadderSettings, Version, counting, playing
from arena.results.stats.intervals import Estimate
from arena.results.store import aliases, roster, sanctions, versions
from arena.results.store.changes import note_change
from arena.results.store.database import Database
from arena.results.store.extensions import all_extensions, deadlines_in, set_extension
from arena.results.store.ratings import all_ratings, listed_ratings

_VERDICTS = {"waiting": "being checked", "stale": "being checked", "good": "passed", "failed": "failed"}


class Row(NamedTuple):
    """One student."""

    name: str
    """Their entrant's public name."""
    status: str
    student: str
    email: str
    alias: str
    id: str
    team: str
    version: int | None = None
    """The one that was handed in last."""
    verdict: str = "nothing yet"
    handed_in: str | None = None
    playing: int | None = None
    rating: float | None = None
    rank: int | None = None
    late_days: int | None = None
    """Of the version that would be marked."""
    extension: str | None = None


OF_ANY_ROSTER = Row._fields[: Row._fields.index("version")]


def students_of(database: Database) -> list[Member]:
    """Those on the roster, and those whose entry has come through a ladder's folder alone, with its name for a key."""
    enrolled, senders = roster.students(database), aliases.senders_of_folders(database)
    taken = {each.entrant.lower() for each in enrolled} | roster.staff_bots(database)
    owners = {each.owner for each in versions.versions_of(database) if each.owner.lower() not in taken}
    others = [
        Member(owner, owner, student, False)
        for owner in owners
        if not versions.hand_ins_of(database, owner, "upload")  # or its students have joined another team
        for student in senders.get(owner) or [Student.typed(owner)]
    ]
    return sorted([*enrolled, *others], key=lambda each: (each.entrant.lower(), each.student.name))


def table(database: Database, settings: LadderSettings | None) -> Iterator[tuple[Member, Row]]:
    sent = {owner.lower(): own for owner, own in versions.versions_by_owner(database).items()}
    deadlines, ratings = deadlines_in(database, settings), all_ratings(database)
    banned = sanctions.banned_names(database)
    listed, enrolled = listed_ratings(database), {each.key for each in roster.members(database)}
    ranks = listed.ranks_by_owner() if listed else {}
    for member in students_of(database) if settings else roster.students(database):
        name, student, due = member.entrant, member.student, deadlines.of(member.entrant)
        status = "active" if member.has_token else "revoked" if member.key in enrolled else "no token"
        row = Row(name, status, student.name, student.email, name, student.id, student.team)
        row = _with_versions(row, sent.get(name.lower(), []), due, ratings)._replace(rank=ranks.get(name.lower()))
        yield member, row._replace(verdict="banned") if name.lower() in banned else row


def _with_versions(row: Row, own: Sequence[Version], due: Due, ratings: Mapping[str, Estimate]) -> Row:
    row = row._replace(extension=stamp(due.extension))
    if not own:
        return row
    latest = own[-1]
    marked, plays = counting(own).get(latest.owner, latest), playing(own).get(latest.owner)
    return row._replace(
        version=latest.number,
        verdict=_VERDICTS[latest.state],
        handed_in=latest.received,
        playing=plays.number if plays else None,
        rating=round(ratings[plays.name][0], 3) if plays and plays.name in ratings else None,
        late_days=due.days_late(marked.received),
    )


def students_called(database: Database, text: str) -> list[Member]:
    """One student, or by its public name a whole entrant."""
    if is_enrolled(database, text):
        return members_called(database, [text])
    name = entrant_called(database, text).lower()
    return [each for each in students_of(database) if each.entrant.lower() == name] or members_called(database, [text])


def extend(
    database: Database, settings: LadderSettings, members: Sequence[Member], until: datetime | None, who: str = ""
) -> str:
    """Set these members' extension, or end it, and say what now holds for their entrant."""
    entrant = members[0].entrant
    if not settings.deadline:
        raise ArenaError("this ladder has no deadline, so nobody needs more time; set one in its file first")
    if entrant.lower() in roster.staff_names(database):
        raise ArenaError(f"{entrant} is staff, and has no deadline; name a student")
    if until and until <= settings.deadline:
        cause = f"{in_utc(until)} is not after the course's deadline, {in_utc(settings.deadline)}"
        raise ArenaError(f"{cause}; give a later time")
    with database.transaction():
        if not (until or all_extensions(database).keys() & {each.key.lower() for each in members}):
            is_teams = deadlines_in(database, settings).of(entrant).extension
            cure = f"it is a teammate's, so end theirs, or give {entrant}" if is_teams else "check the name"
            raise ArenaError(f"there is no extension of this student's to end; {cure}")
        for each in members:
            set_extension(database, each.key, until)
        did = f"extended {entrant}'s deadline to {in_utc(until)}" if until else f"ended an extension of {entrant}"
        note_change(database, did, who)
    due = deadlines_in(database, settings).of(entrant)
    return f"{entrant}'s deadline is now {in_utc(due.deadline or settings.deadline)}"
