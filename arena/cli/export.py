"""`arena export`: recorded games as JSON Lines or CSV."""

from typing import Annotated

import typer

from arena.cli import options
from arena.errors import CheckError


def command(
    db: options.Db = options.DEFAULT_DB,
    game: Annotated[int | None, typer.Option(metavar="ID", min=1, help="Print this game alone.")] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, with a row for each seat of each game.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines, as is the default.")] = False,
) -> None:
    """Print every finished game as one line of JSON.

    A server's secret is never in it, and a contest's only once the contest has ended. A damaged game is left out and
    named, and the exit status is then 1.
    """
    from arena.cli.display import print_csv
    from arena.records.export import CSV_HEADER, to_line, to_rows
    from arena.store.database import CorruptError, Database
    from arena.store.games import has_other_rules, sound_games, stored_game
    from arena.store.publishing import export_lines
    from arena.text import listed

    options.one_format(as_csv, as_json)
    damaged: list[str] = []
    try:
        database = Database(db)
    except CorruptError:
        database = Database(db, "salvage")
        damaged.append("any games in a part that has been cut off")
    with database:
        games = sound_games(database, damaged.append) if game is None else [stored_game(database, game)]
        if as_csv:
            named = has_other_rules(database)
            print_csv(
                [*CSV_HEADER.split(","), *["rules"] * named], (row for each in games for row in to_rows(each, named))
            )
        else:
            for line in export_lines(database, damaged.append) if game is None else map(to_line, games):
                print(line)
    if damaged:
        lost = listed(damaged, 50)
        raise CheckError(f"damaged in {db}, and left out: {lost}. All else is exported; restore a backup for the rest")
