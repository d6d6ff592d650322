"""Building each entry and trying it in one game against ducks, before the contest begins."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from textwrap import indent
from typing import NamedTuple

from arena.contest.entries import Entry
from arena.contest.pool import Pool
from arena.contest.tasks import Played, Setup, Task
from arena.core.deals import new_secret
from arena.core.errors import ArenaError, MachineError, MissingToolError
from arena.core.protocol.house import distinct
from arena.launch.bots import Bot
from arena.launch.files import is_bad_name
from arena.launch.packages import PackagesError
from arena.launch.tools import blame_machine
from arena.results.records.game import FAULTS_ALLOWED, Game
from arena.results.records.replay import replayed


class Trial(NamedTuple):
    """How one entry fared."""

    name: str
    problem: str | None
    """Why it is left out: it does not build or start, or forfeits by the end of the first round that is played."""
    warnings: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()
    """What went wrong in its game, short of that."""
    seconds: float = 0.0
    program: str = ""
    """How it was built and started."""
    lack: str | None = None
    """What it needs and this machine lacks. If there is anything, it has not been tried."""


def try_entries(entries: Mapping[str, Entry], setup: Setup, pool: Pool) -> Iterator[Trial]:
    tasks = []
    for name, entry in entries.items():
        if entry.problem:
            yield Trial(name, entry.problem)
        else:
            tasks.append(trial_game(entry.bot, setup))
    for task, future in pool.attempt(tasks):
        try:
            yield trial_of(task.bots[0].name, future)
        except MissingToolError as error:
            yield Trial(task.bots[0].name, None, lack=str(error))


def trial_game(bot: Bot, setup: Setup) -> Task:
    setup = setup._replace(secret=new_secret("trial"), keep_logs=False)
    ducks = [Bot(duck, house="duck") for duck in distinct(["duck"] * 3, [bot.name])]
    return Task(setup, setup.info(1, 1, "trial", 1), "trial", [[bot, *ducks][side] for side in setup.rules.sides])


def trial_of(name: str, game: Future[Played]) -> Trial:
    try:
        return _judge(game.result())
    except (ArenaError, OSError) as error:
        return Trial(name, entrys_problem(error))


def entrys_problem(error: ArenaError | OSError) -> str:
    """Why an entry cannot play, from the error that building it gave. One that is not its doing is raised again."""
    if isinstance(error, OSError) and is_bad_name(error):
        return f"it cannot be built, because of a name in it ({error.strerror}); rename that"
    # An OSError may be a lost connection to a cluster.
    if isinstance(error, MachineError | MissingToolError | PackagesError | OSError):
        raise error
    return str(error)


def _judge(played: Played) -> Trial:
    name = played.game.players[0]
    reports = [f"{each.text}\n{indent(each.errors, '| ')}".rstrip() for each in played.incidents]
    if any(forfeit.round <= _first_round_with_tricks(played.game) for forfeit in played.game.forfeits):
        blame_machine(reports[0])
        how = ", by three faults. The first was in" if len(played.game.faults) >= FAULTS_ALLOWED else ";"
        return Trial(name, f"it forfeited a trial game{how} {reports[0]}", program=played.programs[0])
    again = [f"its trial game was begun again, through no fault of its own: {text}" for text in played.setbacks[-1:]]
    faults = tuple(f"in a trial game, {text}" for text in reports[:1])
    return Trial(name, None, (*dict.fromkeys(played.warnings), *again), faults, played.seconds[0], played.programs[0])


def _first_round_with_tricks(game: Game) -> int:
    return next((state.number for state in replayed(game).rounds if state.plays), len(game.rounds))
