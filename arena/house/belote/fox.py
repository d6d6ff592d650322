"""`fox` at Belote: rules of thumb that a good club player would know, written to be read."""

from arena.client import BelotePlayer, Card

PACK = [Card(rank + suit) for suit in "cdhs" for rank in "789TJQKA"]
AS_TRUMP = {"J": 26, "9": 18, "A": 13, "T": 11, "K": 9, "Q": 9, "8": 8, "7": 8}
"""What each card adds to a hand that takes."""
ENOUGH_TO_TAKE = 44


class Fox(BelotePlayer):
    """Counts its hand before it takes, draws trumps, cashes its winners and gives its points to its partner."""

    def bid(self, legal: list[str]) -> str:
        best = max(legal[1:], key=self._strength)
        return best if self._strength(best) >= ENOUGH_TO_TAKE else "pass"

    def _strength(self, trump: str) -> int:
        """Of the five cards and the turned one, with this suit as trumps."""
        cards = [*self.hand, Card(str(self.turned))]
        trumps = sum(AS_TRUMP[card[0]] for card in cards if card.suit == trump)
        aces = [card for card in cards if card[0] == "A" and card.suit != trump]
        guarded_tens = sum("T" + ace.suit in cards for ace in aces)
        belote = "K" + trump in cards and "Q" + trump in cards
        return trumps + 8 * len(aces) + 4 * guarded_tens + 8 * belote

    def lead(self, legal: list[Card]) -> Card:
        trumps = [card for card in legal if card.suit == self.trump]
        plain = [card for card in legal if card.suit != self.trump]
        their_trumps = any(card.suit == self.trump for seat in self._opponents() for card in self._may_hold(seat))
        if trumps and their_trumps and self.taker in (self.seat, self.partner):
            if masters := [card for card in trumps if self._holds_up([card])]:
                return max(masters, key=self.worth)
            if self.taker == self.partner or (len(trumps) > 2 and self.worth(min(trumps, key=self.worth)) < 10):
                return min(trumps, key=self.worth)  # to the partner's jack, or to drive the jack out
        if winners := [card for card in plain if self._holds_up([card])]:
            return max(winners, key=self.worth)
        if not plain:
            return max(trumps, key=lambda card: self.worth(card) if self._holds_up([card]) else -self.worth(card))
        return min(plain, key=self._cost_of_losing)

    def follow(self, trick: list[Card], legal: list[Card]) -> Card:
        safe = [card for card in legal if self._holds_up([*trick, card])]
        if safe:
            return max(safe, key=self._gain_from_playing)
        winning = [card for card in legal if self.winning_card([*trick, card]) == card and self.worth(card) < 10]
        partner_has_it = len(trick) > 1 and self.winning_card(trick) == trick[-2]
        return min(legal if partner_has_it else winning or legal, key=self._cost_of_losing)

    def _holds_up(self, trick: list[Card]) -> bool:
        """Whether our side is likely to take a trick that ends, so far, with my card."""
        best, led = self.winning_card(trick), trick[0].suit
        if (len(trick) - 1 - trick.index(best)) % 2:
            return False
        for seat in self._opponents()[: (5 - len(trick)) // 2]:
            cards = self._may_hold(seat)
            following = [card for card in cards if card.suit == led]
            if any(self.winning_card([best, card]) == card for card in (following if len(following) > 1 else cards)):
                return False
        return True

    def _gain_from_playing(self, card: Card) -> float:
        """To a trick that is ours: bank the points that are at risk, and keep the cards that will win later."""
        if card.suit == self.trump:
            return -self.worth(card) if self._is_master(card) else 0.3 * self.worth(card) - 4
        return self.worth(card) - 12 * self._is_master(card)

    def _cost_of_losing(self, card: Card) -> float:
        same_suit = [each for each in self.hand if each.suit == card.suit]
        bares_a_ten = len(same_suit) == 2 and any(each[0] == "T" and not self._is_master(each) for each in same_suit)
        kept_back = 8 * (card.suit == self.trump) + 8 * self._is_master(card) + 4 * bares_a_ten
        return self.worth(card) + kept_back + 0.3 * len(same_suit)

    def _is_master(self, card: Card) -> bool:
        """Whether no card of its suit that is still out can beat it."""
        return all(self.winning_card([card, other]) == card for other in self._unseen() if other.suit == card.suit)

    def _opponents(self) -> list[int]:
        """In the order in which they play after me."""
        return [(self.seat + 1) % 4, (self.seat + 3) % 4]

    def _unseen(self) -> list[Card]:
        seen = {*self.hand, *self.played}
        return [card for card in PACK if card not in seen]

    def _may_hold(self, seat: int) -> list[Card]:
        lacks = self.lacks[seat] | ({self.turned} if seat != self.taker else set())
        return [card for card in self._unseen() if card not in lacks]
