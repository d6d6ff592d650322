"""`random` and `duck`, the two yardsticks. Published figures depend on them, so they never change."""

from arena.cards import DECK, NUMBERS, numbers_in
from arena.client import Card, Player
from arena.games.hearts.rules import Round


class Random(Player):
    """Any legal card, each as likely as another."""

    def lead(self, legal: list[Card]) -> Card:
        return self.random.choice(legal)

    def follow(self, trick: list[Card], legal: list[Card]) -> Card:
        return self.random.choice(legal)


class Duck(Player):
    """Stays under the trick when it can, and remembers nothing."""

    def lead(self, legal: list[Card]) -> Card:
        return min(legal)

    def follow(self, trick: list[Card], legal: list[Card]) -> Card:
        led = trick[0].suit
        if legal[0].suit != led:
            return max(legal, key=lambda card: (card.points, card.rank, card.suit))
        winning = max(card.rank for card in trick if card.suit == led)
        under = [card for card in legal if card.rank < winning]
        return max(under) if under else min(legal)


_DUCK = Duck(0)


def duck_plays(state: Round) -> int:
    """What `duck` plays for the seat whose turn it is. It needs no memory, so it can take over a seat at any time."""
    legal, trick = [DECK[card] for card in numbers_in(state.legal)], [DECK[card] for card in state.trick]
    return NUMBERS[_DUCK.follow(trick, legal) if trick else _DUCK.lead(legal)]
