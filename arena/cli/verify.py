"""`arena verify`: check recorded games."""

import re
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options
from arena.core.errors import ArenaError


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A database or an export, in place of --db.")
    ] = None,
    commitment: Annotated[
        str | None, typer.Option(metavar="HEX", help="The commitment that was published before play.")
    ] = None,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Check a database or an export, and name the first thing that differs.

    Every card, score, fault and forfeit is checked against the rules. For a contest, so are the commitment, the deals,
    the schedule and the standings. The exit status is 1 if anything is wrong.
    """
    from arena.cli.reports import standings_table
    from arena.contest.verify import verify

    if commitment is not None and not re.fullmatch("[0-9a-f]{64}", commitment := commitment.strip().lower()):
        raise ArenaError("a commitment is 64 hexadecimal digits; copy all of it from where it was published")
    if file and db != options.DEFAULT_DB:
        options.warn_unused(f"when a FILE is given, so {file} is checked", db=db)
    found = verify(file or db, commitment)
    print(f"ok: in {found.games} game{'s' * (found.games > 1)}, every card, score and place follows the rules")
    print("ok: the faults, forfeits, turns, clocks and dates fit the cards and each other")
    if found.dealt_again:
        print("ok: every hand is the one that the secret deals")
    else:
        print("not checked: the deals, and whether any game is missing, since only a contest's export has its secret")
    if found.standings is not None:
        print("ok: the games are those of the schedule, and none is missing")
        print("ok: the announced standings follow from the games")
        if commitment:
            print("ok: the secret and the terms fit the commitment")
        else:
            print(f"not checked: that {found.commitment} was published before play; pass the published --commitment")
        if found.trusted:
            print('note: the terms say sandbox = "off", so the entries were not kept from the secret')
        print(f"\n{standings_table(found.standings, found.rules)}")
