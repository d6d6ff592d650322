"""The dealer's Belote, held against the referee and against an outside engine."""

from collections import Counter
from dataclasses import replace
from random import Random

from belote import deck, game

from arena.belote import Referee
from arena.belote.played import deal_lines
from arena.core import deals
from arena.core.cards import NAMES, SUIT_SYMBOLS, SUITS, spell
from tests.named import BELOTE

THEIR_CARDS = {
    card: deck.Card(deck.Suit(SUIT_SYMBOLS[NAMES[card][1]]), deck.Rank(NAMES[card][0].replace("T", "10")))
    for card in BELOTE.deck
}


def actions_in(mask):
    return [action for action in range(mask.bit_length()) if mask >> action & 1]


def their_legal_cards(state):
    leader = state.turn - len(state.trick)
    theirs = replace(
        game.new_game(),
        phase=game.Phase.PLAYING,
        trump=deck.Suit(SUIT_SYMBOLS[SUITS[state.trump]]),
        hands=tuple(tuple(THEIR_CARDS[card] for card in actions_in(hand)) for hand in state.hands),
        current_trick=tuple(
            game.TrickCard(game.Seat((leader + at) % 4), THEIR_CARDS[card]) for at, card in enumerate(state.trick)
        ),
    )
    return set(game.legal_cards(theirs, game.Seat(state.turn)))


def agree(rounds):
    """Play this many rounds that are taken, at random, and count what came up."""
    secret, random, seen, number = deals.new_secret("agreement"), Random(1), Counter(), 0
    while seen["rounds"] < rounds:
        number += 1
        state = BELOTE.start(deals.deal(secret, "agreement", number, BELOTE.deck), number)
        while state.legal:
            legal = actions_in(state.legal)
            if not state.optional_prompt:
                assert their_legal_cards(state) == {THEIR_CARDS[card] for card in legal}, spell(state.plays)
            state.play(random.choice(legal))
        if state.plays:
            header, *tricks = deal_lines(state)
            referee = Referee(header[0], int(header[-1]), early=True)
            leaders = [(referee.play(trick).leader - 1 + state.first) % 4 for trick in tricks]
            points = state.points()
            assert leaders == list(state.leaders[1:]) and referee.final == (
                points[state.first],
                points[state.first ^ 1],
            )
            seen.update(["rounds", state.outcome()["outcome"], *["belote"] * bool(state.belote)])
            seen.update(["ties"] * (points[0] == points[1]))
    return seen
