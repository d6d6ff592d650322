"""`random` and `duck`, the two yardsticks. Published figures depend on them, so they never change."""

from arena.core.bots.view import as_mask
from arena.core.cards import DECK, NUMBERS, Card
from arena.games.belote.duck import duck_card
from arena.games.belote.player import BelotePlayer


class Random(BelotePlayer):
    """Any legal bid or card, each as likely as another."""

    def bid(self, legal: list[str]) -> str:
        return self.random.choice(legal)

    def lead(self, legal: list[Card]) -> Card:
        return self.random.choice(legal)

    def follow(self, trick: list[Card], legal: list[Card]) -> Card:
        return self.random.choice(legal)


class Duck(BelotePlayer):
    """Takes with a long suit, as any `BelotePlayer` does by default, and wins tricks as cheaply as it can."""

    def lead(self, legal: list[Card]) -> Card:
        return self.follow([], legal)

    def follow(self, trick: list[Card], legal: list[Card]) -> Card:
        trump, side_took = self._arena_view.trump_number, self.taker in (self.seat, self.partner)
        return DECK[duck_card(as_mask(legal), [NUMBERS[card] for card in trick], trump, side_took)]
