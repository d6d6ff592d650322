"""Is one bot better than another? Each plays the same deals, from the same seat, against the same opponents."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Literal, NamedTuple

from arena.contest.match import seating
from arena.contest.pool import Pool
from arena.contest.results import ResultWriter
from arena.contest.tasks import Played, Setup, Task
from arena.launch.bots import Bot
from arena.launch.output import quoted_tail
from arena.launch.process import LaunchError
from arena.records.game import Game, GameInfo
from arena.stats.intervals import RunningDifference


class Comparison(NamedTuple):
    """What `arena compare` found."""

    verdict: Literal["better", "worse", "undecided"]
    difference: float
    """In strength: the points a round by which the new bot does better."""
    low: float
    high: float
    rounds: int
    """That each of the two played."""


def compare(
    bots: Sequence[Bot],
    most_rounds: int,
    setup: Setup,
    pool: Pool,
    writer: ResultWriter,
    on_rounds: Callable[[int], None],
) -> Comparison:
    """`bots` are the new, the old and their opponents. Pairs are judged in order, so the result ignores `--jobs`."""
    running, early = RunningDifference(setup.rules), dict[int, Game]()
    for played in pool.play(_tasks(bots, setup, writer.run, writer.first_id)):
        _check_started(played)
        early[played.game.id] = writer.write(played)
        while (first := writer.first_id + 2 * running.samples) in early and first + 1 in early:
            new, old = _margins(early.pop(first), bots[0].name), _margins(early.pop(first + 1), bots[1].name)
            paired = [ours - theirs for ours, theirs in zip(new, old, strict=False)][: most_rounds - running.rounds]
            running.add(paired)
            on_rounds(len(paired))
            value, low, high = running.estimate()
            found = Comparison(
                "better" if low > 0 else "worse" if high < 0 else "undecided", value, low, high, running.rounds
            )
            if found.verdict != "undecided" or running.rounds >= most_rounds:
                return found
    raise AssertionError("the tasks never run out")


def _check_started(played: Played) -> None:
    """A bot that never starts is played by `duck`, which would be measured in its place."""
    for incident in played.incidents:
        if not incident.started:
            errors = incident.errors and f"\n{quoted_tail(incident.errors)}"
            name = played.game.players[incident.seat]
            raise LaunchError(
                f"{name} does not start: {incident.text}; for a diagnosis, try it with `arena check`{errors}"
            )


def _tasks(bots: Sequence[Bot], setup: Setup, run: int, first_id: int) -> Iterator[Task]:
    for pair in count():
        label, first = f"compare/{pair}", first_id + 2 * pair
        for side in (0, 1):
            yield Task(
                setup,
                GameInfo(first + side, run, label, first, rules=setup.rules),
                label,
                seating([bots[side], *bots[2:]], setup.rules, pair),
            )


def _margins(game: Game, name: str) -> list[float]:
    """In each round, how much better than the others' mean this bot did, less what a forfeit is charged beyond that."""
    rules, seat = game.rules, game.players.index(name)
    others = [other for other, side in enumerate(rules.sides) if side != rules.sides[seat]]
    partners = 4 - len(others)  # a gap between two pairs is in the costs of both
    return [
        (sum(costs[other] for other in others) / len(others) - costs[seat]) / partners - (charge - costs[seat])
        for costs, charge in zip((rules.costs(each.points) for each in game.rounds), game.charges(seat), strict=True)
    ]
