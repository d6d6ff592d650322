"""Which bots choose alike, from their answers to the same positions."""

from typing import NamedTuple

import numpy as np

from arena.results.stats.summaries import Array

NO_ANSWER = 255
FEWEST_POSITIONS = 100
"""That both have answered. With fewer, two bots are not compared."""
SAME = 0.02
"""Bots that differ in no more than this share of positions are always reported."""
_NEVER_BEYOND = 0.10
_TIMES_CLOSER = 3


class Likeness(NamedTuple):
    """For each pair of bots."""

    positions: Array
    differing: Array
    """The share of those. It is infinite for a bot and itself, and for a pair with too few."""
    usual: float
    """How much a bot usually differs from the nearest one that is not the same."""

    @property
    def bar(self) -> float:
        """A pair that differs no more than this is far closer than the rest of the field."""
        return min(max(SAME, self.usual / _TIMES_CLOSER), _NEVER_BEYOND)


def likeness(answers: Array) -> Likeness:
    """`answers` has a row for each bot. Bots that are the same count once, so that many copies move no bar."""
    known = answers != NO_ANSWER
    positions = np.array([(known & own).sum(axis=1) for own in known])
    alike = np.array([(known & (answers == own)).sum(axis=1) for own in answers])
    differing = np.where(positions >= FEWEST_POSITIONS, 1 - alike / np.maximum(positions, 1), np.inf)
    np.fill_diagonal(differing, np.inf)
    first_of_its_kind = ~np.tril(differing <= SAME).any(axis=1)
    nearest = np.where(differing > SAME, differing, np.inf)[first_of_its_kind].min(axis=1)
    return Likeness(
        positions, differing, float(np.median(nearest[nearest < np.inf])) if nearest.min() < np.inf else 0.0
    )
