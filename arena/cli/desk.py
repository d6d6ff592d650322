"""The actions of `arena roster` that read or change a course under way: list, extend, erase and log."""

from pathlib import Path

from arena.cli import display, options
from arena.core.errors import ArenaError
from arena.core.text import listed, printable
from arena.course import desk, erasing
from arena.launch.cache import cache_root
from arena.people.aliases import is_alias
from arena.results.store import roster
from arena.results.store.changes import changes_after
from arena.results.store.database import Database
from arena.results.store.runs import ladder_run
from arena.results.store.writer import has_writer, sole_writer


def print_table(db: Path) -> None:
    with Database(db) as database:
        run, names = ladder_run(database), roster.staff_names(database)
        found = list(desk.table(database, run.ladder if run else None))
        staff = [each for each in roster.members(database) if each.key.lower() in names]
    has_class = any(member.key != member.entrant for member, _ in found)
    header = desk.Row._fields if run else desk.OF_ANY_ROSTER if has_class else desk.OF_ANY_ROSTER[:2]
    display.print_sheet(header, (row[: len(header)] for _, row in found))
    if staff:
        display.tell(f"staff: {listed([each.key + ' (revoked)' * (not each.has_token) for each in staff], 100)}")


def print_log(db: Path) -> None:
    with Database(db) as database:
        display.print_sheet(["at", "who", "what"], (each[1:] for each in changes_after(database)))


def extend(db: Path, name: str, when: str) -> None:
    until = None if when.lower() == "none" else options.moment(when, "WHEN")
    with Database(db, "write") as database:
        if (run := ladder_run(database)) is None:
            raise ArenaError(f"no ladder has been started on {db}, so it has no deadline; start it, or check --db")
        members = desk.students_called(database, name)
        holds = desk.extend(database, run.ladder, members, until)
    given = f" has until {until:%Y-%m-%d %H:%M:%S %Z}" if until else "'s extension is ended"
    print(f"{listed([each.student.name for each in members])}{given}; {holds}")


def erase(db: Path, name: str) -> None:
    with Database(db) as database:
        if has_writer(database):
            cure = "stop it, erase, and start it again with the same command"
            raise ArenaError(f"a ladder or a server is running on {db}, and holds what is to be erased; {cure}")
    with sole_writer(db) as database:
        done = erasing.erase(database, name)
    student = printable(done.student.name)
    count = f"{done.versions} version{'s' * (done.versions != 1)}"
    print(f"erased {student}, with {count}, from {db} and from the cache in {cache_root()}")
    if done.staying:
        print(f"The versions of {done.entrant} stay, with any name in them, since they are their teammates' too.")
    elif done.is_in_records and is_alias(done.entrant):
        print(f"Their games stay, under {done.entrant}.")
    elif done.is_in_records:
        print(f"STILL KEPT: the public name {done.entrant}, since games and versions are recorded under it.")
    if done.kept_in:
        print(f"STILL KEPT: their name or address, in {listed(done.kept_in, 20)}.")
    for other in done.also_in:
        print(f"STILL KEPT: their row in {other}. Erase them there too or, if it is a backup, replace it.")
    if done.came_by_folder:
        print("Delete their entry from its folder too, or the next start takes it again.")
    print("Yours to clear: backups, logs, class lists, tokens, marks, collected code and a cluster's caches.")
