"""What a seat must play to a trick, and what its card shows. A trick is its cards in the order played."""

from collections.abc import Sequence

from arena.core.cards import SUIT_MASKS
from arena.core.tricks import COMMON_REASONS
from arena.games.belote.scoring import stronger_than, winning_place

REASONS = {
    **COMMON_REASONS,
    "not-a-bid": "that is no bid now; pass, or name a suit that is on offer",
    "must-trump": "you must play a trump when you cannot follow suit and an opponent is winning",
    "must-overtrump": "you must beat the highest trump on the table when you can",
}


def _duties(trick: Sequence[int], trump: int) -> list[int]:
    """Sets of cards, most pressing first. The next seat must play from the first of which it holds any."""
    if not trick:
        return []
    led, place = trick[0] & 3, winning_place(trick, trump)
    overtrumps = stronger_than(trick[place], trump) if trick[place] & 3 == trump else 0
    if led == trump:
        return [overtrumps, SUIT_MASKS[trump]]
    partner_is_winning = place == len(trick) - 2
    return [SUIT_MASKS[led]] if partner_is_winning else [SUIT_MASKS[led], overtrumps, SUIT_MASKS[trump]]


def legal_cards(hand: int, trick: Sequence[int], trump: int) -> int:
    if trick and trick[0] & 3 != trump and (following := hand & SUIT_MASKS[trick[0] & 3]):
        return following  # the usual case, which need not ask who is winning
    for cards in _duties(trick, trump):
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


def shown_lacking(card: int, trick: Sequence[int], trump: int) -> int:
    """The cards that a seat cannot hold if it may play this one to the trick."""
    lacking = 0
    for cards in _duties(trick, trump):
        if cards >> card & 1:
            break
        lacking |= cards
    return lacking
