"""`arena roster`: the tokens of a server's entrants."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import desk, display, options, streams
from arena.contest.plan import read_plan
from arena.core.errors import ArenaError
from arena.core.system import keep_private
from arena.core.text import listed
from arena.course.enrolment import enrol_class, enrol_named, enrol_staff, members_called
from arena.people.class_list import read_class_file
from arena.people.student import Member
from arena.results.store import roster
from arena.results.store.changes import note_change
from arena.results.store.database import Database
from arena.results.store.runs import all_runs, is_being_served, ladder_run

_ABOUT = ("student", "email", "alias", "id", "team")


class Action(StrEnum):
    """The command's first word."""

    ADD = "add"
    IMPORT = "import"
    REVOKE = "revoke"
    LIST = "list"
    EXTEND = "extend"
    ERASE = "erase"
    LOG = "log"


_WORDS = {
    Action.LIST: (0, "nothing more"),
    Action.LOG: (0, "nothing more"),
    Action.IMPORT: (1, "one file"),
    Action.ERASE: (1, "one name, in quotes if it has a space"),
    Action.EXTEND: (2, "a name and a time, each in quotes if it has a space"),
}


def command(
    action: Annotated[Action, typer.Argument(metavar="ACTION")],
    words: Annotated[list[str] | None, typer.Argument(metavar="NAME...|FILE")] = None,
    db: options.Db = options.DEFAULT_DB,
    column: Annotated[
        str | None, typer.Option(metavar="HEADING", help="For import: the names' column, by heading or number.")
    ] = None,
    teams: options.Teams = None,
    team: Annotated[
        str | None, typer.Option(metavar="NAME", help="For add: they are one team, or join the one of this name.")
    ] = None,
    staff: Annotated[
        bool, typer.Option("--staff", help="For add: the token opens a ladder's staff page, with everyone's code.")
    ] = False,
    real_names: Annotated[
        bool, typer.Option("--real-names", help="For import: publish the students' names, in place of aliases.")
    ] = False,
) -> None:
    """Make and revoke tokens. Once a server's database has a roster, only those with a token can play.

    \b
    arena roster add NAME...        print a new token for each name, as CSV
    arena roster import FILE        the same, for each row of a class list in CSV
    arena roster revoke NAME...     end these names' tokens
    arena roster list               print each name and its status, and on a ladder its latest version
    arena roster extend NAME WHEN   give one student until WHEN on a ladder; `none` ends that
    arena roster erase NAME         remove a student's name, code and output for good
    arena roster log                print what staff have changed

    A name that you type is public. A student from a class list plays under an alias, and NAME may then be that, or
    their e-mail address, id or name. A token is shown once, and only its hash is kept. A running server sees each
    change at once.
    """
    words = words or []
    count, wanted = _WORDS.get(action, (max(len(words), 1), "at least one name"))
    if len(words) != count:
        raise ArenaError(f"`arena roster {action}` takes {wanted}; see `arena roster --help`")
    if (teams and action is not Action.IMPORT) or (team and action is not Action.ADD):
        raise ArenaError("teams are made by `arena roster import FILE --teams COLUMN`, or `add NAME... --team NAME`")
    if staff and (team or action is not Action.ADD):
        raise ArenaError("staff are made by `arena roster add NAME... --staff`, and are in no team")
    if action is not Action.IMPORT:
        options.warn_unused("except with import", column=column, real_names=real_names or None)
    if action is Action.ADD:
        _issue(db, partial(enrol_staff, names=words) if staff else partial(enrol_named, texts=words, team=team), staff)
    elif action is Action.IMPORT:
        class_list = read_class_file(Path(words[0]), column, teams)
        students = list(class_list.students.values())
        display.tell(f"{len(students)} names, {class_list.source}")
        _issue(
            db, lambda database: enrol_class(database, students, bool(teams), real_names or _has_real_names(database))
        )
    else:
        Database(db).close()  # a mistyped path must not make a new database
        _ON_A_ROSTER[action](db, *words)


def _revoke(db: Path, *names: str) -> None:
    with Database(db, "write") as database:
        roster.revoke(database, members := members_called(database, names))
    display.tell(f"revoked: {listed([each.student.name for each in members], 100)}")


_ON_A_ROSTER: dict[Action, Callable[..., None]] = {
    Action.REVOKE: _revoke,
    Action.LIST: desk.print_table,
    Action.EXTEND: desk.extend,
    Action.ERASE: desk.erase,
    Action.LOG: desk.print_log,
}


def _has_real_names(database: Database) -> bool:
    return bool(ladder_run(database)) and read_plan(database.path).real_names


def _about(member: Member) -> list[str]:
    student = member.student
    return [student.name, student.email, member.entrant, student.id, student.team]


def _deliver(members: Sequence[Member], tokens: Mapping[Member, str], has_class: bool) -> None:
    if kept := [each.student.name for each in members if each not in tokens]:
        cure = "for a new one, revoke the old first"
        display.tell(f"already on the roster, with tokens unchanged: {listed(kept, 10)}; {cure}")
    if has_class and (typed := [each.key for each in tokens if not (each.is_private or each.student.cells)]):
        display.tell(f"note: not from any class list, and so playing under these names: {listed(typed, 10)}")
    with suppress(OSError):
        keep_private(sys.stdout.fileno())  # as with > tokens.csv
    rows = ([each.entrant, token, each.student.label, *_about(each)] for each, token in tokens.items())
    display.print_sheet(["name", "token", "listed_as", *_ABOUT], rows)
    sys.stdout.flush()


def _issue(db: Path, enrol: Callable[[Database], list[Member]], staff: bool = False) -> None:
    """Nothing is kept unless the tokens have been read."""
    with Database(db, "write") as database:
        closes_server = not roster.in_force(database) and is_being_served(database)
        try:
            with database.transaction():
                has_class = any(each.is_private for each in roster.members(database))
                tokens = roster.issue(database, members := enrol(database))
                _deliver(members, tokens, has_class and not staff)
                if tokens:
                    whom = listed([each.key for each in tokens], 20) if staff else f"{len(tokens):,} of the students"
                    note_change(database, f"gave a {'staff ' * staff}token to {whom}")
        except streams.ReaderGone:
            raise ArenaError(
                "nobody read the tokens, so none was made; send them to a file, as in > tokens.csv"
            ) from None
        if closes_server:
            guests = all_runs(database)[-1].settings.get("guests")
            display.tell(
                f"warning: a server is running on {db}, and was open to all. It will now turn away everyone who has no "
                f"token{' from its rated lobby' if guests else ''}, those in a game when that ends. "
                + "To let them play unrated games, restart it with --guests. " * (not guests)
                + "If it has no TLS, it takes tokens from other machines only once it is restarted. "
                + "To remove one bot, there is `arena kick`."
            )
