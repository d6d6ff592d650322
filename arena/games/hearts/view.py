"""What one seat may know: its own cards and all that has been played. It is built only from what the seat is told."""

from collections.abc import Iterable, Sequence

from arena.cards import DECK, NUMBERS, Card, by_suit, mask_of, numbers_in
from arena.games.hearts.rules import broken_rule, legal_follows, legal_leads
from arena.games.interface import Trick


class View:
    """A seat's bookkeeping, which `Player` reads from."""

    __slots__ = ("hand", "points", "round", "seat", "totals", "trick", "tricks")

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.totals = [0, 0, 0, 0]
        self.start_round((), 0)

    def start_round(self, hand: Iterable[Card], number: int) -> None:
        self.round = number
        self.hand = by_suit(hand)
        self.tricks: list[Trick] = []
        self.trick: Sequence[Card] = ()
        """The cards before this seat's in the open trick."""
        self.points = [0, 0, 0, 0]

    def finish_trick(self, trick: Trick) -> None:
        self.hand.remove(trick.cards[self.seat])
        self.tricks.append(trick)
        self.points[trick.winner] += trick.points
        self.trick = ()

    def played(self) -> list[Card]:
        return [card for trick in self.tricks for card in trick.in_order] + list(self.trick)

    def hearts_broken(self) -> bool:
        return any(trick.points not in (0, 13) for trick in self.tricks)

    def voids(self) -> list[set[str]]:
        """For each seat, the suits that its play has shown it to be out of."""
        voids: list[set[str]] = [set(), set(), set(), set()]
        tricks: list[tuple[int, Sequence[Card]]] = [(trick.leader, trick.in_order) for trick in self.tricks]
        if self.trick:
            tricks.append(((self.seat - len(self.trick)) % 4, self.trick))
        broken = False
        for leader, cards in tricks:
            led = cards[0].suit
            if led == "h" and not broken:
                voids[leader].update("cds")
            for place, card in enumerate(cards):
                broken = broken or card.suit == "h"
                if card.suit != led:
                    voids[(leader + place) % 4].add(led)
        return voids

    def legal(self) -> list[Card]:
        """What this seat may play, if it is its turn."""
        return [DECK[number] for number in numbers_in(self._masks()[1])]

    def broken_rule(self, card: Card | None) -> str | None:
        return broken_rule(None if card is None else NUMBERS[card], *self._masks(), not self.trick)

    def _masks(self) -> tuple[int, int]:
        """The hand, and the legal cards."""
        hand = mask_of(NUMBERS[card] for card in self.hand)
        legal = legal_follows(hand, NUMBERS[self.trick[0]]) if self.trick else legal_leads(hand, self.hearts_broken())
        return hand, legal

    def describe(self) -> str:
        """The position, for a person."""
        rows = {
            "hand": " ".join(self.hand),
            "trick": " ".join(self.trick) or "(your lead)",
            "legal": " ".join(self.legal()),
            "played": "  ".join(" ".join(trick.in_order) for trick in self.tricks) or "(nothing yet)",
            "points": f"{self.points} this round, totals {self.totals}",
        }
        heading = f"seat {self.seat}, round {self.round}, trick {min(len(self.tricks) + 1, 13)}"
        return "\n".join([heading, *(f"  {name:<7}{value}" for name, value in rows.items())])
