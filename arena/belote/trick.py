"""A trick as the referee keeps it."""

from typing import NamedTuple


class Trick(NamedTuple):
    """A trick that was accepted. Seats count from 0, so player 1 has seat 0."""

    cards: tuple[int, ...]
    leader: int
    winner: int
    ruled_out: list[int]
    """For each seat, the cards that it cannot hold after this trick."""
    scores: tuple[int, int]
    """The teams' running scores after this trick."""

    def card_of(self, seat: int) -> int:
        return self.cards[(seat - self.leader) % 4]

    def seat_of(self, card: int) -> int:
        return (self.leader + self.cards.index(card)) % 4
