"""What one seat may know in any game. It is built only from what the seat is told."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from arena.cards import NUMBERS, Card, by_suit, mask_of
from arena.games.interface import Trick


class SeatView(ABC):
    """A seat's bookkeeping, which a player class reads from. Each game adds what it alone has."""

    __slots__ = ("hand", "points", "round", "seat", "totals", "trick", "tricks")

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.totals = [0, 0, 0, 0]
        self._take_cards((), 0)

    def _take_cards(self, hand: Iterable[Card], number: int) -> None:
        self.round = number
        self.hand = by_suit(hand)
        self.tricks: list[Trick] = []
        self.trick: Sequence[Card] = ()
        """The cards before this seat's in the open trick."""
        self.points = [0, 0, 0, 0]

    @abstractmethod
    def hear(self, verb: str, words: Sequence[str], fields: Mapping[str, str]) -> None:
        """Take one of the lines that come before a round's tricks, up to `HAND`."""

    def finish_trick(self, trick: Trick) -> None:
        self.hand.remove(trick.cards[self.seat])
        self.tricks.append(trick)
        self.points[trick.winner] += trick.points
        self.trick = ()

    def played(self) -> list[Card]:
        return [card for trick in self.tricks for card in trick.in_order] + list(self.trick)

    def each_trick(self) -> list[tuple[int, Sequence[Card]]]:
        """Each trick's leader and its cards in the order played, the open one included."""
        tricks: list[tuple[int, Sequence[Card]]] = [(trick.leader, trick.in_order) for trick in self.tricks]
        return tricks + [((self.seat - len(self.trick)) % 4, self.trick)] * bool(self.trick)

    @abstractmethod
    def legal(self) -> list[Card]:
        """The cards that this seat may play, if it is its turn."""

    @abstractmethod
    def broken_rule(self, card: Card | None) -> str | None: ...

    @abstractmethod
    def describe(self) -> str:
        """The position, for a person."""

    def _rows_of_play(self) -> dict[str, str]:
        return {
            "trick": " ".join(self.trick) or "(your lead)",
            "legal": " ".join(self.legal()),
            "played": "  ".join(" ".join(trick.in_order) for trick in self.tricks) or "(nothing yet)",
            "points": f"{self.points} this round, totals {self.totals}",
        }

    def _description(self, stage: str, rows: Mapping[str, str]) -> str:
        heading = f"seat {self.seat}, round {self.round}, {stage}"
        return "\n".join([heading, *(f"  {name:<7}{value}" for name, value in rows.items() if value)])


def as_mask(cards: Iterable[Card]) -> int:
    return mask_of(NUMBERS[card] for card in cards)
