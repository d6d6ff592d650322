"""The rounds of a `Batch` as its kernels keep them, and what is the same in every game: shuffling and observing.

A round is a row of the fields below, with cards numbered as the dealer numbers them. Each game has a kernel `step`
that keeps them up to date, and keeps its compiled twin's own state after them.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.core.bots import observation
from arena.core.bots.observation import LEADER, LED, MAY_HOLD, WIDTH, WINNER
from arena.core.kernels.compiling import entry, inlined
from arena.core.kernels.machine import Ints, draw, spread

Bytes: TypeAlias = NDArray[np.uint8]

HANDS, TAKEN, LACKS, GAVE, GOT = range(0, 20, 4)
"""Each is the first of four masks, by seat. `LACKS` is what every seat knows that it does not hold."""
TRICK, UNPLAYED, FLAGS, SEATS_ON, TURN, LEGAL, NUMBER, MADE, TWIN = range(20, 29)
"""`FLAGS` names seats by their numbers. `NUMBER` is the round's, and `MADE` counts its actions."""
ACTIONS_AT, LOG_SIZE = 52, 52 + 64
"""A round's log holds its deal, and then its actions."""
STEP = "void(i8[:, ::1], u1[:, ::1], i8[::1], i8, i8, f4[:, ::1], b1[::1])"
"""The signature of `step(rounds, logs, actions, switches, seed, rewards, done)`, where `DEAL` is an action too."""
DEAL = -1

_OPEN_TRICK = 15 << LEADER | 15 << WINNER | 15 << LED
_as_seen_from = inlined(observation.as_seen_from)


def recoding(places: Iterable[tuple[int, int]], size: int) -> Ints:
    """A table for `recoded`, which moves the first bit of each pair to the second, in masks of `size` bytes."""
    table = np.zeros((size, 256), np.int64)
    for old, new in places:
        table[old >> 3] |= (np.arange(256, dtype=np.int64) >> (old & 7) & 1) << new
    return table


@inlined
def recoded(mask: int, table: Ints) -> int:
    result = 0
    for at in range(len(table)):
        result |= table[at, mask >> 8 * at & 255]
    return result


@inlined
def shuffle(row: Ints, log: Bytes, deck: Ints, seed: int) -> None:
    """Begin the next round. Its deal follows from this row's seed and the round's number."""
    number = row[NUMBER] + 1
    for field in range(len(row)):
        row[field] = 0
    row[NUMBER], key = number, draw(seed, number)
    for at in range(len(deck)):
        other = (draw(key, at) >> 30) * (at + 1) >> 32
        log[at] = log[other]
        log[other] = deck[at]
        row[UNPLAYED] |= 1 << deck[at]


@inlined
def note_action(row: Ints, log: Bytes, action: int) -> None:
    log[ACTIONS_AT + row[MADE]] = action
    row[MADE] += 1


@inlined
def note_card(row: Ints, card: int, winner: int, ends_trick: bool) -> None:
    """The seat in `TURN` has played this card, after which `winner` is winning."""
    seat, flags = row[TURN], row[FLAGS]
    row[HANDS + seat] ^= 1 << card
    row[UNPLAYED] ^= 1 << card
    if not row[TRICK]:
        flags |= 1 << LEADER + seat | 1 << LED + (card & 3)
    row[TRICK] |= 1 << card
    if ends_trick:
        row[TAKEN + winner] |= row[TRICK]
        row[TRICK], row[FLAGS] = 0, flags & ~_OPEN_TRICK
    else:
        row[FLAGS] = flags & ~(15 << WINNER) | 1 << WINNER + winner


@entry("i8(i8[:, ::1], i8[::1])")
def first_illegal(rounds: Ints, actions: Ints) -> int:
    """The index of the first action that is not legal in its round, or -1."""
    for at in range(len(rounds)):
        if not (0 <= actions[at] < 63 and rounds[at, LEGAL] >> actions[at] & 1):
            return at
    return -1


@entry("void(i8[:, ::1], i1[:, ::1], b1[:, ::1], i8[::1])")
def observe(rounds: Ints, observations: NDArray[np.int8], masks: NDArray[np.bool_], seats: Ints) -> None:
    """For the seat in turn of each round: as `observation.observe`, and its legal actions."""
    for at in range(len(rounds)):
        row, cells = rounds[at], observations[at]
        seats[at] = seat = row[TURN]
        hand, gave = row[HANDS + seat], row[GAVE + seat]
        spread(hand, cells, WIDTH * observation.HAND)
        spread(row[TRICK], cells, WIDTH * observation.TRICK)
        for step in range(4):
            spread(row[TAKEN + (seat + step) % 4], cells, WIDTH * (observation.TAKEN + step))
        for step in range(1, 4):
            cards = row[UNPLAYED] & ~(hand | row[LACKS + (seat + step) % 4] | gave * (step != row[SEATS_ON]))
            spread(cards, cells, WIDTH * (MAY_HOLD + step - 1))
        spread(gave, cells, WIDTH * observation.GAVE)
        spread(row[GOT + seat], cells, WIDTH * observation.GOT)
        spread(_as_seen_from(seat, row[FLAGS]), cells, WIDTH * observation.FLAGS)
        spread(row[LEGAL], masks[at], 0)
        for bid in range(WIDTH, masks.shape[1]):
            masks[at, bid] = row[LEGAL] >> bid & 1
