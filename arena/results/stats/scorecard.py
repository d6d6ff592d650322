"""The plain result of a match: what each bot scored, with no allowance for opponents, since all had the same."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from arena.core.interface import Rules
from arena.results.records.summary import ms_per_move
from arena.results.stats.intervals import Estimate, points_a_round
from arena.results.stats.summaries import Array, Summaries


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


def lead(games: Summaries, seats: Array, rules: Rules) -> Estimate:
    """The points a round by which one seat of each game did better than the other sides, less what forfeits cost."""
    costs, sides, at = (
        np.stack(rules.costs(list(games["score"].T)), axis=1),
        np.array(rules.sides),
        np.arange(len(seats)),
    )
    opposes, own = sides != sides[seats, None], costs[at, seats]
    margins = (costs[opposes].reshape(len(at), -1).mean(axis=1) - own) / rules.sides.count(0)
    sets = np.unique(games["set"], return_inverse=True)[1]
    points = np.bincount(sets, margins - (games["charged"][at, seats] - own))
    return points_a_round(points, np.bincount(sets, games["rounds"]), rules, is_lead=True)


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
