"""What a seat must play to a trick, and what its card shows. A trick is its cards in the order played."""

from collections.abc import Sequence
from functools import cache

from arena.core.cards import SUIT_MASKS
from arena.core.tricks import COMMON_REASONS
from arena.games.belote.scoring import stronger_than, winning_place

REASONS = {
    **COMMON_REASONS,
    "not-a-bid": "that is no bid now; pass, or name a suit that is on offer",
    "must-trump": "you must play a trump when you cannot follow suit and an opponent is winning",
    "must-overtrump": "you must beat the highest trump on the table when you can",
}


def _duties(led: int, best: int, partner_is_winning: bool, trump: int) -> list[int]:
    """Sets of cards, most pressing first. A seat must play from the first of which it holds any."""
    overtrumps = stronger_than(best, trump) if best & 3 == trump else 0
    if led == trump:
        return [overtrumps, SUIT_MASKS[trump]]
    return [SUIT_MASKS[led]] if partner_is_winning else [SUIT_MASKS[led], overtrumps, SUIT_MASKS[trump]]


def _standing(trick: Sequence[int], trump: int) -> tuple[int, int, bool]:
    """All that the next seat's duties hang on."""
    place = winning_place(trick, trump)
    return trick[0] & 3, trick[place], place == len(trick) - 2


def legal_cards(hand: int, trick: Sequence[int], trump: int) -> int:
    if not trick:
        return hand
    if trick[0] & 3 != trump and (following := hand & SUIT_MASKS[trick[0] & 3]):
        return following  # the usual case, which need not ask who is winning
    for cards in _duties(*_standing(trick, trump), trump):
        if hand & cards:
            return hand & cards
    return hand


def broken_rule(card: int, hand: int, trick: Sequence[int], trump: int) -> str | None:
    if not hand >> card & 1:
        return "not-in-hand"
    legal = legal_cards(hand, trick, trump)
    if legal >> card & 1:
        return None
    if legal & SUIT_MASKS[card & 3]:
        return "must-overtrump"
    return "follow-suit" if hand & SUIT_MASKS[trick[0] & 3] else "must-trump"


@cache
def ruled_out(card: int, led: int, best: int, partner_is_winning: bool, trump: int) -> int:
    """The cards that a seat cannot hold if it may add this one to a trick. There are at most 32,768 cases."""
    lacking = 0
    for cards in _duties(led, best, partner_is_winning, trump):
        if cards >> card & 1:
            break
        lacking |= cards
    return lacking


def shown_lacking(card: int, trick: Sequence[int], trump: int) -> int:
    return ruled_out(card, *_standing(trick, trump), trump) if trick else 0
