"""The rules again, compiled. Here a card is `suit * 16 + rank`, so that a suit is one field of a mask."""

from typing import NamedTuple

from arena.shark.compiling import inlined
from arena.shark.machine import count

SUIT = 0x1FFF
TWOS = 0x0001_0001_0001_0001
DECK = SUIT * TWOS
HEARTS = SUIT << 32
QUEEN = 3 * 16 + 10
PENALTIES = HEARTS | 1 << QUEEN


class Table(NamedTuple):
    """All that every seat knows of a round."""

    unplayed: int
    voids: int
    """Bit `suit * 4 + seat` is set once that seat has shown that it is out of that suit."""
    taken: int
    """The points of each seat, a byte each."""
    turn: int
    place: int
    """How many cards the open trick holds. The other fields mean nothing while it holds none."""
    best: int
    winner: int
    stake: int


@inlined
def opening(leader: int) -> Table:
    return Table(DECK, 0, 0, leader, 0, 0, 0, 0)


@inlined
def suit_of(card: int) -> int:
    """Every card of this card's suit."""
    return SUIT << (card & 48)


@inlined
def legal_cards(table: Table, hand: int) -> int:
    if table.place:
        allowed = hand & suit_of(table.best)
    elif hand & 1:
        allowed = hand & 1
    elif table.unplayed & HEARTS == HEARTS:
        allowed = hand & ~HEARTS
    else:
        allowed = hand
    return allowed if allowed else hand


@inlined
def after(table: Table, card: int) -> Table:
    """The table once the seat in turn has played this card."""
    unplayed, voids, taken, turn, place, best, winner, stake = table
    if place == 0:
        best, winner, stake = card, turn, 0
        if card >> 4 == 2 and unplayed & HEARTS == HEARTS:
            voids |= 0x1011 << turn
    elif card >> 4 != best >> 4:
        voids |= 1 << (best >> 4) * 4 + turn
    elif card > best:
        best, winner = card, turn
    stake += (card >> 4 == 2) + 13 * (card == QUEEN)
    unplayed &= ~(1 << card)
    if place == 3:
        return Table(unplayed, voids, taken + (stake << 8 * winner), winner, 0, 0, 0, 0)
    return Table(unplayed, voids, taken, (turn + 1) & 3, place + 1, best, winner, stake)


@inlined
def is_settled(table: Table) -> bool:
    """Whether every point has been taken."""
    return table.place == 0 and table.unplayed & PENALTIES == 0


@inlined
def can_shoot(table: Table, seat: int) -> bool:
    return table.taken & ~(255 << 8 * seat) == 0


@inlined
def score(taken: int, seat: int) -> int:
    """What a seat scores for a settled round."""
    own = taken >> 8 * seat & 255
    moon = taken == 26 or taken == 26 << 8 or taken == 26 << 16 or taken == 26 << 24
    return 26 - own if moon else own


@inlined
def cost(taken: int, seat: int) -> int:
    """A seat's points, but -13 for its own moon and 13 for another's, which set it as far from the others' mean."""
    own = taken >> 8 * seat & 255
    scored = score(taken, seat)
    return own if scored == own else scored - 13


@inlined
def tricks_left(table: Table) -> int:
    return int(count(table.unplayed) + 3) >> 2
