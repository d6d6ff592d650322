"""Duplicate play: each of some bots gets the same deals, in the same seat, against the same opponents."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import count

from arena.contest.match import seating
from arena.contest.pool import Pool
from arena.contest.results import ResultWriter
from arena.contest.tasks import Played, Setup, Task
from arena.launch.bots import Bot
from arena.launch.output import quoted_tail
from arena.launch.process import LaunchError
from arena.results.records.game import Game


def duplicate_sets(
    bots: Sequence[Bot], live: Collection[int], setup: Setup, pool: Pool, writer: ResultWriter
) -> Iterator[dict[int, list[float]]]:
    """For one set of deals after another, the `_margins` of each bot whose index is in `live`.

    The opponents are the last of `bots`. The caller may take indexes out of `live` as it goes. Sets come in order, so
    nothing that follows from them depends on `--jobs`.
    """
    opponents, ids = bots[1 - setup.rules.side_count :], count(writer.first_id)
    playing: dict[int, tuple[int, int]] = {}
    """By game, its set and its bot."""

    def tasks() -> Iterator[Task]:
        for number in count():
            label, first = f"compare/{number}", 0
            for index, game in zip(sorted(live), ids, strict=False):
                playing[game], first = (number, index), first or game
                info = setup.info(game, writer.run, label, first)
                yield Task(setup, info, label, seating([bots[index], *opponents], setup.rules, number))

    results, due = defaultdict[int, dict[int, list[float]]](dict), 0
    for played in pool.play(tasks()):
        _check_started(played)
        number, index = playing.pop(played.game.id)
        results[number][index] = _margins(writer.write(played), bots[index].name)
        while all(each in results[due] for each in live):
            whole = results.pop(due)
            yield {each: whole[each] for each in sorted(live)}
            due += 1


def _check_started(played: Played) -> None:
    """A bot that never starts is played by `duck`, which would be measured in its place."""
    for incident in played.incidents:
        if not incident.started:
            errors = incident.errors and f"\n{quoted_tail(incident.errors)}"
            name = played.game.players[incident.seat]
            raise LaunchError(
                f"{name} does not start: {incident.text}; for a diagnosis, try it with `arena check`{errors}"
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
