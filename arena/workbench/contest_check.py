"""Running one bot as a contest would, for `arena check`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from arena.contest.entries import Entry, Finder, listed_bot, read_entry
from arena.contest.plan import Listed
from arena.contest.pool import local_pool
from arena.contest.tasks import Setup
from arena.contest.trial import Trial, entrys_problem, try_entries
from arena.core.errors import ArenaError, MissingToolError
from arena.core.interface import Rules
from arena.launch import classroom
from arena.launch.bots import Bot
from arena.launch.building import build
from arena.launch.cache import temporary_folder
from arena.launch.files import write_files
from arena.launch.program import Conditions
from arena.launch.tools import blame_machine
from arena.results.records.game import Clock
from arena.workbench.check import BUILDS_AND_STARTS, Result, check


@contextmanager
def as_entry(argument: str, name: str) -> Iterator[Entry]:
    """The bot in a copy that holds only what a contest would take."""
    entry = read_entry(name, Finder(partial(listed_bot, Listed(argument), Path.cwd()), argument))
    with temporary_folder() as folder:
        write_files(entry.files, folder)
        yield entry._replace(bot=replace(entry.bot, folder=folder))


def try_entry(
    entry: Entry, rules: Rules, conditions: Conditions, clock: Clock, announce: Callable[[str], None]
) -> Iterator[Result]:
    """The staged games, and then the same trial that a contest begins with."""
    passed = True
    for result in staged_games(entry.bot, entry.problem, rules, conditions, clock, announce):
        passed = passed and bool(result.passed)
        yield result
    if not passed:
        yield trial_result(None)
        return
    with local_pool(1) as pool:
        (trial,) = try_entries({entry.bot.name: entry}, Setup(b"", clock, conditions, rules=rules), pool)
    yield trial_result(trial)


def trial_result(trial: Trial | None) -> Result:
    """The check's last line. There is no trial for a bot that has failed already."""
    title = "a whole game, within a contest's limits"
    if trial is None:
        return Result(title, None)
    if trial.lack:
        raise MissingToolError(trial.lack)
    note = trial.problem or "\n".join([*trial.warnings, *trial.faults])
    return Result(title, not (trial.problem or trial.faults), note)


def why_not_start(entry: Entry, rules: Rules, conditions: Conditions, clock: Clock) -> str | None:
    first = next(staged_games(entry.bot, entry.problem, rules, conditions, clock, lambda _: None))
    return None if first.passed else first.note


def staged_games(
    bot: Bot, problem: str | None, rules: Rules, conditions: Conditions, clock: Clock, announce: Callable[[str], None]
) -> Iterator[Result]:
    """`problem` is why its files could not be read."""
    try:
        if problem:
            raise ArenaError(problem)
        program = build(bot, conditions, announce)
        classroom.check_rules(bot.name, program, rules)
        for result in check(program, rules, clock, conditions):
            if result.passed is False:
                blame_machine(result.note)
            yield result
    except (ArenaError, OSError) as error:
        yield Result(BUILDS_AND_STARTS, False, entrys_problem(error))
