"""Building each entry and trying it in one game against ducks, before the contest begins."""

from collections.abc import Iterator, Mapping
from textwrap import indent
from typing import NamedTuple

from arena.contest.entries import Entry
from arena.contest.pool import Pool
from arena.contest.tasks import Played, Setup, Task
from arena.errors import ArenaError, MachineError
from arena.games.deals import new_secret
from arena.launch.bots import Bot
from arena.launch.files import is_bad_name
from arena.launch.packages import PackagesError
from arena.protocol.house import distinct
from arena.records.game import FAULTS_ALLOWED, Game, GameInfo
from arena.records.replay import replayed


class Trial(NamedTuple):
    """How one entry fared."""

    name: str
    problem: str | None
    """Why it is left out: it does not build or start, or forfeits by the end of the first round that is played."""
    warnings: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()
    """What went wrong in its game, short of that."""
    seconds: float = 0.0


def try_entries(entries: Mapping[str, Entry], setup: Setup, pool: Pool) -> Iterator[Trial]:
    setup = setup._replace(secret=new_secret("trial"), keep_logs=False)
    tasks = []
    for name, entry in entries.items():
        if entry.problem:
            yield Trial(name, entry.problem)
        else:
            ducks = [Bot(duck, house="duck") for duck in distinct(["duck"] * 3, [name])]
            bots = [[entry.bot, *ducks][side] for side in setup.rules.sides]
            tasks.append(Task(setup, GameInfo(1, 1, "trial", 1, rules=setup.rules), "trial", bots))
    for task, future in pool.attempt(tasks):
        try:
            yield _judge(future.result())
        except (MachineError, PackagesError):
            raise
        except ArenaError as error:
            yield Trial(task.bots[0].name, str(error))
        except OSError as error:
            if not is_bad_name(error):  # such as a lost connection to a cluster
                raise
            yield Trial(
                task.bots[0].name, f"it cannot be built, because of a name in it ({error.strerror}); rename that"
            )


def _judge(played: Played) -> Trial:
    name = played.game.players[0]
    reports = [f"{each.text}\n{indent(each.errors, '| ')}".rstrip() for each in played.incidents]
    if any(forfeit.round <= _first_round_with_tricks(played.game) for forfeit in played.game.forfeits):
        how = ", by three faults. The first was in" if len(played.game.faults) >= FAULTS_ALLOWED else ";"
        return Trial(name, f"it forfeited a trial game{how} {reports[0]}")
    again = [f"its trial game was begun again, through no fault of its own: {text}" for text in played.setbacks[-1:]]
    faults = tuple(f"in a trial game, {text}" for text in reports[:1])
    return Trial(name, None, (*dict.fromkeys(played.warnings), *again), faults, played.seconds[0])


def _first_round_with_tricks(game: Game) -> int:
    return next((state.number for state in replayed(game).rounds if state.plays), len(game.rounds))
