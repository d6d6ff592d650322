"""The layout of an observation: all that a seat knows of a round, as 12 rows of 52 zeros and ones.

It is one layout for every rule set. Trained policies depend on it, so a cell never changes its meaning.
Seats are counted from the observer's: 0 is itself, and 1 plays after it. Each row is made as a mask.
"""

from collections.abc import Iterable

WIDTH = 52
HAND, TRICK, TAKEN, MAY_HOLD, GAVE, GOT, FLAGS, ROWS = 0, 1, 2, 6, 9, 10, 11, 12
"""Rows. `TAKEN` is one for each seat, and `MAY_HOLD` one for each of the other three."""
SIZE = ROWS * WIDTH

LEADER, WINNER, TAKER, ROYAL, LED, TRUMP = range(0, 24, 4)
"""The first cells of `FLAGS`: four groups with a cell for each seat, and two with one for each suit."""
CHOOSING, PASS_TO, HEARTS_BROKEN, BIDS_PASSED, SWITCHED_ON = 24, 25, 28, 29, 37
"""The rest. `PASS_TO` has three cells, and the last two have eight each."""

_DIGITS = bytes.maketrans(b"01", b"\0\1")


def as_seen_from(seat: int, flags: int) -> int:
    """Flags that name seats by their numbers, with those counted from this seat instead."""
    staying = 0x1111 * (15 >> seat)
    return flags & ~0xFFFF | flags >> seat & staying | flags << 4 - seat & 0xFFFF & ~staying


def cells_of(rows: Iterable[int]) -> bytes:
    bits = sum([row << WIDTH * at for at, row in enumerate(rows)])
    return f"{bits:0{SIZE}b}".encode()[::-1].translate(_DIGITS)
