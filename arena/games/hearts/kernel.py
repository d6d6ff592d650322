"""The rules of Hearts again, compiled. Here a card is `suit * 16 + rank`, so that a suit is one field of a mask."""

from typing import NamedTuple

from arena.core.kernels.compiling import inlined, kernel
from arena.core.kernels.machine import Ints, count
from arena.games.hearts import switches as rules
from arena.games.hearts.switches import ALL_POINTS, JACK_POINTS, NO_TRICK_POINTS, SWITCHES

SUIT = 0x1FFF
TWOS = 0x0001_0001_0001_0001
DECK = SUIT * TWOS
HEARTS = SUIT << 32
QUEEN = 3 * 16 + 10
JACK = 1 * 16 + 9
PENALTIES = HEARTS | 1 << QUEEN

CLEAN_START, ANY_CLUB, QUEEN_BREAKS, FREE_HEARTS, SPARE_QUEEN, WITH_JACK, NO_TRICKS = (
    1 << list(SWITCHES).index(switch)
    for switch in ("clean-start", "any-club", "queen-breaks", "free-hearts", "spare-queen", "jack", "no-tricks")
)
"""The bits of `Table.switches`. They are data, so one compiled search serves every rule set."""
JACK_ON_TRICK = 1 << 8


class Table(NamedTuple):
    """All that every seat knows of a round."""

    unplayed: int
    voids: int
    """Bit `suit * 4 + seat` is set once that seat has shown that it is out of that suit.

    Bit `16 + seat` is set once it has shown that it has only hearts and perhaps the queen.
    """
    taken: int
    """Each seat's points for hearts and the queen, a byte each."""
    turn: int
    place: int
    """How many cards the open trick holds. The next three fields mean nothing while it holds none."""
    best: int
    winner: int
    stake: int
    won: int
    """Bit `seat` is set once it has taken a trick, and bit `4 + seat` if that held the jack. Also `JACK_ON_TRICK`."""
    switches: int


@inlined
def opening(leader: int, switches: int) -> Table:
    return Table(DECK, 0, 0, leader, 0, 0, 0, 0, 0, switches)


receiver, passer = inlined(rules.receiver), inlined(rules.passer)


@inlined
def give(hands: Ints, seat: int, seats_on: int, cards: int) -> None:
    """Pass a seat's cards. To do so again takes them back."""
    hands[seat] ^= cards
    hands[receiver(seat, seats_on)] ^= cards


@inlined
def first_leader(hands: Ints) -> int:
    """The holder of the two of clubs."""
    return int((hands[1] & 1) + 2 * (hands[2] & 1) + 3 * (hands[3] & 1))


@inlined
def suit_of(card: int) -> int:
    """Every card of this card's suit."""
    return SUIT << (card & 48)


@inlined
def hearts_unbroken(table: Table) -> bool:
    breakers = PENALTIES if table.switches & QUEEN_BREAKS else HEARTS
    return (table.unplayed & breakers == breakers) & (table.switches & FREE_HEARTS == 0)


@inlined
def _is_clean_trick(table: Table) -> bool:
    """Whether this is a first trick, and one that takes no points."""
    return (table.won & 15 == 0) & (table.switches & CLEAN_START > 0)


@inlined
def legal_cards(table: Table, hand: int) -> int:
    if table.place:
        allowed = hand & suit_of(table.best)
        if not allowed and _is_clean_trick(table):
            allowed = hand & ~PENALTIES
    elif table.unplayed == DECK:
        allowed = hand & (SUIT if table.switches & ANY_CLUB else 1)
    elif hearts_unbroken(table) and hand & ~(PENALTIES if table.switches & SPARE_QUEEN else HEARTS):
        allowed = hand & ~HEARTS
    else:
        allowed = hand
    return allowed if allowed else hand


@inlined
def after(table: Table, card: int) -> Table:
    """The table once the seat in turn has played this card."""
    unplayed, voids, taken, turn, place, best, winner, stake, won, switches = table
    unplayed &= ~(1 << card)
    only_points = (0x10011 if unplayed >> QUEEN & 1 else 0x1011) << turn
    if place == 0:
        best, winner, stake = card, turn, 0
        if card >> 4 == 2 and hearts_unbroken(table):
            voids |= only_points if switches & SPARE_QUEEN else 0x1011 << turn
    elif card >> 4 != best >> 4:
        voids |= 1 << (best >> 4) * 4 + turn
        if PENALTIES >> card & 1 and _is_clean_trick(table):
            voids |= only_points
    elif card > best:
        best, winner = card, turn
    stake += (card >> 4 == 2) + 13 * (card == QUEEN)
    won |= JACK_ON_TRICK * (card == JACK)
    if place == 3:
        won = won & 255 | (1 | won >> 8 << 4) << winner
        return Table(unplayed, voids, taken + (stake << 8 * winner), winner, 0, 0, 0, 0, won, switches)
    return Table(unplayed, voids, taken, (turn + 1) & 3, place + 1, best, winner, stake, won, switches)


@inlined
def may_hold(table: Table, seat: int) -> int:
    """The unplayed cards of the suits that a seat has not shown itself out of."""
    voids = table.voids >> seat
    cards = table.unplayed & (PENALTIES if voids >> 16 & 1 else -1)
    return cards & ~(SUIT * ((voids & 1) | (voids & 16) << 12 | (voids & 256) << 24 | (voids & 4096) << 36))


@inlined
def is_settled(table: Table) -> bool:
    """Whether no further trick can change the score."""
    open_cards = PENALTIES | (table.switches & WITH_JACK > 0) << JACK
    if table.switches & NO_TRICKS and table.won & 15 != 15:
        open_cards = DECK
    return (table.place == 0) & (table.unplayed & open_cards == 0)


@inlined
def can_shoot(table: Table, seat: int) -> bool:
    return table.taken & ~(255 << 8 * seat) == 0


@inlined
def _is_moon(taken: int) -> bool:
    return (taken == 26) | (taken == 26 << 8) | (taken == 26 << 16) | (taken == 26 << 24)


@kernel
def score(table: Table, seat: int) -> int:
    """What a seat scores for a settled round."""
    own = table.taken >> 8 * seat & 255
    if _is_moon(table.taken):
        own = ALL_POINTS - own
    elif table.switches & NO_TRICKS and not table.won >> seat & 1:
        own = NO_TRICK_POINTS
    return own + JACK_POINTS * (table.switches & WITH_JACK > 0) * (table.won >> 4 + seat & 1)


@kernel
def cost(table: Table, seat: int) -> float:
    """A seat's score, less its share of any rise in the four scores' sum. So a moon is -13, and 13 to the others."""
    usual = ALL_POINTS + JACK_POINTS * (table.switches & WITH_JACK > 0)
    for other in range(4):
        usual -= score(table, other)
    return score(table, seat) + usual / 4


@inlined
def tricks_left(table: Table) -> int:
    return int(count(table.unplayed) + 3) >> 2
