"""`random` and `duck`, the two yardsticks. Published figures depend on them, so they never change."""

from arena.core.bots.view import as_mask
from arena.core.cards import DECK, NUMBERS, Card
from arena.games.hearts.duck import duck_card, duck_pass
from arena.games.hearts.player import Player
from arena.games.hearts.switches import CARDS_PASSED


class Random(Player):
    """Any legal card, each as likely as another."""

    def pass_cards(self, hand: list[Card]) -> list[Card]:
        return self.random.sample(hand, CARDS_PASSED)

    def lead(self, legal: list[Card]) -> Card:
        return self.random.choice(legal)

    def follow(self, trick: list[Card], legal: list[Card]) -> Card:
        return self.random.choice(legal)


class Duck(Player):
    """Stays under the trick when it can, and remembers nothing."""

    def pass_cards(self, hand: list[Card]) -> list[Card]:
        return duck_pass(hand)

    def lead(self, legal: list[Card]) -> Card:
        return DECK[duck_card(as_mask(legal), [])]

    def follow(self, trick: list[Card], legal: list[Card]) -> Card:
        return DECK[duck_card(as_mask(legal), [NUMBERS[card] for card in trick])]
