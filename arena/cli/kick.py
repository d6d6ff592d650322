"""`arena kick`: remove a bot from a running server, ban its name, or hide it from the standings."""

from typing import Annotated

import typer

from arena.cli import display, options
from arena.core.errors import ArenaError
from arena.core.protocol.house import RESERVED_NAMES
from arena.core.protocol.requests import NAME_RULE, is_name
from arena.core.text import printable
from arena.course.enrolment import entrant_called
from arena.results.records.ladder import owner_of
from arena.results.store import sanctions
from arena.results.store.database import Database
from arena.results.store.games import has_played
from arena.results.store.runs import contest_run, is_being_served, ladder_run
from arena.results.store.versions import versions_of


def command(
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="The name that the bot plays under. On a ladder, also its student's."),
    ] = None,
    ban: Annotated[
        bool | None, typer.Option("--ban/--unban", help="Turn the name away from now on, or lift that.")
    ] = None,
    hide: Annotated[
        bool | None, typer.Option("--hide/--unhide", help="Leave the name out of the standings, or put it back.")
    ] = None,
    as_list: Annotated[bool, typer.Option("--list", help="Print the banned and hidden names, as CSV.")] = False,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Remove a bot from the server that is running on --db, at once. It forfeits any game that it is in.

    Without --ban it may connect again. --unban and --unhide remove nobody. Bans and hidden names are kept in the
    database, so they can also be set while no server runs.
    """
    if as_list != (name is None) or (as_list and (ban, hide) != (None, None)):
        raise ArenaError("give the NAME of one bot, or else --list with no name, --ban or --hide")
    with Database(db) as database:  # a mistyped path must not make a new database
        if name is None:
            rows = ([each.name, int(each.banned), int(each.hidden)] for each in sanctions.all_sanctions(database))
            display.print_csv(sanctions.Sanction._fields, rows)
            return
        if ladder_run(database) and (owner := owner_of(name)) != name:
            command = display.command_line("kick", owner, "--ban", "--db", db)
            cure = f"its entrant can go back to another, on their page. To take them off with all versions: {command}"
            raise ArenaError(f"{printable(name, 60)} is one version, and cannot be taken off alone; {cure}")
        name = entrant_called(database, name) if ladder_run(database) else name
        if not is_name(name):
            raise ArenaError(f"'{printable(name, 40)}' cannot be a bot's name, which is {NAME_RULE}")
        if ban and name.lower() in RESERVED_NAMES:
            raise ArenaError(f"{name} is a house bot, and cannot be banned; `arena serve --fill-after inf` seats none")
        if contest_run(database):
            raise ArenaError(f"{db} holds a contest, whose entrants are fixed; give a server's database as --db")
    with Database(db, "write") as database:
        if (ban, hide) != (None, None):
            _sanction(database, name, ban, hide)
        if ladder_run(database):
            if (ban, hide) == (None, None):
                raise ArenaError(f"{db} holds a ladder; to take an entrant off it, add --ban")
        elif ban or hide or (ban, hide) == (None, None):
            _remove(database, name, must=not (ban or hide))


def _sanction(database: Database, name: str, ban: bool | None, hide: bool | None) -> None:
    was = sanctions.sanction_on(database, name)
    if (ban is False and not was.banned) or (hide is False and not was.hidden):
        state = "banned" if ban is False and not was.banned else "hidden"
        raise ArenaError(f"{name} is not {state}, so nothing was changed; see `arena kick --list`")
    now = was._replace(banned=was.banned if ban is None else ban, hidden=was.hidden if hide is None else hide)
    sanctions.set_sanction(database, now)
    print(now)
    if (ban or hide) and not (has_played(database, name) or versions_of(database, name)):
        display.tell(f"warning: no bot called {name} has finished a game here; check the spelling")


def _remove(database: Database, name: str, must: bool) -> None:
    """Where the kick was all that was asked for, it `must` find someone."""
    from arena.server.access import kick

    if not is_being_served(database):
        nobody = f"no server is running on {database.path}", "name the server's database with --db"
    elif removed := kick(database, name):
        print(f"kicked {name}: {removed:,} connection{'s' * (removed > 1)}")
        return
    else:
        nobody = f"no bot called {name} is on the server", "check the name, or keep it out with --ban"
    if must:
        raise ArenaError("; ".join(nobody))
    display.tell(f"nobody was removed: {nobody[0]}")
