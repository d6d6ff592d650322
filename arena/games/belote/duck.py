"""How `duck` plays Belote. It finishes a forfeiter's game, and published figures depend on it, so it never changes."""

from collections.abc import Sequence

from arena.belote.rules import points_of, winning_place
from arena.cards import NUMBERS, SUIT_MASKS, SUITS, numbers_in
from arena.games.belote.bidding import FIRST_SUIT, PASS

_JACKS = [NUMBERS["J" + suit] for suit in SUITS]
_ACES = [NUMBERS["A" + suit] for suit in SUITS]


def duck_bid(cards: int, legal: int) -> int:
    """`cards` are its five and the turned card. It takes a suit of which they have four, or three with the jack."""
    for suit, jack in enumerate(_JACKS):
        if legal >> FIRST_SUIT + suit & 1 and (cards & SUIT_MASKS[suit]).bit_count() + (cards >> jack & 1) >= 4:
            return FIRST_SUIT + suit
    return PASS


def duck_card(legal: int, trick: Sequence[int], trump: int, side_took: bool) -> int:
    """Lead a sure winner if there is one. Win a trick as cheaply as can be, unless the partner has it."""
    cards = sorted(numbers_in(legal), key=lambda card: (points_of(card, trump), card))
    if not trick:
        leads = [_JACKS[trump]] * side_took + [ace for ace in _ACES if ace & 3 != trump]
        return next((card for card in leads if card in cards), cards[0])
    if winning_place(trick, trump) == len(trick) - 2:
        return cards[0]
    return next((card for card in cards if winning_place([*trick, card], trump) == len(trick)), cards[0])
