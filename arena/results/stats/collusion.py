"""Whether one entrant helps another more than it helps the rest, and more than chance explains.

An action's effect on a seat is the change in that seat's expected cost, as in the collusion tables of Mazrooei,
Archibald and Bowling (AAAI 2013). Here the change is counted from what the same bot usually does in such a position.
That takes out both its style and most of the luck, and leaves what depends on who the other seat is.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from arena.core.interface import Rules
from arena.results.stats.intervals import ALPHA, usual_point
from arena.results.stats.summaries import Array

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

    unit, pairs, found = usual_point(rules), len(table) * (len(table) - 1), []
    for helper, effects in table.items() if pairs else ():
        rounds, deals, points, error = _differences(effects, max(numbers.values()) + 1)
        error, quantile = np.hypot(error, _STYLE_POINTS * unit), stdtrit(np.maximum(deals - 1, 1), 1 - ALPHA / pairs)
        too_seldom = (deals < _TELLING_DEALS) | ((quantile + ndtri(0.8)) * error > _TELLING_POINTS * unit)
        figures = list(zip(*(each.tolist() for each in (points, points - quantile * error, too_seldom)), strict=True))
        for helped in (each for each in table if each != helper):
            at = numbers[helped.lower()]
            found.append(Help(helper, helped, int(rounds[at]), *(figures[at] if deals[at] >= FEWEST_DEALS else ())))
    return found


def _differences(effects: Effects, size: int) -> tuple[Array, Array, Array, Array]:
    """By opponent: its items, the fewer of its deals and the rest's, its mean less the rest's, and the error of that.

    Each deal is one sample. The error is first summed as if an opponent were in no deal, and then corrected at its
    own. So all opponents together cost one pass over the items.
    """
    opponents, _, points = effects
    deals = np.unique(effects.deals, return_inverse=True)[1]
    cells, of_item = np.unique(deals * size + opponents, return_inverse=True)
    deal, opponent = np.divmod(cells, size)
    in_deal, deal_sum = np.bincount(deals), np.bincount(deals, points)
    in_cell, cell_sum = np.bincount(of_item), np.bincount(of_item, points)

    count, total = np.bincount(opponents, minlength=size), np.bincount(opponents, points, size)
    own, rest = np.maximum(count, 1), np.maximum(len(points) - count, 1)
    mine, others = total / own, (points.sum() - total) / rest
    if_absent = (in_deal[deal] * others[opponent] - deal_sum[deal]) / rest[opponent]
    as_it_is = if_absent + (cell_sum - in_cell * mine[opponent]) / own[opponent]
    as_it_is += (cell_sum - in_cell * others[opponent]) / rest[opponent]
    variance = (others**2 * (in_deal @ in_deal) - 2 * others * (in_deal @ deal_sum) + deal_sum @ deal_sum) / rest**2
    variance += np.bincount(opponent, as_it_is**2 - if_absent**2, size)

    alone = np.bincount(opponent[in_cell == in_deal[deal]], minlength=size)
    fewer = np.minimum(np.bincount(opponent, minlength=size), len(in_deal) - alone)
    return count, fewer, mine - others, np.sqrt(np.maximum(variance, 0))
