"""`arena roster`: the tokens of a server's entrants."""

import sys
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import display, options, streams
from arena.errors import ArenaError
from arena.protocol.house import RESERVED_NAMES
from arena.protocol.requests import NAME_RULE, is_name
from arena.server.class_list import read_class_file
from arena.store import roster
from arena.store.database import Database
from arena.store.runs import all_runs, is_being_served
from arena.system import keep_private
from arena.text import listed, printable


class Action(StrEnum):
    """The command's first word."""

    ADD = "add"
    IMPORT = "import"
    REVOKE = "revoke"
    LIST = "list"


def command(
    action: Annotated[Action, typer.Argument(metavar="ACTION")],
    words: Annotated[list[str] | None, typer.Argument(metavar="NAME...|FILE")] = None,
    db: options.Db = options.DEFAULT_DB,
    column: Annotated[
        str | None, typer.Option(metavar="HEADING", help="For import: the names' column, by heading or number.")
    ] = None,
) -> None:
    """Make and revoke tokens. Once a server's database has a roster, only those with a token can play.

    \b
    arena roster add NAME...      print a new token for each name, as CSV
    arena roster import FILE      the same, for each row of a class list in CSV
    arena roster revoke NAME...   end these names' tokens
    arena roster list             print each name, and whether it has a token

    A token is shown once, and only its hash is kept. A running server sees each change at once.
    """
    words = words or []
    if (action is Action.LIST) == bool(words) or (action is Action.IMPORT and len(words) > 1):
        wanted = {Action.LIST: "nothing more", Action.IMPORT: "one file"}.get(action, "at least one name")
        raise ArenaError(f"`arena roster {action}` takes {wanted}; see `arena roster --help`")
    if action is not Action.IMPORT:
        options.warn_unused("except with import", column=column)
    if action is Action.LIST:
        with Database(db) as database:
            entrants = roster.entrants(database)
        display.print_csv(["name", "status"], ([name, "active" if active else "revoked"] for name, active in entrants))
    elif action is Action.REVOKE:
        Database(db).close()  # a mistyped path must not make a new database
        with Database(db, "write") as database:
            roster.revoke(database, words)
        display.tell(f"revoked: {', '.join(words)}")
    else:
        _issue(db, _imported(Path(words[0]), column) if action is Action.IMPORT else _checked(words))


def _checked(names: list[str]) -> dict[str, str]:
    for name in names:
        if not is_name(name) or name.lower() in RESERVED_NAMES:
            raise ArenaError(f"'{printable(name, 40)}' cannot be a name; a name is {NAME_RULE}, and is no house bot's")
    return {name: name for name in {name.lower(): name for name in names}.values()}


def _imported(path: Path, column: str | None) -> dict[str, str]:
    names, source, _ = read_class_file(path, column)
    display.tell(f"{len(names)} names, from {source}")
    return names


def _issue(db: Path, names: dict[str, str]) -> None:
    def deliver(tokens: dict[str, str]) -> None:
        if kept := [name for name in names if name not in tokens]:
            cure = "for a new one, revoke the old first"
            display.tell(f"already on the roster, with tokens unchanged: {listed(kept, 10)}; {cure}")
        with suppress(OSError):
            keep_private(sys.stdout.fileno())  # as with > tokens.csv
        display.print_csv(
            ["name", "token", "listed_as"], ([name, token, names[name]] for name, token in tokens.items())
        )
        sys.stdout.flush()

    with Database(db, "write") as database:
        closes_server = not roster.in_force(database) and is_being_served(database)
        try:
            roster.issue(database, list(names), deliver)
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
