"""`random` and `duck`, the two yardsticks. Published figures depend on them, so they never change."""

from arena.client import Card, Player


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
