"""A Hearts bot. Improve `choose`, and then try it with: arena match bot.py"""

from arena.client import Card, Player, run


class Bot(Player):
    def choose(self, trick: list[Card], legal: list[Card]) -> Card:
        """Return one card of `legal`. `trick` is in the order played, and is empty when you lead.

        A card is a string such as "Td", with .rank (2 to 14), .suit and .points. You can also read self.hand,
        self.played, self.voids, self.hearts_broken, self.points and self.totals. It is safe to print.
        """
        if trick and legal[0].suit != trick[0].suit:
            return max(legal)  # we cannot win this trick, so be rid of a high card
        return min(legal)

    def pass_cards(self, hand: list[Card]) -> list[Card]:
        """Return three cards of `hand` to pass, under rules such as --rules standard. See also self.rules."""
        return sorted(hand)[-3:]

    def lead(self, legal: list[Card]) -> Card:
        return self.choose([], legal)

    def follow(self, trick: list[Card], legal: list[Card]) -> Card:
        return self.choose(trick, legal)


if __name__ == "__main__":
    run(Bot)
