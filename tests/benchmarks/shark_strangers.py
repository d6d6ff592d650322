"""Opponents that took no part in shark's training or tuning."""

from arena.client import Player
from arena.core.cards import DECK, NUMBERS, SUITS, Card
from arena.core.registry import PLAIN

QUEEN = Card("Qs")


class Smoker(Player):
    """Leads spades to drive out the queen, sheds high cards early, and empties its short suits."""

    def lead(self, legal):
        spades = [card for card in legal if card.suit == "s"]
        if spades and max(spades) < QUEEN and QUEEN not in self.played:
            return max(spades)
        others = [card for card in legal if card.suit != "s"] or legal
        if len(self.tricks) < 3:
            return min(others, key=lambda card: (self._length(card), -card.rank))
        return min(others, key=lambda card: card.rank + self._length(card))

    def follow(self, trick, legal):
        led = trick[0].suit
        if legal[0].suit != led:
            queen_out = QUEEN not in self.played
            return max(
                legal,
                key=lambda card: (
                    card == QUEEN,
                    queen_out and card.suit == "s" and card > QUEEN,
                    card.rank - 2 * self._length(card),
                ),
            )
        best = max(card for card in trick if card.suit == led)
        under = [card for card in legal if card < best]
        if QUEEN in under:
            return QUEEN
        plain = [card for card in legal if card != QUEEN] or legal
        fresh = led in "cd" and not any(past.in_order[0].suit == led for past in self.tricks)
        if (fresh or len(trick) == 3) and not any(card.points for card in trick):
            return max(plain)
        return max(under) if under else min(plain)

    def _length(self, card):
        return sum(held.suit == card.suit for held in self.hand)


class Gambler(Smoker):
    """Goes for the moon with any strong hand, until another seat takes a point."""

    def take_hand(self, hand):
        self.strong = sum(max(0, card.rank - 10) for card in hand) >= 13

    def lead(self, legal):
        return max(legal) if self._shooting() else super().lead(legal)

    def follow(self, trick, legal):
        if not self._shooting():
            return super().follow(trick, legal)
        if legal[0].suit == trick[0].suit and (len(self.tricks) > 3 or any(card.points for card in trick)):
            return max(legal)
        return min(legal, key=lambda card: (card.points, card.rank))

    def _shooting(self):
        return self.strong and sum(self.points) == self.points[self.seat]


class Sampler(Player):
    """Plain Monte Carlo: each legal card is played out at random on twelve deals that fit the known voids."""

    def lead(self, legal):
        return self.follow([], legal)

    def follow(self, trick, legal):
        if len(legal) == 1:
            return legal[0]
        played = [NUMBERS[card] for card in self.played]
        losses = dict.fromkeys(legal, 0)
        for _ in range(12):
            deal = self._deal(trick)
            for card in legal:
                state = PLAIN.start(bytes(deal), 1)
                for number in (*played, NUMBERS[card]):
                    state.play(number)
                while mask := state.legal:
                    for _ in range(int(self.random.random() * mask.bit_count())):
                        mask &= mask - 1
                    state.play((mask & -mask).bit_length() - 1)
                losses[card] += state.points()[self.seat]
        return min(legal, key=losses.get)

    def _deal(self, trick):
        known = [[past.cards[seat] for past in self.tricks] for seat in range(4)]
        known[self.seat] += self.hand
        for back, card in enumerate(reversed(trick), 1):
            known[self.seat - back].append(card)
        seen, voids = {card for hand in known for card in hand}, self.voids
        hidden = [card for card in DECK if card not in seen]
        takers = {suit: [seat for seat in range(4) if suit not in voids[seat] and seat != self.seat] for suit in SUITS}
        while True:
            hands = [list(hand) for hand in known]
            self.random.shuffle(hidden)
            for card in sorted(hidden, key=lambda card: len(takers[card.suit])):
                places = [seat for seat in takers[card.suit] for _ in range(13 - len(hands[seat]))]
                if not places:
                    break
                hands[self.random.choice(places)].append(card)
            else:
                return [NUMBERS[card] for hand in hands for card in hand]


STRANGERS = {"smoker": Smoker, "gambler": Gambler, "sampler": Sampler}
