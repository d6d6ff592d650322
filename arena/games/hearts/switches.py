"""The eight switches of Hearts, and all that they decide: where cards are passed, what is legal, and what scores.

This is the one copy of the rules in Python. Cards are numbers and hands are masks, as in `arena.core.cards`.
"""

from __future__ import annotations

from arena.core.cards import DECK, NUMBERS, SUIT_MASKS
from arena.core.tricks import COMMON_REASONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

SWITCHES = {
    "pass": "Each seat passes three cards: left, right, across and not at all, round by round.",
    "clean-start": "No heart, nor the queen of spades, may fall on the first trick, unless a hand has nothing else.",
    "any-club": "The holder of the two of clubs may open with any club.",
    "queen-breaks": "The queen of spades breaks hearts.",
    "free-hearts": "Hearts may be led at any time after the first trick.",
    "spare-queen": "A hand of only hearts and the queen of spades may lead either.",
    "jack": "The jack of diamonds is worth -10 to its taker.",
    "no-tricks": "A seat that takes no trick scores -5, except in a moon.",
}
"""In the order in which a name spells them."""
SHORT_NAMES = {"plain": (), "standard": ("pass", "clean-start")}

REASONS = {
    **COMMON_REASONS,
    "two-of-clubs": "the first trick must be led with 2c",
    "lead-a-club": "the first trick must be led with a club",
    "clean-start": "no heart or Qs may be played to the first trick, unless you hold nothing else",
    "hearts-not-broken": "a heart cannot be led until one has been played, unless you hold nothing else",
}

TWO_OF_CLUBS = 1 << NUMBERS["2c"]
CLUBS, HEARTS = SUIT_MASKS[0], SUIT_MASKS[2]
QUEEN = 1 << NUMBERS["Qs"]
PENALTIES = HEARTS | QUEEN
ALL_POINTS = 26
JACK_POINTS = -10
NO_TRICK_POINTS = -5
CARDS_PASSED = 3

_POINTS = tuple(card.points for card in DECK)
_POINTS_WITH_JACK = tuple(JACK_POINTS if card == "Jd" else card.points for card in DECK)
_SEATS_ON = (0, 1, 3, 2)
"""By the round's number, modulo 4."""


class Switches:
    """One choice of switches, worked into masks and a table of points. It never changes once it is made."""

    __slots__ = ("_first_discards", "_kept_back", "breakers", "on", "points")

    def __init__(self, words: Collection[str] = ()) -> None:
        """Words that are no switch are ignored."""
        self.on = on = tuple([switch for switch in SWITCHES if switch in words])
        self.points = _POINTS_WITH_JACK if "jack" in on else _POINTS
        """What each card costs its taker."""
        self.breakers = PENALTIES if "queen-breaks" in on else HEARTS
        """The cards that break hearts."""
        self._first_discards = ~PENALTIES if "clean-start" in on else -1
        self._kept_back = PENALTIES if "spare-queen" in on else HEARTS
        """A hand of these alone may lead a heart at any time."""

    @property
    def name(self) -> str:
        """Of the rule set."""
        return ",".join(self.on) or "plain"

    @property
    def bits(self) -> int:
        """A mask of those that are on, in the order of `SWITCHES`."""
        return sum([1 << at for at, switch in enumerate(SWITCHES) if switch in self.on])

    def seats_on(self, round_number: int) -> int:
        """How far round the table this round's cards are passed, or 0."""
        return _SEATS_ON[round_number % 4] if "pass" in self.on else 0

    def hearts_broken(self, played: int) -> bool:
        """Whether hearts may be led once these cards have fallen."""
        return bool(played & self.breakers) or "free-hearts" in self.on

    def first_leads(self, hand: int) -> int:
        return hand & (CLUBS if "any-club" in self.on else TWO_OF_CLUBS)

    def later_leads(self, hand: int, hearts_broken: bool) -> int:
        return hand & ~HEARTS if not hearts_broken and hand & ~self._kept_back else hand

    def follows(self, hand: int, led: int, first_trick: bool) -> int:
        return hand & SUIT_MASKS[led & 3] or (first_trick and hand & self._first_discards) or hand

    def shown_by_lead(self, card: int) -> int:
        """The cards that a seat cannot hold if it may lead this one before hearts are broken."""
        return ~self._kept_back if HEARTS >> card & 1 else 0

    def shown_by_discard(self, card: int, led: int, first_trick: bool) -> int:
        """The cards that a seat cannot hold if it may play this one, which is not of the led suit."""
        return self._first_discards if first_trick and ~self._first_discards >> card & 1 else SUIT_MASKS[led & 3]

    def broken_rule(self, card: int | None, hand: int, legal: int, trick: Sequence[int], opening: bool) -> str | None:
        """The key in `REASONS` that this card would break. With `opening`, a lead is the round's first."""
        if card is None:
            return "not-a-card"
        if legal >> card & 1:
            return None
        if not hand >> card & 1:
            return "not-in-hand"
        if trick:
            return "follow-suit" if hand & SUIT_MASKS[trick[0] & 3] else "clean-start"
        if opening:
            return "lead-a-club" if "any-club" in self.on else "two-of-clubs"
        return "hearts-not-broken"

    def score(self, taken: Sequence[int], points: Sequence[int]) -> list[int]:
        """What each seat scores, from the cards that it took in a whole round and their `points`."""
        if (shooter := moon_shooter(taken)) is not None:
            return [own - ALL_POINTS if seat == shooter else own + ALL_POINTS for seat, own in enumerate(points)]
        if "no-tricks" in self.on:
            return [own if cards else NO_TRICK_POINTS for own, cards in zip(points, taken, strict=True)]
        return list(points)


def receiver(seat: int, seats_on: int) -> int:
    """Who gets the cards that this seat passes. With `-seats_on`, it is who passes to this seat."""
    return (seat + seats_on) & 3


def passer(passed: int) -> int:
    """Who chooses next, when so many cards have been passed. Seat 0 chooses all of its own first."""
    return passed // CARDS_PASSED


def winning_place(trick: Sequence[int]) -> int:
    """Which card of a trick, in the order played, is winning it."""
    best = trick[0]
    for card in trick:
        if card > best and not (card - best) & 3:
            best = card
    return trick.index(best)


def moon_shooter(taken: Sequence[int]) -> int | None:
    """The seat whose cards hold every heart and the queen."""
    for seat, cards in enumerate(taken):
        if cards & QUEEN:
            return seat if cards & HEARTS == HEARTS else None
    return None
