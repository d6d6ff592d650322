"""`arena rerun`: a bot in a recorded game again."""

from typing import Annotated

import typer

from arena.cli import options
from arena.errors import ArenaError


def command(
    reference: options.Game,
    seat: Annotated[
        str, typer.Option(metavar="N", help="The seat whose lines to use: 0 to 3, or its bot's name (a pair's first).")
    ],
    argument: Annotated[str | None, typer.Argument(metavar="BOT", help=options.BOT_HELP)] = None,
    db: options.Db = options.DEFAULT_DB,
    lines: Annotated[bool, typer.Option("--lines", help="Only print the lines, to pipe into a debugger.")] = False,
) -> None:
    """Feed a bot the lines that one seat was told in a recorded game.

    There is no clock, and the bot's standard error is passed through. It stops at the first different card or at a
    crash, shows the position, and exits with status 1.
    """
    from arena.cli.display import tell
    from arena.cli.signals import interrupt_on_any_signal
    from arena.launch.bots import find_bot
    from arena.launch.building import prepare
    from arena.launch.process import leaving_nothing
    from arena.store.games import find_game
    from arena.workbench.rerun import connection_lines, rerun

    game = find_game(reference, db)
    index = game.seats_named(seat)[0]
    if lines:
        print("".join(line for line, _ in connection_lines(game, index)), end="")
        return
    if argument is None:
        raise ArenaError("name the BOT to run after the GAME, or ask for the --lines alone")
    interrupt_on_any_signal()
    with leaving_nothing():
        cards = rerun(game, index, prepare(find_bot(argument), game.rules, tell))
    noun = "bids and cards" if "BID" in game.seats[index].answers else "cards"
    print(f"The bot played the same {cards} {noun} as seat {index} of game {game.id}.")
