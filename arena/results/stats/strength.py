"""Strength: the points a round by which a bot does better than the average bot would, against the same opponents.

Where each plays alone, a seat's cost in a round is taken to be the table's mean, less the amount by which its strength
passes the table's. Where two pairs play, the gap is the difference of their strengths, and a pair's is the mean of its
partners'. Either is fitted by least squares. The variance comes from how whole sets scatter about the fit, so it is
right whatever the games of a set have in common.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.core.interface import Rules
from arena.results.stats.intervals import small_sample_variance
from arena.results.stats.summaries import Array

PRIOR_ROUNDS = 0.25
"""Each bot starts with this many rounds of being average, so that bots which never met can be ranked."""
KIN_ROUNDS = 80.0
"""And with this many of being as strong as its earlier self."""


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
    rules: Rules,
    kin: Sequence[tuple[int, int]] = (),
) -> Fit:
    """`players`, `scores` and `penalties` have four values a game. The result is for the players below `ranked`.

    Zero is the average of the players below `field`, weighted by their samples.
    A penalty, what a forfeit is charged beyond the score, costs its own bot in full and gives the others nothing.
    Each pair of `kin` is a bot and its earlier self, held to be alike until their games say otherwise.
    """
    size, sides, round_variance = int(players.max()) + 1, np.array(rules.sides), rules.cost_variance
    players, scores, penalties, rounds = _merge_sets(players, scores, penalties, rounds, sets, sides)
    partners = 4 // rules.side_count
    table = np.kron(np.eye(rules.side_count), np.ones((partners, partners))) / partners - 0.25
    margins = -scores @ table / partners
    prior = PRIOR_ROUNDS * np.eye(size)
    for pair in kin:
        prior[np.ix_(pair, pair)] += KIN_ROUNDS * np.array([[1, -1], [-1, 1]])
    inverse = np.linalg.inv(_gather(players, rounds[:, None, None] * table, size) + prior)
    level = inverse @ _total(players, margins, size)

    is_repeat = (np.arange(4) % partners > 0) & (players == np.roll(players, 1, axis=1))
    samples = np.bincount(players[~is_repeat], minlength=size)
    played = np.maximum(_total(players, np.repeat(rounds, 4), size), 1)
    penalty = _total(players, penalties, size) / played
    weights = np.where(np.arange(size) < field, samples, 0)
    centred = np.eye(ranked, size) - weights / weights.sum()
    response = centred @ inverse

    # A set pulls the fit towards itself, and so hides a share of its own error: its leverage.
    pulls = np.einsum("sij,ij->s", inverse[players[:, :, None], players[:, None, :]], table)
    leverage = rounds * pulls / (rules.side_count - 1)
    errors = (margins - rounds[:, None] * (level[players] @ table)) / np.sqrt(np.maximum(1 - leverage, 0.01))[:, None]
    scatter = _gather(players, errors[:, :, None] * errors[:, None, :], size)
    if partners > 1:  # a partnership that was drawn once or twice is fitted almost exactly, and so shows no error
        hidden = round_variance * rounds * leverage**2 * ~is_repeat.any(axis=1)
        scatter += _gather(players, hidden[:, None, None] * table, size)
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
    players: Array, scores: Array, penalties: Array, rounds: Array, sets: Array, sides: Array
) -> tuple[Array, Array, Array, Array]:
    """One row for each set, with partners side by side, and sides in order of their lowest player."""
    lowest = np.stack([players[:, sides == side].min(axis=1) for side in sides], axis=1)
    order = np.argsort((4 * lowest + sides) * (players.max() + 1) + players, axis=1)
    players, scores, penalties = (np.take_along_axis(values, order, 1) for values in (players, scores, penalties))
    by_set = np.argsort(sets, kind="stable")
    players, sets = players[by_set], sets[by_set]
    changes = (sets[1:] != sets[:-1]) | (players[1:] != players[:-1]).any(axis=1)
    starts = np.flatnonzero(np.concatenate([[True], changes]))
    scores, penalties, rounds = (np.add.reduceat(values[by_set], starts) for values in (scores, penalties, rounds))
    return players[starts], scores, penalties, rounds


def _total(players: Array, values: Array, size: int) -> Array:
    return np.bincount(players.ravel(), values.ravel(), size)


def _gather(players: Array, blocks: Array, size: int) -> Array:
    """The sum of each set's four-by-four block, each put at its players' rows and columns."""
    return _total(players[:, :, None] * size + players[:, None, :], blocks, size * size).reshape(size, size)
