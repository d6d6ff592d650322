"""From a ladder's database to the entries of its final, its marks or its audit: one version of each entrant."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.contest.entries import Entry, Finder, read_entry
from arena.contest.plan import Plan
from arena.contest.versions import bot_of, files_of
from arena.core.text import listed
from arena.launch.bots import Bot, started
from arena.launch.cache import temporary_folder
from arena.launch.files import digest, write_files
from arena.people.student import Provenance, Student
from arena.results.records.deadlines import Deadlines, Due, in_utc, stamp
from arena.results.records.game import timestamp
from arena.results.records.ladder import Version, counting
from arena.results.store import aliases, roster, sanctions, versions
from arena.results.store.database import Database
from arena.results.store.extensions import deadlines_in
from arena.results.store.runs import ladder_run


class Cut(NamedTuple):
    """Which hand-ins count."""

    with_late: bool = True
    as_of: datetime | None = None
    with_staff: bool = False


FOR_FINAL, FOR_MARKS, FOR_AUDIT = Cut(with_late=False), Cut(), Cut(with_staff=True)


class Entrant(NamedTuple):
    """One entrant, with the version of each of its hand-ins, the earliest first."""

    hand_ins: Sequence[Version]
    in_time: Sequence[Version]
    """Those that the cut allows."""
    due: Due
    is_banned: bool

    @property
    def counting(self) -> Version | None:
        return None if self.is_banned else next(iter(counting(self.in_time).values()), None)


def entrants_of(database: Database, cut: Cut) -> dict[str, Entrant]:
    """By name, all who had handed in by then."""
    banned, deadlines = sanctions.banned_names(database), _deadlines(database)
    absent = {name for name in banned if _was_left_by_its_students(database, name)}
    absent |= set() if cut.with_staff else roster.staff_bots(database)
    found = {}
    for owner, all_own in sorted(versions.hand_ins_by_owner(database).items()):
        own = [(each, at) for each, at in all_own if not cut.as_of or datetime.fromisoformat(at) <= cut.as_of]
        if own and owner.lower() not in absent:
            due = deadlines.of(owner)
            in_time = [each for each, at in own if cut.with_late or not due.days_late(at)]
            found[owner] = Entrant([each for each, _ in own], in_time, due, owner.lower() in banned)
    return found


def unchecked(database: Database, cut: Cut) -> list[Version]:
    """The versions that count unless they fail their check."""
    chosen = (each.counting for each in entrants_of(database, cut).values())
    return [version for version in chosen if version and version.state != "good"]


def latest_entries(
    path: Path, plan: Plan, announce: Callable[[str], None], begun: Mapping[str, str] | None, cut: Cut = FOR_FINAL
) -> dict[str, Entry]:
    """Only their files are read. A contest that has `begun` keeps those digests."""
    with Database(path) as database:
        database.query("BEGIN")  # one snapshot, though the ladder may be running
        if begun is None:
            _tell_of_time(everyone := entrants_of(database, cut), _deadlines(database), cut, announce)
            entries = {owner: _entry_of(database, each, plan) for owner, each in everyone.items()}
        else:
            sent = versions.versions_by_owner(database)
            entries = {name: _as_begun(database, sent[name], begun[name], plan) for name in sorted(sent.keys() & begun)}
        senders = aliases.senders_behind(database)
        return {owner: _sent_by(entry, senders.get(owner)) for owner, entry in entries.items()}


def _deadlines(database: Database) -> Deadlines:
    return deadlines_in(database, run.ladder if (run := ladder_run(database)) else None)


def _was_left_by_its_students(database: Database, owner: str) -> bool:
    """As when they have joined a team. Only an entrant on the roster can have uploaded."""
    return not roster.lists(database, owner) and bool(versions.hand_ins_of(database, owner, "upload"))


def _tell_of_time(
    everyone: Mapping[str, Entrant], deadlines: Deadlines, cut: Cut, announce: Callable[[str], None]
) -> None:
    now, meanwhile = datetime.fromisoformat(timestamp()), "this takes the versions as they are now"
    if cut.as_of or not deadlines.deadline:
        return
    if now <= deadlines.deadline:
        announce(f"warning: the ladder's deadline has not passed; {meanwhile}")
    elif cut.with_late and deadlines.late_until and now <= deadlines.late_until:
        announce(f"warning: late work is taken until {in_utc(deadlines.late_until)}; {meanwhile}")
    elif extended := sorted(name for name, until in deadlines.extensions.items() if now <= until):
        announce(f"warning: the extension of {listed(extended, 20)} has not run out; {meanwhile}")
    marked = counting(version for each in everyone.values() for version in each.hand_ins)
    if late := [name for name, each in everyone.items() if each.counting and each.counting != marked[name]]:
        announce(f"note: late work stays out of the final, so an earlier version counts for {listed(late, 20)}")


def _sent_by(entry: Entry, private: Sequence[Student] | None) -> Entry:
    name = entry.bot.name
    senders, key = (tuple(private), f"ladder/{name}") if private else ((Student.typed(name),), "")
    return entry._replace(provenance=entry.provenance._replace(title=name, senders=senders, key=key))


def _entry_of(database: Database, entrant: Entrant, plan: Plan) -> Entry:
    last = (entrant.in_time or entrant.hand_ins)[-1]
    if version := entrant.counting:
        entry = _entry(database, version, plan)
    elif entrant.is_banned:
        entry = _left_out(last, "the organiser has taken it off the ladder")
    elif not entrant.in_time:
        entry = _left_out(last, "it was handed in late, and late work stays out of the final")
    else:
        failed = [note for _, passed, note in versions.details(database, last, "report") if passed is False]
        first = f"no version has passed its check. In version {last.number}:"
        entry = _left_out(last, "\n".join([first, *failed[:1]]))
    return entry._replace(provenance=entry.provenance._replace(extension=stamp(entrant.due.extension) or ""))


def _as_begun(database: Database, own: Sequence[Version], begun: str, plan: Plan) -> Entry:
    """If its program has changed, so has the digest of the entry that is given."""
    if begun == digest({}):
        return _left_out(own[-1], "it was left out of the contest")
    stored = [each for each in own if each.digest == begun]
    others = [each for each in reversed(own) if each.state != "failed"]
    entries = (_entry(database, each, plan) for each in stored[-1:] or others)
    found = next((entry for entry in entries if stored or entry.digest == begun), None)
    return found or _left_out(own[-1], "no version of it is as it was when the contest began")


def _entry(database: Database, version: Version, plan: Plan) -> Entry:
    provenance = _provenance(version)
    name, origin = version.owner, provenance.version
    if problem := plan.left_out.get(name) or versions.details(database, version, "bot")["problem"]:
        return _left_out(version, problem)
    bot, files = bot_of(database, version, name), files_of(database, version)
    if name not in plan.told and (bot.house or bot.main or bot.command):
        return Entry(bot, version.digest, files, None, origin, (), provenance)
    with temporary_folder() as folder:
        write_files(files, folder)
        find = partial(started, replace(bot, folder=folder), plan.told.get(name))
        return read_entry(name, Finder(find, origin, None, provenance))


def _left_out(version: Version, problem: str) -> Entry:
    provenance = _provenance(version)
    return Entry(Bot(version.owner), digest({}), {}, problem, provenance.version, (), provenance)


def _provenance(version: Version) -> Provenance:
    return Provenance(version=f"version {version.number}", at=version.received)
