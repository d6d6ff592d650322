"""`arena conform`: the conformance suite for clients."""

import sys
from typing import Annotated

import typer

from arena.cli import display, hand_ins
from arena.cli.signals import interrupt_on_any_signal
from arena.core.errors import ArenaError
from arena.core.registry import PLAIN
from arena.launch.bots import find_bot
from arena.launch.building import prepare
from arena.launch.process import leaving_nothing
from arena.workbench import transcripts
from arena.workbench.conformance import conform


def command(
    argument: Annotated[str, typer.Argument(metavar="WITNESS", help="A file, a folder or a command, as a BOT is.")],
    only: Annotated[str, typer.Option(metavar="TEXT", help="Run the tests that have this in their title.")] = "",
) -> None:
    """Test a kit that you have written for a language, against recorded games. The exit status is 1 if it fails any.

    WITNESS is a bot on that kit which prints all that it is told, as docs/kits.md explains. To test an ordinary bot,
    use `arena check`.
    """
    interrupt_on_any_signal()
    if (bot := find_bot(argument)).house:
        raise ArenaError(f"{bot.name} is a house bot, and no witness; docs/kits.md says how to write one")
    with leaving_nothing():
        passed = hand_ins.print_check(conform(prepare(bot, PLAIN, display.tell), only))
    if not passed:
        display.tell(f"The transcripts are in {transcripts.FOLDER}. To test an ordinary bot, use `arena check`.")
        sys.exit(1)
