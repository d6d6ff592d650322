"""The compiled rules and the sampled deals, judged by the referee."""

from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest

from arena.cards import DECK, numbers_in
from arena.games.hearts.rules import HeartsRound, moon_shooter, round_score
from tests.shark.positions import position, random_plays, shuffled

pytestmark = pytest.mark.usefixtures("levels")


def compiled_mask(mask):
    from arena.shark.thinking import CODES

    return sum(1 << CODES[DECK[number]] for number in numbers_in(mask))


def test_compiled_rules_agree_with_the_referee():
    import numba

    from arena.shark import rules
    from arena.shark.thinking import CODES

    @numba.njit
    def replay(leader, hands, plays, turns, legals, settled, scores):
        table = rules.opening(leader)
        for at in range(52):
            turns[at], settled[at] = table.turn, rules.is_settled(table)
            legals[at] = rules.legal_cards(table, hands[table.turn] & table.unplayed)
            table = rules.after(table, plays[at])
        for seat in range(4):
            scores[seat] = rules.score(table.taken, seat)

    random, shooters = Random(1), set()
    for _ in range(600):
        deal = shuffled(random)
        plays, state = random_plays(deal, random), HeartsRound(bytes(deal))
        turns, legals, settled, scores = (np.zeros(size, np.int64) for size in (52, 52, 52, 4))
        hands = np.array([compiled_mask(hand) for hand in state.hands])
        replay(state.turn, hands, np.array([CODES[DECK[card]] for card in plays]), turns, legals, settled, scores)
        for at, card in enumerate(plays):
            assert (turns[at], legals[at]) == (state.turn, compiled_mask(state.legal))
            assert settled[at] == (sum(state.taken) == 26 and not state.trick)
            state.play(card)
        assert list(scores) == round_score(state.taken)
        shooters.add(moon_shooter(state.taken))
    assert shooters == {None, 0, 1, 2, 3}


def samples(view, seed, how_many, opponents=None):
    """The hands of each deal that a search plays out, as the referee's card numbers."""
    from arena.shark.thinking import CODES, Opponents, Search

    search = Search(view, opponents or Opponents(view.seat), seed)
    for deals in range(1, how_many + 1):
        search.measure(search.options[:1], deals)
        yield [
            [number for number, card in enumerate(DECK) if hand >> CODES[card] & 1] for hand in search.hands.tolist()
        ]


def whole_deal(deal, plays, hands):
    """The deal in which each seat had the cards that it has played, and these."""
    shown = [[card for card in deal[first : first + 13] if card in plays] for first in (0, 13, 26, 39)]
    assert [len(old) + len(new) for old, new in zip(shown, hands, strict=True)] == [13] * 4
    return [card for old, new in zip(shown, hands, strict=True) for card in (*old, *new)]


def allows(deal, plays):
    state = HeartsRound(bytes(deal))
    for card in plays:
        if state.broken_rule(card):
            return False
        state.play(card)
    return True


def test_every_sampled_deal_fits_what_was_seen():
    random = Random(2)
    for seed in range(500):
        deal = shuffled(random)
        plays = random_plays(deal, random)[: random.randrange(52)]
        state, view = position(deal, plays)
        for hands in samples(view, seed, 8):
            sampled = whole_deal(deal, plays, hands)
            assert sorted(sampled) == list(range(52))
            assert sorted(hands[view.seat]) == sorted(numbers_in(state.hands[view.seat]))
            assert allows(sampled, plays)


def test_against_random_play_deals_are_sampled_as_often_as_they_explain_it():
    from arena.shark import habits
    from arena.shark.thinking import Opponents

    def chance(deal, plays):
        state, product = HeartsRound(bytes(deal)), 1.0
        for card in plays:
            product /= state.legal.bit_count()
            state.play(card)
        return product

    random = Random(3)
    for seed in range(4):
        deal = random.sample(range(52), 52)
        plays = random_plays(deal, random)[:44]
        state, view = position(deal, plays)
        own = numbers_in(state.hands[view.seat])
        hidden, exact = {*deal} - {*plays, *own}, {}
        for first in combinations(hidden, 2):
            for second in combinations(hidden - {*first}, 2):
                hands = [first, second, hidden - {*first, *second}]
                hands.insert(view.seat, own)
                if allows(whole := whole_deal(deal, plays, hands), plays):
                    exact[str([sorted(hand) for hand in hands])] = chance(whole, plays)
        opponents = Opponents(view.seat)
        opponents.model[:] = np.arange(habits.HABITS) == habits.ANY
        seen = Counter(map(str, samples(view, seed, 3000, opponents)))
        assert seen.keys() == exact.keys()
        assert sum(abs(seen[hands] / 3000 - exact[hands] / sum(exact.values())) for hands in exact) / 2 < 0.1
