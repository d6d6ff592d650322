"""`arena check`: the conformance test."""

import sys
from textwrap import indent

import typer

from arena.cli import display, options
from arena.launch.program import STARTUP_MS
from arena.records.game import USUAL_CLOCK


def command(
    argument: options.Bot,
    move_ms: options.MoveMs = USUAL_CLOCK.ms,
    bank_ms: options.BankMs = USUAL_CLOCK.bank,
    startup_ms: options.StartupMs = STARTUP_MS,
) -> None:
    """Test that a bot speaks the protocol, in staged games. The exit status is 1 if it fails any."""
    from arena.cli.signals import interrupt_on_any_signal
    from arena.launch.bots import find_bot
    from arena.launch.building import prepare
    from arena.launch.process import LaunchError, leaving_nothing
    from arena.records.game import Clock
    from arena.workbench.check import Result, check

    interrupt_on_any_signal()
    unicode = sys.stdout.encoding.lower().startswith("utf")
    marks = {True: "✓" if unicode else "ok", False: "✗" if unicode else "FAILED", None: "-"}
    failed = False

    def report(result: Result) -> None:
        print(marks[result.passed], result.title + " (not tried)" * (result.passed is None), flush=True)
        if result.note:
            print(indent(result.note, "    "), flush=True)

    bot = find_bot(argument)
    with leaving_nothing():
        try:
            for result in check(prepare(bot, display.tell), Clock(move_ms, bank_ms), startup_ms):
                report(result)
                failed = failed or result.passed is False
        except LaunchError as error:
            report(Result("it builds and starts", False, str(error)))
            failed = True
    if failed:
        raise typer.Exit(1)
    print(f"\n{bot.name} is ready. Next: {display.command_line('match', argument, 'fox')}")
