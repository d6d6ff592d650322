"""Pricing the passes and cards of a round of Hearts, by the compiled twin."""

import numpy as np

from arena.core.choices import ACTION, COSTS, TRAITS, Choices
from arena.core.kernels.compiling import entry, inlined, kernel
from arena.core.kernels.machine import Ints, count, draw, highest, lowest
from arena.core.kernels.pricing import PLAY_OUTS, SWAPS, label, slipped, swap_cards, swapping_seats
from arena.games.hearts import kernel as twin
from arena.games.hearts.kernel import HEARTS, JACK, QUEEN, SUIT, TWOS, Table
from arena.games.hearts.rules import Hearts
from arena.games.hearts.switches import CARDS_PASSED

_PASS, _LEAD, _FOLLOW, _LAST, _DISCARD = range(5)
_HANDS, _TRULY_GIVEN, _GUESSED, _GIVEN, _PASSED = range(5)
"""The rows of the room to work in. Each has a mask for every seat."""
_SPADES, _TOP_SPADES = SUIT << 48, 3 << QUEEN + 1


def price(rules: Hearts, number: int, deal: Ints, actions: Ints, seats: int, rows: Choices) -> int:
    switches, room = rules.switches, np.zeros((5, 4), np.int64)
    return _price(deal, actions, switches.bits, switches.seats_on(number), seats, room, rows)


@inlined
def _code(card: int) -> int:
    return (card & 3) * 16 + (card >> 2)


@inlined
def _card(code: int) -> int:
    return (code & 15) * 4 + (code >> 4)


@inlined
def _ranks(cards: int) -> int:
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & SUIT


@inlined
def _lowest_card(cards: int) -> int:
    return int(lowest(cards & TWOS << lowest(_ranks(cards))))


@inlined
def _highest_card(cards: int) -> int:
    return int(highest(cards & TWOS << highest(_ranks(cards))))


@inlined
def _queen_or_highest(cards: int, preferred: int) -> int:
    return QUEEN if cards >> QUEEN & 1 else _highest_card(cards & preferred if cards & preferred else cards)


@inlined
def _duck(table: Table, legal: int) -> int:
    under = legal & (1 << table.best) - 1
    if table.place and not legal & twin.suit_of(table.best):
        return _queen_or_highest(legal, HEARTS)
    return int(highest(under)) if table.place and under else _lowest_card(legal)


@inlined
def _duck_pass(hand: int) -> int:
    return _queen_or_highest(hand, _TOP_SPADES)


@kernel
def _describe(row: Choices, card: int, table: Table, hand: int, legal: int, ducks: int) -> None:
    suit, rank, at = twin.suit_of(card), (card & 15) / 12, TRAITS
    wins = table.place > 0 and card > table.best and card >> 4 == table.best >> 4
    others, below, queen_out = table.unplayed & ~hand & suit, (1 << card) - 1, table.unplayed >> QUEEN & 1
    row[at], row[at + 1], row[at + 2] = card == ducks, card == _lowest_card(legal), card == _highest_card(legal)
    row[at + 3], row[at + 4] = card == lowest(legal & suit), card == highest(legal & suit)
    row[at + 5], row[at + 6], row[at + 7] = rank, rank * rank, count(hand & suit) / 4
    row[at + 8], row[at + 9], row[at + 10] = wins, wins * rank, wins and table.stake > 0
    row[at + 11], row[at + 12], row[at + 13] = card == QUEEN, queen_out * (_TOP_SPADES >> card & 1), card == JACK
    row[at + 14], row[at + 15] = HEARTS >> card & 1, queen_out * (_SPADES >> card & 1)
    row[at + 16], row[at + 17] = count(others & below) / 4, count(others & ~below) / 4
    row[at + 18], row[at + 19] = count(hand & suit) == 1, others & ~below == 0


@kernel
def _redeal(table: Table, seat: int, hands: Ints, seed: int) -> None:
    """Swap cards among the hands that this seat cannot see, within what their play has shown."""
    for swap in range(SWAPS):
        one, other = swapping_seats(seat, swap)
        swap_cards(hands, one, other, twin.may_hold(table, one), twin.may_hold(table, other), draw(~seed, swap))


@kernel
def _play_out(table: Table, hands: Ints, seed: int, row: Choices) -> None:
    while not twin.is_settled(table):
        legal = twin.legal_cards(table, hands[table.turn] & table.unplayed)
        table = twin.after(table, slipped(_duck(table, legal), legal, seed, count(table.unplayed)))
    for seat in range(4):
        row[COSTS + seat] += twin.cost(table, seat) / PLAY_OUTS


@kernel
def _pass(dealt: Ints, given: Ints, seats_on: int, switches: int, hands: Ints) -> Table:
    """Fills `hands`, and gives the table before the first card."""
    for seat in range(4):
        hands[seat] = dealt[seat]
    for seat in range(4):
        twin.give(hands, seat, seats_on, given[seat])
    return twin.opening(twin.first_leader(hands), switches)


@kernel
def _completed(dealt: int, kept: int) -> int:
    """A pass that has left these cards so far, and that `duck` finishes."""
    while count(dealt ^ kept) < CARDS_PASSED:
        kept ^= 1 << _duck_pass(kept)
    return dealt ^ kept


@kernel
def _price_pass(table: Table, legal: int, seats_on: int, room: Ints, rows: Choices) -> None:
    seat, dealt, given = table.turn, room[_GUESSED], room[_GIVEN]
    for number in range(PLAY_OUTS):
        seed = draw(legal, number)
        _redeal(table, seat, dealt, seed)
        for other in range(4):
            given[other] = _completed(dealt[other], dealt[other])
        for row in rows:
            given[seat] = _completed(dealt[seat], legal ^ 1 << _code(int(row[ACTION])))
            _play_out(_pass(dealt, given, seats_on, table.switches, room[_PASSED]), room[_PASSED], seed, row)


@kernel
def _price_card(table: Table, hand: int, room: Ints, rows: Choices) -> None:
    for number in range(PLAY_OUTS):
        seed = draw(hand, number)
        _redeal(table, table.turn, room[_GUESSED], seed)
        for row in rows:
            _play_out(twin.after(table, _code(int(row[ACTION]))), room[_GUESSED], seed, row)


@kernel
def _price_turn(table: Table, passing: int, step: int, chosen: int, room: Ints, rows: Choices) -> int:
    """`passing` is how many seats on the cards are being passed, or 0 once they have been."""
    hand = room[_HANDS, table.turn] & table.unplayed
    if passing:
        hand &= ~room[_TRULY_GIVEN, table.turn]
        legal, kind, ducks = hand, _PASS, _duck_pass(hand)
    else:
        legal = twin.legal_cards(table, hand)
        is_discard = table.place > 0 and not legal & twin.suit_of(table.best)
        kind, ducks = _DISCARD if is_discard else _LEAD + (table.place > 0) + (table.place == 3), _duck(table, legal)
    if count(legal) < 2 or twin.is_settled(table):
        return 0
    untried, trick = legal, 0 if passing else 14 - twin.tricks_left(table)
    for row in rows[: count(legal)]:
        card, untried = lowest(untried), untried & untried - 1
        label(row, step, trick, table.turn, kind, _card(card), card == chosen)
        _describe(row, card, table, hand, legal, ducks)
    for seat in range(4):
        room[_GUESSED, seat] = room[_HANDS, seat] & table.unplayed
    if passing:
        _price_pass(table, legal, passing, room, rows[: count(legal)])
    else:
        _price_card(table, hand, room, rows[: count(legal)])
    return int(count(legal))


@entry("i8(i8[::1], i8[::1], i8, i8, i8, i8[:, ::1], f4[:, ::1])")
def _price(deal: Ints, actions: Ints, switches: int, seats_on: int, seats: int, room: Ints, rows: Choices) -> int:
    passes, filled, table = len(actions) - 52, 0, twin.opening(0, switches)
    for at in range(52):
        room[_HANDS, at // 13] |= 1 << _code(deal[at])
    for step in range(len(actions)):
        card, passing = _code(actions[step]), seats_on * (step < passes)
        if passing:
            table = twin.opening(twin.passer(step), switches)
        elif step == passes:
            table = _pass(room[_HANDS], room[_TRULY_GIVEN], seats_on, switches, room[_HANDS])
        if seats >> table.turn & 1:
            filled += _price_turn(table, passing, step, card, room, rows[filled:])
        if passing:
            room[_TRULY_GIVEN, table.turn] |= 1 << card
        else:
            table = twin.after(table, card)
    return filled
