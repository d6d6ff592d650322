"""How `duck` plays Belote. It finishes a forfeiter's game, and published figures depend on it, so it never changes."""

from collections.abc import Sequence

from arena.core.cards import NUMBERS, SUIT_MASKS, SUITS, mask_of, numbers_in
from arena.games.belote.bidding import FIRST_SUIT, PASS
from arena.games.belote.scoring import DECK, points_of, stronger_than, winning_place

_JACKS = [NUMBERS["J" + suit] for suit in SUITS]
_ACES = mask_of(NUMBERS["A" + suit] for suit in SUITS)
_DEARNESS = [{card: 64 * points_of(card, trump) + card for card in DECK.values()} for trump in range(4)]


def duck_bid(cards: int, legal: int) -> int:
    """`cards` are its five and the turned card. It takes a suit of which they have four, or three with the jack."""
    for suit, jack in enumerate(_JACKS):
        if legal >> FIRST_SUIT + suit & 1 and (cards & SUIT_MASKS[suit]).bit_count() + (cards >> jack & 1) >= 4:
            return FIRST_SUIT + suit
    return PASS


def duck_card(legal: int, trick: Sequence[int], trump: int, side_took: bool) -> int:
    """Lead a sure winner if there is one. Win a trick as cheaply as can be, unless the partner has it."""
    if not legal & legal - 1:
        return legal.bit_length() - 1
    if not trick:
        legal = legal & side_took << _JACKS[trump] or legal & _ACES & ~SUIT_MASKS[trump] or legal
    elif (place := winning_place(trick, trump)) != len(trick) - 2:
        any_trump = 0 if trick[place] & 3 == trump else SUIT_MASKS[trump]
        legal = legal & (stronger_than(trick[place], trump) | any_trump) or legal
    return min(numbers_in(legal), key=_DEARNESS[trump].__getitem__)
