"""What a bot usually chooses in its priced decisions."""

import numpy as np

from arena.core.choices import CHOSEN, COSTS, KIND, ROUND, SEAT, STEP, TRAITS, Choices
from arena.results.stats.summaries import Array

_RIDGE = 0.3
_MOST_STEPS = 25


def decision_starts(rows: Choices, games: Array) -> Array:
    """The first row of each decision. `games` has a number for each row, which tells its game."""
    keys = np.column_stack([games, rows[:, ROUND], rows[:, STEP]])
    return np.flatnonzero(np.concatenate([[True], (keys[1:] != keys[:-1]).any(axis=1)]))


def costs_from_seat(rows: Choices) -> Array:
    """The costs to the seat that chooses, and then to those on its left, opposite and on its right."""
    seats = (rows[:, SEAT, None].astype(int) + np.arange(4)) % 4
    return np.take_along_axis(rows[:, COSTS:TRAITS], seats, 1)


def usual_odds(rows: Choices, starts: Array, spread: float) -> Array:
    """How likely one bot is to choose each row, by a model of its habits that is blind to who sits where.

    It is a conditional logit for each kind of decision, on the traits and the costs. `spread` scales the costs.
    """
    features = np.column_stack([rows[:, TRAITS:], costs_from_seat(rows) / spread]).astype(np.float64)
    sizes, odds = np.diff(starts, append=len(rows)), np.zeros(len(rows))
    for kind in np.unique(rows[:, KIND]):
        own = rows[:, KIND] == kind
        odds[own] = _fit(features[own], rows[own, CHOSEN] > 0, sizes[own[starts]])
    return odds


def _fit(features: Array, chosen: Array, sizes: Array) -> Array:
    """By Newton's method. A step that makes the fit worse is halved."""
    starts, count = np.cumsum(sizes) - sizes, features.shape[1]

    def judged(weights: Array) -> tuple[Array, float]:
        scores = features @ weights
        scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
        scores -= np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), sizes)
        return np.exp(scores), _RIDGE * weights @ weights / 2 - scores[chosen].sum()

    odds, loss = judged(weights := np.zeros(count))
    for _ in range(_MOST_STEPS):
        weighted = features * odds[:, None]
        means = np.add.reduceat(weighted, starts)
        slope = (chosen - odds) @ features - _RIDGE * weights
        step = np.linalg.solve(weighted.T @ features - means.T @ means + _RIDGE * np.eye(count), slope)
        if slope @ step < 0.01:
            break
        while (tried := judged(weights + step))[1] > loss:
            step /= 2
        weights, (odds, loss) = weights + step, tried
    return odds
