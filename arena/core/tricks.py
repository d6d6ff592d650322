"""What every game of tricks has in common: a finished trick, and the rules that a card can break in any of them."""

from collections import namedtuple

from arena.core.cards import Card

COMMON_REASONS = {
    "not-a-card": "that is not a card; write a rank and a suit, as in Td",
    "not-in-hand": "that card is not in your hand",
    "follow-suit": "you must follow the led suit when you can",
}


class Trick(namedtuple("Trick", ["cards", "leader", "winner", "points"])):
    """A finished trick."""

    __slots__ = ()

    cards: tuple[Card, ...]
    """In seat order: `cards[2]` is what seat 2 played."""
    leader: int
    winner: int
    points: int

    @property
    def in_order(self) -> tuple[Card, ...]:
        """The cards in the order played."""
        return self.cards[self.leader :] + self.cards[: self.leader]
