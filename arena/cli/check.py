"""`arena check`: the test of a bot."""

import os
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

from arena.cli import display, hand_ins, options, rehearsal
from arena.cli.signals import interrupt_on_any_signal
from arena.contest.collect.archives import SUFFIX
from arena.contest.collect.students import hand_in_in_cache
from arena.contest.plan import Plan, read_plan
from arena.core.errors import ArenaError
from arena.launch import packages, sandbox
from arena.launch.bots import Bot, find_bot
from arena.launch.building import prepare
from arena.launch.languages import read_source
from arena.launch.layout import UnsettledError
from arena.launch.process import LaunchError, leaving_nothing
from arena.launch.program import STARTUP_MS, Conditions
from arena.results.records.game import MOST_MS, USUAL_CLOCK, Clock
from arena.workbench.check import BUILDS_AND_STARTS, Result, check
from arena.workbench.contest_check import as_entry, try_entry, why_not_start


def _milliseconds(what: str, usual: int, least: int = 0) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        metavar="MS", min=least, max=MOST_MS, help=f"{what}  [default: {usual}, or the contest's]"
    )
    return option


def command(
    argument: options.Bot,
    rules: Annotated[list[str] | None, options.rules_option("the contest file's, or plain")] = None,
    contest: Annotated[
        bool,
        typer.Option(
            "--contest", help="Run it as a contest would: its own files only, the sandbox, the clock and the limits."
        ),
    ] = False,
    contest_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Like --contest, with this file's clock, limits and packages.")
    ] = None,
    ladder: Annotated[
        str | None, typer.Option(metavar="URL", help="Like --contest, with this ladder's rules, limits and packages.")
    ] = None,
    trust: options.Trust = None,
    move_ms: Annotated[int | None, _milliseconds(options.MOVE_HELP, USUAL_CLOCK.ms)] = None,
    bank_ms: Annotated[int | None, _milliseconds(options.BANK_HELP, USUAL_CLOCK.bank)] = None,
    startup_ms: Annotated[int | None, _milliseconds(options.STARTUP_HELP, STARTUP_MS, 100)] = None,
) -> None:
    """Test that a bot speaks the protocol, in staged games. The exit status is 1 if it fails any.

    BOT may also be the archive that you will hand in.
    """
    interrupt_on_any_signal()
    if ladder and (contest_file or rules or (move_ms, bank_ms, startup_ms) != (None, None, None)):
        raise ArenaError("--ladder takes the rules and the clock from the ladder; leave out the flags that set them")
    if ladder:
        plan = rehearsal.plan_of_ladder(ladder, trust, argument)
    else:
        options.warn_unused("without --ladder", trust=trust)
        plan = read_plan(contest_file, needs_entries=False) if contest_file else Plan(Path.cwd())
    plan = replace(plan.under(options.rules_named(rules)), startup_ms=startup_ms or plan.startup_ms)
    contest = bool(contest or contest_file or ladder)
    usual = plan.clock if contest else USUAL_CLOCK
    clock = Clock(usual.ms if move_ms is None else move_ms, usual.bank if bank_ms is None else bank_ms)
    given = argument
    if SUFFIX.search(argument) and os.path.isfile(argument):  # noqa: PTH113 (it never raises)
        argument = str(hand_in_in_cache(Path(argument)))
    bot = _one_bot(argument)
    with leaving_nothing():
        passed = (_as_entry if contest and not bot.house else _as_own)(argument, bot, plan, clock)
    if not passed:
        raise typer.Exit(1)
    if ladder:
        print(f"\n{bot.name} is ready for the ladder. Next: {display.command_line('submit', given, ladder)}")
    elif contest:
        print(f"\n{bot.name} is ready for a contest with {clock.ms} ms a move and a bank of {clock.bank} ms.")
    else:
        match = display.command_line("match", argument, "fox", *options.rules_flag(plan.rules))
        print(f"\n{bot.name} is ready. Next: {match}")


def _one_bot(argument: str) -> Bot:
    try:
        return find_bot(argument)
    except UnsettledError as error:
        contest = display.command_line("contest", argument)
        others = f"\nIf these are different authors' bots, to play them against each other: {contest}"
        raise ArenaError(
            f"{error}{others * (len({each.run[0] for each in error.starts if not each.build}) > 1)}"
        ) from None


def _as_own(argument: str, bot: Bot, plan: Plan, clock: Clock) -> bool:
    conditions = Conditions(plan.startup_ms)
    _tell_unmet(bot, conditions)
    try:
        passed = hand_ins.print_check(check(prepare(bot, plan.rules, display.tell), plan.rules, clock, conditions))
    except LaunchError as error:
        return hand_ins.print_check([Result(BUILDS_AND_STARTS, False, str(error))])
    if passed and not bot.house:
        with as_entry(argument, bot.name) as entry:
            if problem := why_not_start(entry, plan.rules, plan.conditions(()), clock):
                notes = "\n".join([problem, *hand_ins.missing_files(entry)])
                display.tell(f"warning: in a contest, {bot.name} would not start:\n{indent(notes, '    ')}")
                display.tell(f"To try it as a contest would: {display.command_line('check', '--contest', argument)}")
    return passed


def _as_entry(argument: str, bot: Bot, plan: Plan, clock: Clock) -> bool:
    conditions = hand_ins.with_packages(plan.conditions([bot.source] if bot.source else []))
    if not sandbox.applies(conditions):
        display.tell("There is no sandbox here, so the bot can still reach the network and files outside its folder.")
    if bot.only:
        _tell_unmet(bot, conditions)
    with as_entry(argument, bot.name) as entry:
        for note in hand_ins.entry_notes(entry, conditions):
            display.tell(note)
        passed = hand_ins.print_check(try_entry(entry, plan.rules, conditions, clock, display.tell))
        if not passed and entry.bot.only:
            display.tell("\n".join(hand_ins.missing_files(entry)))
    return passed


def _tell_unmet(bot: Bot, conditions: Conditions) -> None:
    """A single file's requirements are those beside it."""
    names = [path.name for path in bot.folder.iterdir()] if bot.source else []
    if bot.source and not bot.only:
        with suppress(ArenaError):
            names = bot.listing().names
    for path in (bot.folder / name for name in packages.requirement_files(names)):
        if unmet := packages.unmet([read_source(path)], conditions):
            install = display.shell_line(sys.executable, "-m", "pip", "install", "-r", path)
            display.tell(f"warning: {unmet}" + f"\nTo install what it asks for: {install}" * (not conditions.limits))
