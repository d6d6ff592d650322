"""What the pricing of every game has in common."""

from arena.core.choices import ACTION, CHOSEN, KIND, SEAT, STEP, TRICK, Choices
from arena.core.kernels.compiling import inlined
from arena.core.kernels.machine import Ints, any_bit, draw

PLAY_OUTS = 32
"""For each legal action. The actions of a decision get the same deals and random numbers, so that luck cancels."""
SWAPS = 12
"""Between one deal of the unseen cards and the next."""
_SLIPS_IN_16 = 3


@inlined
def slipped(usual: int, legal: int, seed: int, step: int) -> int:
    """A play-out's action: mostly the usual one, and now and then any, so that no price hangs on one line of play."""
    bits = draw(seed, step)
    return any_bit(legal, bits) if bits >> 16 & 15 < _SLIPS_IN_16 else usual


@inlined
def label(row: Choices, step: int, trick: int, seat: int, kind: int, action: int, chosen: bool) -> None:
    row[STEP], row[TRICK], row[SEAT], row[KIND], row[ACTION], row[CHOSEN] = step, trick, seat, kind, action, chosen


@inlined
def swapping_seats(seat: int, swap: int) -> tuple[int, int]:
    """Each pair of the other three in turn."""
    return (seat + 1 + swap % 3) & 3, (seat + 1 + (swap + 1) % 3) & 3


@inlined
def swap_cards(hands: Ints, one: int, other: int, one_may_hold: int, other_may_hold: int, bits: int) -> None:
    given, taken = hands[one] & other_may_hold, hands[other] & one_may_hold
    if given and taken:
        both = 1 << any_bit(given, bits) | 1 << any_bit(taken, bits >> 16)
        hands[one] ^= both
        hands[other] ^= both
