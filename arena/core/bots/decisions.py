"""What a review finds, in any game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any, Self

from arena.core.bots.view import SeatView

BATCHES = 16
_STUDENT_95 = 2.131
"""Student's t, for one degree of freedom fewer than there are batches."""


@dataclass(frozen=True)
class Decision:
    """A card, a pass or a bid at which `shark` would have chosen otherwise."""

    round: int
    trick: int
    """Counted from 1, as rounds are. A pass or a bid is 0."""
    position: str
    played: Sequence[str]
    preferred: Sequence[str]
    cost: float
    """The points that the choice is expected to lose. In Hearts, one's own moon counts as -13, and another's as 13."""
    margin: float
    """Half the width of the 95% interval for `cost`."""
    kind: str
    """As `SeatView.kind` gives it."""
    arguments: Mapping[str, Any]
    """As `SeatView.arguments` gives them."""

    @classmethod
    def at(cls, view: SeatView, played: Sequence[str], preferred: Sequence[str], price: tuple[float, float]) -> Self:
        return cls(
            view.round, view.trick_number(), view.describe(), played, preferred, *price, view.kind(), view.arguments()
        )


def price_of(costs: Sequence[float]) -> tuple[float, float] | None:
    """Any cost, with its margin, from the means of `BATCHES` independent batches of deals."""
    return (fmean(costs), _STUDENT_95 * stdev(costs) / BATCHES**0.5) if fmean(costs) > 0 else None
