"""`arena rerun`: a bot in a recorded game again."""

from contextlib import closing
from typing import Annotated

import typer

from arena.cli import options
from arena.core.errors import ArenaError, CheckError


def command(
    reference: options.Game,
    seat: Annotated[
        str,
        typer.Option(
            "--seat", metavar="SEAT", help="The seat whose lines to use: 0 to 3, or its bot's name (a pair's first)."
        ),
    ],
    argument: Annotated[str | None, typer.Argument(metavar="BOT", help=options.BOT_HELP)] = None,
    db: options.Db = options.DEFAULT_DB,
    lines: Annotated[bool, typer.Option("--lines", help="Only print the lines, to pipe into a debugger.")] = False,
    only: Annotated[
        int | None, typer.Option("--round", metavar="N", help="Judge this round alone, and stop after it.")
    ] = None,
    keep_going: Annotated[bool, typer.Option("--keep-going", help="Show every difference.")] = False,
) -> None:
    """Feed a bot the lines that one seat was told in a recorded game.

    There is no clock, and the bot's standard error is passed through. It stops at the first different card or at a
    crash, shows the position, and exits with status 1. To go past a difference, with --keep-going or on the way to
    --round, it tells the bot that the recorded card was played.
    """
    from arena.cli.display import tell
    from arena.cli.signals import interrupt_on_any_signal
    from arena.core.text import printable_lines
    from arena.launch.bots import find_bot
    from arena.launch.building import prepare
    from arena.launch.process import leaving_nothing
    from arena.results.store.games import find_game
    from arena.workbench.rerun import connection_lines, rerun

    game = find_game(reference, db)
    index = game.seats_named(seat)[0]
    options.check_round(game, only)
    if lines:
        options.warn_unused("with --lines, which runs no bot", keep_going=keep_going)
        if argument is not None:
            tell(f"warning: with --lines, {argument} is not run")
        print("".join(line for line, _ in connection_lines(game, index, only)), end="")
        return
    if argument is None:
        raise ArenaError("name the BOT to run after the GAME, or ask for the --lines alone")
    interrupt_on_any_signal()
    judged = differing = earlier = 0
    with leaving_nothing(), closing(rerun(game, index, prepare(find_bot(argument), game.rules, tell), only)) as answers:
        for number, difference in answers:
            if only not in (None, number):
                earlier += bool(difference)
                continue
            if earlier and not judged:
                tell(f"(before round {only} it differed at {earlier} of its turns, and was kept to the recorded game)")
            judged += 1
            if difference and not keep_going:
                raise CheckError(difference)
            if difference:
                differing += 1
                print(f"{printable_lines(difference, 1000)}\n", flush=True)
    noun = "bids and cards" if game.seats[index].answers and game.rules.bids_in(-1) else "cards"
    where = f"seat {index} of game {game.id}{f', round {only}' if only else ''}"
    if differing:
        raise CheckError(f"{differing} of the bot's {judged} {noun} differ from those of {where}")
    if only and not judged:
        raise ArenaError(f"the bot has no turn as {where}; see the round with `arena show`, or choose another")
    print(f"The bot played the same {judged} {noun} as {where}.")
