"""`shark` and its levels at Belote. Get them from `arena.shark.load`, which compiles what they call."""

from collections.abc import Sequence

from arena.client import BelotePlayer, Card
from arena.client.base import BasePlayer
from arena.shark.belote.network import learned_weights
from arena.shark.belote.thinking import Opponents, Search
from arena.shark.clock import Budget


class Shark(BelotePlayer):
    """Samples the three hidden hands, and plays each bid or card out among what it has learned of the other seats."""

    simulations = 2500
    """The most for one decision."""

    def __init__(self, seat: int) -> None:
        super().__init__(seat)
        self._opponents = Opponents(seat)

    def bid(self, legal: list[str]) -> str:
        return self._decide(legal)

    def lead(self, legal: list[Card]) -> str:
        return self._decide(legal)

    def follow(self, trick: list[Card], legal: list[Card]) -> str:
        return self._decide(legal)

    def end_round(self, points: list[int], totals: list[int]) -> None:
        if self.simulations:
            self._opponents.study(self._arena_view)

    def _decide(self, legal: Sequence[str]) -> str:
        if len(legal) == 1:
            return legal[0]
        budget = Budget(self.time_left)
        search = Search(self._arena_view, self._opponents, self.random.getrandbits(62))
        return search.race(self.simulations, budget.affordable)


class MediumShark(Shark):
    """`shark:medium`, with a short search."""

    simulations = 250


class EasyShark(Shark):
    """Makes the first choice of its networks, with no search."""

    simulations = 0


LEVELS: dict[str, type[BasePlayer]] = {"shark:easy": EasyShark, "shark:medium": MediumShark, "shark": Shark}
learned_weights()  # read now, so that no move waits for the disk
