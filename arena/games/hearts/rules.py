"""The one copy of the rules that judges play. Cards are numbers and hands are masks, as `arena.cards` defines them."""

from collections.abc import Collection, Sequence

from arena.cards import DECK, NUMBERS, SUIT_MASKS, mask_of

TWO_OF_CLUBS = 1 << NUMBERS["2c"]
HEARTS = SUIT_MASKS[2]
POINTS = tuple(card.points for card in DECK)
ALL_POINTS = 26
GAME_OVER_AT = 100

RULES = {
    "not-a-card": "that is not a card; write a rank and a suit, as in Td",
    "not-in-hand": "that card is not in your hand",
    "two-of-clubs": "the first trick must be led with 2c",
    "follow-suit": "you must follow the led suit when you can",
    "hearts-not-broken": "a heart cannot be led until one has been played, unless you hold nothing else",
}


def legal_leads(hand: int, hearts_broken: bool) -> int:
    if hand & TWO_OF_CLUBS:
        return TWO_OF_CLUBS
    return hand if hearts_broken else hand & ~HEARTS or hand


def legal_follows(hand: int, led: int) -> int:
    return hand & SUIT_MASKS[led & 3] or hand


def winning_place(trick: Sequence[int]) -> int:
    """Which card of a trick, in the order played, is winning it."""
    best = trick[0]
    for card in trick:
        if card > best and not (card - best) & 3:
            best = card
    return trick.index(best)


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def moon_shooter(taken: Sequence[int]) -> int | None:
    return taken.index(ALL_POINTS) if ALL_POINTS in taken else None


def round_score(taken: Sequence[int]) -> list[int]:
    """What each seat scores for the points that it took."""
    return list(taken) if moon_shooter(taken) is None else [ALL_POINTS - points for points in taken]


def game_is_over(totals: Sequence[int]) -> bool:
    return max(totals) >= GAME_OVER_AT


def places(totals: Sequence[int], forfeits: Collection[int] = ()) -> list[int]:
    """The lowest total is first and equal totals share a place. A forfeiter is fourth."""
    stayed = [total for seat, total in enumerate(totals) if seat not in forfeits]
    return [4 if seat in forfeits else 1 + sum(other < total for other in stayed) for seat, total in enumerate(totals)]


class Round:
    """The whole state of a round, hidden hands included. No bot ever gets one: bots get a `View`."""

    __slots__ = ("hands", "hearts_broken", "leader", "legal", "plays", "taken", "trick", "turn")

    def __init__(self, deal: Sequence[int]) -> None:
        """`deal` is the 52 cards: seat 0's thirteen, then seat 1's, and so on."""
        self.hands = [mask_of(deal[first : first + 13]) for first in (0, 13, 26, 39)]
        self.turn = self.leader = deal.index(NUMBERS["2c"]) // 13
        self.legal = TWO_OF_CLUBS
        """What the seat in `turn` may play. Empty once the round is over."""
        self.trick: list[int] = []
        self.plays = bytearray()
        self.taken = [0, 0, 0, 0]
        self.hearts_broken = False

    def play(self, card: int) -> tuple[list[int], int, int, int] | None:
        """Play a legal card. If it ends a trick, give that trick's cards in seat order, leader, winner and points."""
        hands, trick = self.hands, self.trick
        hands[self.turn] ^= 1 << card
        self.plays.append(card)
        trick.append(card)
        if len(trick) < 4:
            self.turn = turn = (self.turn + 1) & 3
            self.legal = legal_follows(hands[turn], trick[0])
            return None
        leader = self.leader
        self.turn = self.leader = winner = (leader + winning_place(trick)) & 3
        points = POINTS[trick[0]] + POINTS[trick[1]] + POINTS[trick[2]] + POINTS[card]
        if points:
            self.taken[winner] += points
            if points != 13:  # the queen alone does not break hearts
                self.hearts_broken = True
        self.trick = []
        self.legal = legal_leads(hands[winner], self.hearts_broken)
        return trick[-leader:] + trick[:-leader], leader, winner, points

    def broken_rule(self, card: int | None) -> str | None:
        """The key in `RULES` that playing this card would break."""
        if card is None:
            return "not-a-card"
        if self.legal >> card & 1:
            return None
        if not self.hands[self.turn] >> card & 1:
            return "not-in-hand"
        if self.trick:
            return "follow-suit"
        return "hearts-not-broken" if self.plays else "two-of-clubs"
