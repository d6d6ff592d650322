"""Rounds played at random under the referee, and what a seat sees of them."""

from arena.core.cards import DECK, NUMBERS, numbers_in
from arena.core.registry import PLAIN
from arena.games.hearts.view import View

NO_PASS = 4
"""The number of a round that has none under any rules."""


def dealt(*hands):
    """Each seat gets the cards given for it, and then the lowest of the rest."""
    given = [[NUMBERS[card] for card in hand.split()] for hand in (*hands, "", "", "")[:4]]
    rest = [card for card in range(52) if not any(card in hand for hand in given)]
    return bytes(card for hand in given for card in hand + [rest.pop(0) for _ in range(13 - len(hand))])


def shuffled(random):
    """A deal. Half of them keep suits together, for the early voids, hands of hearts and moons that are else rare."""
    clumping = random.choice([0, 0, 1, 4])
    order = random.sample(range(4), 4)
    return sorted(range(52), key=lambda card: random.random() + clumping * 0.5 * order[card & 3])


def random_plays(deal, random, rules=PLAIN):
    state = rules.start(bytes(deal), NO_PASS)
    while state.legal:
        state.play(random.choice(numbers_in(state.legal)))
    return list(state.plays)


def position(deal, plays, rules=PLAIN):
    """The referee's state after these plays, and the view of the seat in turn."""
    state = rules.start(bytes(deal), NO_PASS)
    for card in plays:
        assert state.broken_rule(card) is None
        state.play(card)
    view = View(state.turn, rules.switches)
    view.start_round([DECK[number] for number in deal[13 * view.seat : 13 * view.seat + 13]], NO_PASS)
    for trick in state.tricks():
        view.finish_trick(trick)
    view.open_trick([DECK[number] for number in state.trick], view.seat)
    return state, view
