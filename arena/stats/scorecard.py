"""The plain result of a match: what each bot scored, with no allowance for opponents, since all had the same."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.games.interface import Rules
from arena.records.summary import ms_per_move
from arena.stats.intervals import points_a_round
from arena.stats.summaries import Summaries


class Score(NamedTuple):
    """One bot's row of a match's result."""

    name: str
    points: float
    """A round, forfeits charged."""
    low: float
    high: float
    wins: int
    moons: int
    faults: int
    forfeits: int
    ms_per_move: float


def scorecard(games: Summaries, names: Sequence[str], rules: Rules) -> list[Score]:
    """Each of `names` has a seat in every game."""
    numbers = {name: number for number, name in games.names.items()}
    sets = np.unique(games["set"], return_inverse=True)[1]
    rounds = np.bincount(sets, games["rounds"])
    scores = []
    for name in names:
        own = games["player"] == numbers[name]
        points, low, high = (
            round(value, 3) for value in points_a_round(np.bincount(sets, games["charged"][own]), rounds, rules)
        )
        faults, forfeits, moves, micros = (
            int(games[field][own].sum(dtype=np.int64)) for field in ("faults", "forfeits", "moves", "micros")
        )
        wins, moons = int((games["place"][own] == 1).sum()), int(games.feat("moons")[own].sum())
        scores.append(Score(name, points, low, high, wins, moons, faults, forfeits, ms_per_move(micros, moves)))
    return scores
