"""How many simulations a move has time for."""

from math import inf
from time import perf_counter

_SLOWEST_SIMULATION = 50e-6
"""Seconds, on a machine several times slower than usual. Between two looks at the clock, it runs what would fit."""
_SMALLEST_SLICE = 40
_SHARE_OF_CLOCK = 0.25


class Budget:
    """A share of the seconds that were left when a move was asked for."""

    def __init__(self, time_left: float | None) -> None:
        self._deadline = inf if time_left is None else perf_counter() + time_left * _SHARE_OF_CLOCK

    def affordable(self, wanted: int) -> int:
        """How many of these simulations to run before the next look at the clock."""
        fitting = (self._deadline - perf_counter()) / _SLOWEST_SIMULATION
        return int(min(wanted, fitting)) if fitting >= _SMALLEST_SLICE else 0
