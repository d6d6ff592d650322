"""`shark` and its levels, as `Player`s. Get them from `arena.shark.load`, which compiles what they call."""

from time import perf_counter

from arena.client import Card, Player
from arena.shark.network import learned_weights
from arena.shark.thinking import Opponents, Search

_SLOWEST_SIMULATION = 50e-6
"""Seconds, on a machine several times slower than usual. Between two looks at the clock, it runs what would fit."""
_SMALLEST_SLICE = 40
_SHARE_OF_CLOCK = 0.25


class Shark(Player):
    """Samples the hidden hands, and plays each card out against what it has learned of its opponents."""

    simulations = 8000
    """The most for one decision."""
    ambition = 20.0
    """What winning the game is worth, in points."""

    def __init__(self, seat: int) -> None:
        super().__init__(seat)
        self._opponents = Opponents(seat)

    def lead(self, legal: list[Card]) -> Card:
        return self._decide(legal)

    def follow(self, trick: list[Card], legal: list[Card]) -> Card:
        return self._decide(legal)

    def end_round(self, points: list[int], totals: list[int]) -> None:
        if self.simulations:
            self._opponents.study(self.tricks)

    def _decide(self, legal: list[Card]) -> Card:
        if len(legal) == 1:
            return legal[0]
        started, time_left = perf_counter(), self.time_left
        search = Search(self._arena_view, self._opponents, self.random.getrandbits(62), self.ambition)
        if len({card for card, _ in search.options}) == 1:
            return search.race(0)
        if time_left is None:
            return search.race(self.simulations)
        deadline, done = started + time_left * _SHARE_OF_CLOCK, 0
        card = search.race(done)
        while done < self.simulations and not search.is_clear:
            affordable = int((deadline - perf_counter()) / _SLOWEST_SIMULATION)
            if affordable < _SMALLEST_SLICE:
                break
            done = min(done + affordable, self.simulations)
            card = search.race(done)
        return card


class MediumShark(Shark):
    """`shark:medium`, with a short search."""

    simulations = 200


class EasyShark(Shark):
    """Plays the network's first choice, with no search."""

    simulations = 0


LEVELS: dict[str, type[Player]] = {"shark:easy": EasyShark, "shark:medium": MediumShark, "shark": Shark}
learned_weights()  # read now, so that no move waits for the disk
