"""The plain result of a match: what each bot scored, with no allowance for opponents, since all had the same."""

from collections.abc import Mapping, Sequence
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
    """A round, forfeits charged. Where sides play, it is the gap to the other side."""
    low: float
    high: float
    wins: int
    feats: Mapping[str, int]
    faults: int
    forfeits: int
    ms_per_move: float


def scorecard(games: Summaries, names: Sequence[str], rules: Rules) -> list[Score]:
    """Each of `names` has a side in every game."""
    numbers = {name: number for number, name in games.names.items()}
    sets = np.unique(games["set"], return_inverse=True)[1]
    rounds = np.bincount(sets, games["rounds"])
    firsts, scores = games.first_seats(), []
    for name in names:
        own = games["player"] == numbers[name]
        once = own & firsts
        costs = points_a_round(np.bincount(sets, games["charged"][once]), rounds, rules)
        points, *ends = (round(rules.shown(cost), 3) + 0.0 for cost in costs)
        faults, moves, micros = (int(games[field][own].sum(dtype=np.int64)) for field in ("faults", "moves", "micros"))
        wins, forfeits = int((games["place"][once] == 1).sum()), int(games["forfeits"][once].sum())
        feats = {feat: int(games.feat(feat)[own].sum()) for feat in rules.feats}
        thinking = ms_per_move(micros, moves)
        scores.append(Score(name, points, min(ends), max(ends), wins, feats, faults, forfeits, thinking))
    return scores
