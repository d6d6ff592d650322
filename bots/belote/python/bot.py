"""A Belote bot. Improve `bid` and `choose`, and then try it with: arena match bot.py --rules belote"""

from arena.client import BelotePlayer, Card, run


class Bot(BelotePlayer):
    def bid(self, legal: list[str]) -> str:
        """Return one word of `legal`: "pass", or a suit such as "h" to take with it as trumps.

        If you take, you get self.turned. The bids so far are in self.bids.
        """
        cards = [*self.hand, self.turned]
        for suit in legal[1:]:
            if sum(self.worth(card, trump=suit) for card in cards if card.suit == suit) >= 34:
                return suit
        return "pass"

    def choose(self, trick: list[Card], legal: list[Card]) -> Card:
        """Return one card of `legal`. `trick` is in the order played, and is empty when you lead.

        A card is a string such as "Td", with a .suit. You can also read self.trump, self.taker, self.partner,
        self.hand, self.played, self.lacks, self.points and self.totals. It is safe to print.
        """
        cards = sorted(legal, key=self.worth)
        winners = [card for card in cards if self.winning_card([*trick, card]) == card]
        return winners[-1] if winners else cards[0]

    def lead(self, legal: list[Card]) -> Card:
        return self.choose([], legal)

    def follow(self, trick: list[Card], legal: list[Card]) -> Card:
        return self.choose(trick, legal)


if __name__ == "__main__":
    run(Bot)
