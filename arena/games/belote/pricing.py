"""Pricing the bids and cards of a round of Belote, by the compiled twin."""

import numpy as np

from arena.core.choices import ACTION, COSTS, TRAITS, Choices
from arena.core.interface import Rules
from arena.core.kernels.compiling import entry, kernel
from arena.core.kernels.machine import Ints, count, draw, highest, lowest
from arena.core.kernels.pricing import PLAY_OUTS, SWAPS, label, slipped, swap_cards, swapping_seats
from arena.games.belote import kernel as twin
from arena.games.belote.bidding import DEALT, TURNED_AT, first_seat
from arena.games.belote.kernel import FIRST_SUIT, HANDS, LEGAL, PASS, PLACE, TAKER, TRUMP, TURN, TURNED, UNPLAYED

_BID, _LEAD, _UNDER_PARTNER, _AGAINST = range(4)
_STATE, _DEAL, _GUESSED, _GUESSED_DEAL, _PLAYED_OUT = range(5)
"""The rows of the room to work in."""


def price(rules: Rules, number: int, deal: Ints, actions: Ints, seats: int, rows: Choices) -> int:
    return _price(deal, actions, first_seat(number), seats, np.zeros((5, len(deal)), np.int64), rows)


@kernel
def _redeal_before_bid(state: Ints, deal: Ints, seed: int) -> None:
    """Shuffle all but the seat's own cards and the turned one."""
    for swap in range(4 * SWAPS):
        bits = draw(~seed, swap)
        one, other = bits & 31, bits >> 5 & 31
        if TURNED_AT not in (one, other) and state[TURN] not in (one // DEALT, other // DEALT):
            deal[one], deal[other] = deal[other], deal[one]
    for seat in range(4):
        state[HANDS + seat] = 0
    for place in range(TURNED_AT):
        state[HANDS + place // DEALT] |= 1 << deal[place]


@kernel
def _redeal(state: Ints, seed: int) -> None:
    """The turned card stays with the taker, and the king and queen of trumps stay too, with the belote."""
    free = ~(1 << state[TURNED] | twin.ROYALS << 8 * state[TRUMP])
    for swap in range(SWAPS):
        one, other = swapping_seats(state[TURN], swap)
        may_hold = free & ~state[twin.LACKS + one], free & ~state[twin.LACKS + other]
        swap_cards(state[HANDS:], one, other, may_hold[0], may_hold[1], draw(~seed, swap))


@kernel
def _price_turn(room: Ints, rows: Choices) -> None:
    guessed, deal, state = room[_GUESSED], room[_GUESSED_DEAL], room[_PLAYED_OUT]
    twin.copy(room[_STATE], guessed)
    for place in range(len(deal)):
        deal[place] = room[_DEAL, place]
    for number in range(PLAY_OUTS):
        seed = draw(guessed[HANDS + guessed[TURN]], number)
        if guessed[TAKER] < 0:
            _redeal_before_bid(guessed, deal, seed)
        else:
            _redeal(guessed, seed)
        for row in rows:
            twin.copy(guessed, state)
            twin.play(state, deal, twin.CODES[state[TRUMP], int(row[ACTION])])
            while state[LEGAL]:
                usual, is_bid = twin.duck(state), state[TAKER] < 0
                twin.play(state, deal, usual if is_bid else slipped(usual, state[LEGAL], seed, count(state[UNPLAYED])))
            for seat in range(4):
                row[COSTS + seat] -= twin.gap(state, seat) / PLAY_OUTS


@kernel
def _describe_bid(row: Choices, bid: int, state: Ints) -> None:
    """By each card of the suit that the seat would have, and its other aces."""
    if bid != PASS:
        cards, suit = state[HANDS + state[TURN]] | 1 << state[TURNED], bid - FIRST_SUIT
        for strength in range(8):
            row[TRAITS + 1 + strength] = cards >> 8 * suit + strength & 1
        row[TRAITS + 9] = count(cards & 0x80808080 & ~twin.suit_mask(suit))
        row[TRAITS + 10], row[TRAITS + 11] = 1, suit == state[TURNED] >> 3


@kernel
def _describe_card(row: Choices, card: int, state: Ints) -> None:
    suit, strength, legal, at = twin.suit_mask(card >> 3), (card & 7) / 7, state[LEGAL], TRAITS + 1
    hand, is_trump, wins = state[HANDS + state[TURN]], card >> 3 == state[TRUMP], twin.beats(state, card)
    is_master, took = state[UNPLAYED] & ~hand & twin.above(card) == 0, state[TAKER] & 1 == state[TURN] & 1
    row[at], row[at + 1] = card == lowest(legal & suit), card == highest(legal & suit)
    row[at + 2], row[at + 3], row[at + 4] = strength, strength * strength, count(hand & suit) / 4
    row[at + 5], row[at + 6], row[at + 7] = is_trump, is_trump * strength, is_trump and took
    row[at + 8], row[at + 9], row[at + 10] = wins, wins * strength, wins and state[PLACE] == 3
    row[at + 11], row[at + 12], row[at + 13] = is_master, is_master and wins, is_master and is_trump
    row[at + 14], row[at + 15] = strength * (state[PLACE] == 3), card & 7 >= 6


@entry("i8(i8[::1], i8[::1], i8, i8, i8[:, ::1], f4[:, ::1])")
def _price(deal: Ints, actions: Ints, first: int, seats: int, room: Ints, rows: Choices) -> int:
    state, filled = room[_STATE], 0
    for at in range(len(deal)):
        room[_DEAL, at] = twin.CODES[twin.NO_TRUMP, deal[at]]
    twin.start(state, room[_DEAL], first)
    for step in range(len(actions)):
        codes, seat, is_bid = twin.CODES[state[TRUMP]], state[TURN], state[TAKER] < 0
        kind = _BID if is_bid else _LEAD if state[PLACE] == 0 else _AGAINST - (state[twin.WINNER] == seat ^ 2)
        first_row, trick = filled, 0 if is_bid else (32 - count(state[UNPLAYED])) // 4 + 1
        for action in range(len(codes) if seats >> seat & 1 and count(state[LEGAL]) > 1 else 0):
            if codes[action] >= 0 and state[LEGAL] >> codes[action] & 1:
                row, filled = rows[filled], filled + 1
                label(row, step, trick, seat, kind, action, action == actions[step])
                row[TRAITS] = codes[action] == twin.duck(state)
                if is_bid:
                    _describe_bid(row, codes[action], state)
                else:
                    _describe_card(row, codes[action], state)
        if filled > first_row:
            _price_turn(room, rows[first_row:filled])
        twin.play(state, room[_DEAL], codes[actions[step]])
    return filled
