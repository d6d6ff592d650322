"""A game that exists only to try the seam. It has everything that Hearts lacks and that another rule set may need.

There are partners, 32 cards, 20 rounds, and the higher score wins. Seats bid in turn, and a round that all pass has no
tricks. Once one takes, each seat passes two cards to its left, unseen. A trick is worth 40, and takers who win fewer
than four score -10.
"""

from arena.core.cards import NAMES, SUIT_MASKS, mask_of, numbers_in, spell
from arena.core.interface import Round, RoundRecord, Rules
from arena.core.protocol import notices
from arena.games.hearts.switches import REASONS, winning_place
from tests.named import BELOTE

WORDS = (*NAMES, "pass", "take")
PASS, TAKE = 52, 53


def dealt(deal):
    return [deal[first : first + 8] for first in (0, 8, 16, 24)]


class WhistRound(Round):
    def __init__(self, deal, number):
        super().__init__(deal, number)
        self.hands = [mask_of(hand) for hand in dealt(deal)]
        self.turn, self.legal, self.optional_prompt = (number - 1) % 4, 1 << PASS | 1 << TAKE, "BID"
        self.leaders.append(self.turn)
        self.bids, self.passes, self.taker = [], [], None

    def play(self, action):
        if self.optional_prompt == "BID":
            self.bids.append(action)
            if action == TAKE:
                self.taker, self.turn, self.legal, self.optional_prompt = self.turn, 0, self.hands[0], "PASS"
            else:
                self.turn, self.legal = (self.turn + 1) % 4, self.legal * (len(self.bids) < 4)
            return True
        self.hands[self.turn] ^= 1 << action
        return self._pass(action) if self.optional_prompt else self._play_card(action)

    def _pass(self, card):
        self.passes.append(card)
        self.turn = len(self.passes) // 2
        if self.turn == 4:
            self.hands = [hand | mask_of(self._gave(seat - 1)) for seat, hand in enumerate(self.hands)]
            self.turn, self.optional_prompt = self.leaders[0], None
        self.legal = self.hands[self.turn]
        return self.optional_prompt is None

    def _play_card(self, card):
        self.plays.append(card)
        self.trick.append(card)
        self.turn = (self.turn + 1) % 4
        if len(self.trick) == 4:
            self.turn, self.trick = (self.turn + winning_place(self.trick)) % 4, []
            self.leaders.append(self.turn)
            self.trick_points.append(40)
        hand = self.hands[self.turn]
        self.legal = (self.trick and hand & SUIT_MASKS[self.trick[0] & 3]) or hand
        return not self.trick

    def _gave(self, seat):
        return self.passes[2 * (seat % 4) :][:2]

    def broken_rule(self, action):
        if action is not None and self.legal >> action & 1:
            return None
        if self.optional_prompt == "BID":
            return "not-a-bid"
        if action is None or action >= PASS:
            return "not-a-card"
        return "follow-suit" if self.hands[self.turn] >> action & 1 else "not-in-hand"

    def duck(self):
        is_weak = self.optional_prompt == "BID" and (self.hands[self.turn] >> 48).bit_count() < 2
        return PASS if is_weak else self.legal.bit_length() - 1

    def points(self):
        won = [40 * sum(winner % 2 == side for winner in self.leaders[1:]) for side in (0, 1)]
        if self.taker is not None and won[self.taker % 2] < 160:
            won[self.taker % 2] = -10
        return won * 2

    def notices(self):
        if self.plays:
            return [(None, notices.trick(self.plays[-4:], self.leaders[-2], self.turn, 40))]
        if self.passes:
            return [
                (seat, notices.hand(numbers_in(hand), self.number, gave=",".join(spell(self._gave(seat)))))
                for seat, hand in enumerate(self.hands)
            ]
        if self.bids:
            return [(None, f"CALL {(self.number + len(self.bids) - 2) % 4} {WORDS[self.bids[-1]]}\n")]
        hands = [" ".join(spell(hand)) for hand in dealt(self.deal)]
        return [(seat, f"DEAL {hand} round={self.number}\n") for seat, hand in enumerate(hands)]

    def prompt(self, turn, ms, bank):
        if self.optional_prompt is None:
            return super().prompt(turn, ms, bank)
        legal = ",".join(word for action, word in enumerate(WORDS) if self.legal >> action & 1)
        return f"{self.optional_prompt} {turn} legal={legal} ms={ms} bank={bank}\n"

    def outcome(self):
        return {"outcome": "passed" if self.taker is None else "played"}

    def view(self, seat):
        own = {} if seat is None else {"gave": spell(self._gave(seat))}
        return super().view(seat) | own | {"bids": [WORDS[bid] for bid in self.bids]}


class Whist(Rules):
    name, game, ending = "test-whist", "Whist", "round 20"
    reasons = REASONS | {"not-a-bid": BELOTE.reasons["not-a-bid"]}
    deck, words, sides = range(20, 52), WORDS, (0, 1, 0, 1)
    optional_prompts, feats = ("PASS", "BID"), ("taken", "made", "slams")
    tricks, most_turns, most_rounds = 8, 11, 20
    totals_range, costs_range, cost_variance, forfeit_charge = (-200, 6400), (-330, 330), 20_000.0, 162

    def start(self, deal, number):
        return WhistRound(deal, number)

    def is_over(self, totals, rounds):
        return rounds == 20

    def costs(self, points):
        return [points[1 - seat % 2] - points[seat] for seat in range(4)]

    def dealt_hands(self, record, number):
        return dealt(record.deal)

    def feats_in(self, record, number):
        if TAKE not in record.actions:
            return []
        taker = self.actors(record, number)[record.actions.index(TAKE)]
        needs = {"taken": -10, "made": 160, "slams": 280}
        return [(taker, feat) for feat, least in needs.items() if record.points[taker] >= least]

    def round_to_json(self, record, number):
        bids = record.actions[: sum(action >= PASS for action in record.actions)]
        cards = spell(record.actions[len(bids) :])
        return {
            "hands": [spell(hand) for hand in dealt(record.deal)],
            "bids": [WORDS[bid] for bid in bids],
            "passes": cards[:8],
            "plays": cards[8:],
            "points": list(record.points),
            "micros": list(record.micros),
        }

    def round_from_json(self, read, number):
        actions = read.bids("bids", 1, 4)
        if TAKE in actions:
            actions += read.cards("passes", 8) + read.cards("plays", 32)
        return RoundRecord(read.cards("hands", 4, 8), actions, read.micros("micros", len(actions)), read.points())


WHIST = Whist()
