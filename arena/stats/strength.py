"""Strength: the points a round that a bot takes less than the average bot would, against the same opponents.

The model is that a seat's points in a round are the table's mean, less the amount by which its strength passes the
table's. It is fitted by least squares. The variance comes from how whole sets scatter about the fit, so it is right
whatever the games of a set have in common.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.stats.intervals import small_sample_variance
from arena.stats.summaries import Array

PRIOR_ROUNDS = 0.25
"""Each bot starts with this many rounds of being average, so that bots which never met can be ranked."""
_TABLE = np.eye(4) - 0.25


class Fit(NamedTuple):
    """For each ranked player: its strength, how their errors go together, and how many sets it has played."""

    strength: Array
    covariance: Array
    samples: Array


def fit(
    players: Array,
    scores: Array,
    penalties: Array,
    rounds: Array,
    sets: Array,
    ranked: int,
    field: int,
    round_variance: float,
    kin: Sequence[tuple[int, int]] = (),
) -> Fit:
    """`players`, `scores` and `penalties` have four values a game. The result is for the players below `ranked`.

    Zero is the average of the players below `field`, weighted by their samples.
    A penalty, what a forfeit is charged beyond the score, costs its own bot in full and gives the others nothing.
    Each pair of `kin` is a bot and its earlier self, held to be within about a point until their games say otherwise.
    """
    size = int(players.max()) + 1
    players, margins, penalties, rounds = _merge_sets(players, scores, penalties, rounds, sets)
    prior = PRIOR_ROUNDS * np.eye(size)
    for pair in kin:
        prior[np.ix_(pair, pair)] += round_variance * np.array([[1, -1], [-1, 1]])
    inverse = np.linalg.inv(_gather(players, rounds[:, None, None] * _TABLE, size) + prior)
    level = inverse @ _total(players, margins, size)

    samples = np.bincount(players.ravel(), minlength=size)
    played = np.maximum(_total(players, np.repeat(rounds, 4), size), 1)
    penalty = _total(players, penalties, size) / played
    weights = np.where(np.arange(size) < field, samples, 0)
    centred = np.eye(ranked, size) - weights / weights.sum()
    response = centred @ inverse

    # A set pulls the fit towards itself, and so hides a share of its own error: its leverage.
    leverage = rounds * np.einsum("sij,ij->s", inverse[players[:, :, None], players[:, None, :]], _TABLE) / 3
    errors = (margins - rounds[:, None] * (level[players] @ _TABLE)) / np.sqrt(np.maximum(1 - leverage, 0.01))[:, None]
    scatter = _gather(players, errors[:, :, None] * errors[:, None, :], size)
    covariance = response @ (scatter + round_variance * prior) @ response.T
    if penalties.any():
        extra = (rounds[:, None] * penalty[players] - penalties) / played[players]
        mixed = response @ _gather(players, errors[:, :, None] * extra[:, None, :], size)[:, :ranked]
        covariance += mixed + mixed.T
        covariance += _gather(players, extra[:, :, None] * extra[:, None, :], size)[:ranked, :ranked]
    covariance += np.diag(
        small_sample_variance(samples[:ranked], round_variance) * np.einsum("ij,ij->i", response, centred)
    )
    return Fit(centred @ level - penalty[:ranked], covariance, samples[:ranked])


def _merge_sets(
    players: Array, scores: Array, penalties: Array, rounds: Array, sets: Array
) -> tuple[Array, Array, Array, Array]:
    """One row for each set, with its players in order of number, and their margins in place of their scores."""
    order = np.argsort(players, axis=1)
    players, scores, penalties = (np.take_along_axis(values, order, 1) for values in (players, scores, penalties))
    by_set = np.argsort(sets, kind="stable")
    players, sets = players[by_set], sets[by_set]
    changes = (sets[1:] != sets[:-1]) | (players[1:] != players[:-1]).any(axis=1)
    starts = np.flatnonzero(np.concatenate([[True], changes]))
    scores, penalties, rounds = (np.add.reduceat(values[by_set], starts) for values in (scores, penalties, rounds))
    return players[starts], -scores @ _TABLE, penalties, rounds


def _total(players: Array, values: Array, size: int) -> Array:
    return np.bincount(players.ravel(), values.ravel(), size)


def _gather(players: Array, blocks: Array, size: int) -> Array:
    """The sum of each set's four-by-four block, each put at its players' rows and columns."""
    return _total(players[:, :, None] * size + players[:, None, :], blocks, size * size).reshape(size, size)
