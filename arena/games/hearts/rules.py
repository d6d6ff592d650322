"""The one copy of the rules that judges play. Cards are numbers and hands are masks, as `arena.cards` defines them."""

from collections.abc import Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

from arena.cards import DECK, NUMBERS, SUIT_MASKS, numbers_in, spell
from arena.games.hearts.duck import duck_card
from arena.games.interface import Notice, Round, RoundRecord, Rules
from arena.protocol import notices

if TYPE_CHECKING:
    from arena.json_object import JsonObject

_Points = TypeVar("_Points")
_BITS = tuple(1 << card for card in range(52))
_HOLDERS = bytes(place // 13 for place in range(52))

TWO_OF_CLUBS = 1 << NUMBERS["2c"]
HEARTS = SUIT_MASKS[2]
POINTS = tuple(card.points for card in DECK)
ALL_POINTS = 26
GAME_OVER_AT = 100

REASONS = {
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


def broken_rule(card: int | None, hand: int, legal: int, leading: bool) -> str | None:
    """The key in `REASONS` that playing this card from this hand would break."""
    if card is None:
        return "not-a-card"
    if legal >> card & 1:
        return None
    if not hand >> card & 1:
        return "not-in-hand"
    if not leading:
        return "follow-suit"
    return "two-of-clubs" if hand & TWO_OF_CLUBS else "hearts-not-broken"


def moon_shooter(taken: Sequence[int]) -> int | None:
    return taken.index(ALL_POINTS) if ALL_POINTS in taken else None


def round_score(taken: Sequence[int]) -> list[int]:
    """What each seat scores for the points that it took."""
    return list(taken) if moon_shooter(taken) is None else [ALL_POINTS - points for points in taken]


def _dealt_hands(deal: bytes) -> list[bytes]:
    return [deal[first : first + 13] for first in (0, 13, 26, 39)]


class HeartsRound(Round):
    """Thirteen tricks. The deal's first thirteen cards are seat 0's, and so on."""

    def __init__(self, deal: bytes, number: int = 1) -> None:
        super().__init__(deal, number)
        self.hands = [sum(itemgetter(*hand)(_BITS)) for hand in _dealt_hands(deal)]
        self.turn, self.legal = deal.index(NUMBERS["2c"]) // 13, TWO_OF_CLUBS
        self.leaders.append(self.turn)
        self.taken = [0, 0, 0, 0]
        self.hearts_broken = False

    def play(self, action: int) -> bool:
        hands, trick = self.hands, self.trick
        hands[self.turn] ^= _BITS[action]
        self.plays.append(action)
        trick.append(action)
        if len(trick) < 4:
            self.turn = turn = (self.turn + 1) & 3
            self.legal = legal_follows(hands[turn], trick[0])
            return False
        self.turn = winner = (self.turn + 1 + winning_place(trick)) & 3
        points = POINTS[trick[0]] + POINTS[trick[1]] + POINTS[trick[2]] + POINTS[action]
        self.leaders.append(winner)
        self.trick_points.append(points)
        if points:
            self.taken[winner] += points
            if points != 13:  # the queen alone does not break hearts
                self.hearts_broken = True
        self.trick = []
        self.legal = legal_leads(hands[winner], self.hearts_broken)
        return True

    def broken_rule(self, action: int | None) -> str | None:
        return broken_rule(action, self.hands[self.turn], self.legal, not self.trick)

    def duck(self) -> int:
        return NUMBERS[duck_card([DECK[card] for card in self.trick], [DECK[card] for card in numbers_in(self.legal)])]

    def points(self) -> list[int]:
        return round_score(self.taken)

    def notices(self) -> Sequence[Notice]:
        if self.plays:
            return ((None, notices.trick(self.plays, self.leaders[-2], self.turn, self.trick_points[-1])),)
        return [(seat, notices.hand(hand, self.number)) for seat, hand in enumerate(_dealt_hands(self.deal))]

    def outcome(self) -> dict[str, object]:
        return {"moon": moon_shooter(self.taken)}

    def highlights(self) -> dict[str, object]:
        """`broken_by` counts the cards up to the one that broke hearts."""
        broken_by = next((count for count, card in enumerate(self.plays, 1) if HEARTS >> card & 1), None)
        return self.outcome() | {"broken_by": broken_by}


class Hearts(Rules):
    """Hearts with no passing, as protocol.md gives it."""

    __slots__ = ()

    name = "plain"
    reasons = REASONS
    feats = ("moons",)
    tricks = most_turns = 13
    most_rounds = 16
    """Each round adds at least 26 to the four totals, so sixteen bring one of them to 100."""
    ending = f"anyone reached {GAME_OVER_AT}"
    totals_range = (0, GAME_OVER_AT + ALL_POINTS)
    costs_range = (0, ALL_POINTS)
    cost_variance = 80.0
    forfeit_charge = ALL_POINTS

    def start(self, deal: bytes, number: int) -> Round:
        return HeartsRound(deal, number)

    def is_over(self, totals: Sequence[int], rounds: int) -> bool:
        return max(totals) >= GAME_OVER_AT

    def costs(self, points: Sequence[_Points]) -> Sequence[_Points]:
        return points

    def dealt_hands(self, record: RoundRecord) -> list[bytes]:
        return _dealt_hands(record.deal)

    def actors(self, record: RoundRecord, number: int) -> bytes:
        """Each card is played by the seat that was dealt it, so a server need not play the round again to store it."""
        return record.actions.translate(bytes.maketrans(record.deal, _HOLDERS))

    def feats_in(self, record: RoundRecord, number: int) -> Sequence[tuple[int, str]]:
        return [(record.points.index(0), "moons")] if sum(record.points) == 3 * ALL_POINTS else []

    def round_to_json(self, record: RoundRecord) -> dict[str, Any]:
        return {
            "hands": [spell(hand) for hand in _dealt_hands(record.deal)],
            "plays": spell(record.actions),
            "points": list(record.points),
            "micros": list(record.micros),
        }

    def round_from_json(self, data: "JsonObject") -> RoundRecord:
        deal = b"".join(hand.cards("hands", 13) for hand in data.each("hands", 4, 4))
        return RoundRecord(deal, data.cards("plays", 52), data.numbers("micros", 52), data.numbers("points", 4))
