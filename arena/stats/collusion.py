"""Whether one entrant helps another more than it helps the rest, and more than chance explains.

An action's effect on a seat is the change in that seat's expected cost, as in the collusion tables of Mazrooei,
Archibald and Bowling (AAAI 2013). Here the change is counted from what the same bot usually does in such a position.
That takes out both its style and most of the luck, and leaves what depends on who the other seat is.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from arena.games.interface import Rules
from arena.stats.intervals import ALPHA, hearts_point
from arena.stats.summaries import Array

FEWEST_DEALS = 20
"""With one opponent, and with the others. With fewer, nothing is tested."""
_STYLE_POINTS = 0.04
"""Honest bots' styles suit some opponents better than others. This is the spread that is allowed for that."""
_TELLING_DEALS, _TELLING_POINTS = 50, 1.0
"""A pair has met too seldom with fewer deals, or if help of this much a round would be missed one time in five."""


class Effects(NamedTuple):
    """One entrant's row of the collusion table, with an item for each round and each opponent in it."""

    opponents: Array
    deals: Array
    """A number that rounds with the same cards share."""
    points: Array
    """What the entrant's choices gave that opponent."""


class Help(NamedTuple):
    """What one entrant gives another in a round, beyond what it gives its other opponents."""

    helper: str
    helped: str
    rounds: int
    points: float = 0.0
    low: float | None = None
    """The least that it can be, allowing for all the pairs. `None` if nothing was tested."""
    too_seldom: bool = True

    @property
    def beyond_chance(self) -> bool:
        return self.low is not None and self.low > 0


def help_given(table: Mapping[str, Effects], numbers: Mapping[str, int], rules: Rules) -> list[Help]:
    """For each ordered pair of the table's entrants. `numbers` has each opponent's, by its name in lower case."""
    from scipy.special import ndtri, stdtrit

    unit = hearts_point(rules)
    pairs = [(helper, helped) for helper in table for helped in table if helper != helped]
    found = []
    for helper, helped in pairs:
        effects = table[helper]
        own = effects.opponents == numbers[helped.lower()]
        deals = min(len(np.unique(effects.deals[rows])) for rows in (own, ~own)) if own.any() else 0
        if deals < FEWEST_DEALS:
            found.append(Help(helper, helped, int(own.sum())))
            continue
        points, error = _difference(effects, own)
        error, quantile = np.hypot(error, _STYLE_POINTS * unit), stdtrit(deals - 1, 1 - ALPHA / len(pairs))
        too_seldom = deals < _TELLING_DEALS or bool((quantile + ndtri(0.8)) * error > _TELLING_POINTS * unit)
        found.append(Help(helper, helped, int(own.sum()), points, float(points - quantile * error), too_seldom))
    return found


def _difference(effects: Effects, own: Array) -> tuple[float, float]:
    """The mean of these items less that of the rest, and its standard error. Each deal is one sample."""
    mine, others = effects.points[own].mean(), effects.points[~own].mean()
    shares = np.where(own, (effects.points - mine) / own.sum(), (others - effects.points) / (~own).sum())
    return float(mine - others), float(np.linalg.norm(np.bincount(effects.deals, shares)))
