"""The deck, the order and the points of its cards, and the scoring: stated once, for the referee and the dealer.

Cards are numbers and sets of them are masks, as in `arena.core.cards`. Seats and teams count from 0.
"""

from collections.abc import Iterable, Sequence

from arena.core.cards import NAMES, NUMBERS, SUIT_NAMES, SUITS, mask_of

TRICKS = 8
BELOTE = 20
LAST_TRICK = 10
ALL_POINTS = 162
CAPOT = 252

TRUMP_POINTS = {"7": 0, "8": 0, "Q": 3, "K": 4, "T": 10, "A": 11, "9": 14, "J": 20}
PLAIN_POINTS = {"7": 0, "8": 0, "9": 0, "J": 2, "Q": 3, "K": 4, "T": 10, "A": 11}
"""Both are in order, weakest first."""

DECK = {name: number for name, number in NUMBERS.items() if name[0] in PLAIN_POINTS}
DECK_MASK = mask_of(DECK.values())
SUIT_WORDS = tuple(SUIT_NAMES[suit] for suit in SUITS)


def _values(trump: str) -> dict[int, tuple[int, int, int]]:
    values = {}
    for suit in SUITS:
        points = TRUMP_POINTS if suit == trump else PLAIN_POINTS
        cards = [DECK[rank + suit] for rank in points]
        for place, (card, worth) in enumerate(zip(cards, points.values(), strict=True)):
            strength = place + (len(cards) if suit == trump else 0)
            values[card] = (worth, strength, mask_of(cards[place + 1 :]))
    return values


VALUES = tuple(map(_values, SUITS))
"""For each trump suit and card: its points and strength, and the stronger cards of its suit."""
ROYALS = tuple(mask_of((DECK["K" + suit], DECK["Q" + suit])) for suit in SUITS)


def suit_of(card: int) -> int:
    return card % 4


def points_of(card: int, trump: int) -> int:
    return VALUES[trump][card][0]


def strength_of(card: int, trump: int) -> int:
    return VALUES[trump][card][1]


def stronger_than(card: int, trump: int) -> int:
    """The cards of its suit that beat it."""
    return VALUES[trump][card][2]


def winning_place(trick: Sequence[int], trump: int) -> int:
    """Which card of a trick, in the order played, is winning it."""
    values, best = VALUES[trump], trick[0]
    for card in trick:
        if card & 3 in (best & 3, trump) and values[card][1] > values[best][1]:
            best = card
    return trick.index(best)


def belote_holder(cards: Iterable[int], trump: int) -> int | None:
    """Of each seat's cards, the seat that has both the king and the queen of trumps. They score as the last falls."""
    pairs = [own & ROYALS[trump] for own in cards]
    return pairs.index(ROYALS[trump]) if ROYALS[trump] in pairs else None


def trick_points(trick: Iterable[int], trump: int, number: int) -> int:
    """Of the trick with this number, from 1. Belote is not among them."""
    return sum([points_of(card, trump) for card in trick]) + LAST_TRICK * (number == TRICKS)


def plus_belote(first: int, second: int, seat: int | None) -> tuple[int, int]:
    """The two teams' scores, with the bonus for the team of the seat that has belote."""
    if seat is None:
        return first, second
    return (first, second + BELOTE) if seat & 1 else (first + BELOTE, second)


def outcome_of(scores: tuple[int, int], contract: int, winners: Iterable[int]) -> str:
    """How a deal ended: "capot", "failed" or "made". `scores` count belote, and `winners` are the tricks' teams."""
    if min(scores) <= BELOTE and len(set(winners)) == 1:
        return "capot"
    return "failed" if scores[contract] < scores[1 - contract] else "made"


def final_scores(
    outcome: str, scores: tuple[int, int], contract: int, last_winner: int, belote: int | None
) -> tuple[int, int]:
    if outcome == "made":
        return scores
    team, points = (last_winner, CAPOT) if outcome == "capot" else (1 - contract, ALL_POINTS)
    return plus_belote(0, points, belote) if team else plus_belote(points, 0, belote)


def written(cards: Iterable[int]) -> str:
    return " ".join(NAMES[card] for card in cards)
