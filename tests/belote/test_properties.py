"""Seeded deals of full hands, judged against the plain rules of `deals.py`."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from arena.belote import BeloteError, Referee
from tests.belote.deals import PACK, could_hold, legal, play_out


def verdict(dealt, early=False):
    referee = Referee(dealt.trump, dealt.contract, early=early)
    try:
        for trick in dealt.tricks:
            referee.play(trick)
    except BeloteError as error:
        return error
    return None


@pytest.fixture(scope="module")
def cheats():
    random = Random(2)
    return [dealt for dealt in (play_out(random, cheat=True) for _ in range(1200)) if dealt.misplay]


def test_legal_play_is_never_accused_and_its_points_add_up():
    random = Random(1)
    for _ in range(1200):
        dealt = play_out(random)
        assert verdict(dealt, early=True) is None
        referee = Referee(dealt.trump, dealt.contract)
        scores = [referee.play(trick) for trick in dealt.tricks]
        assert [score.leader for score in scores[:7]] == [play.player for play in dealt.plays[4::4]]
        royals = {play.player for play in dealt.plays if play.card in ("K" + dealt.trump, "Q" + dealt.trump)}
        belote = 20 * (len(royals) == 1)
        assert sum(scores[-1][:2]) == 162 + belote
        assert sum(referee.final) - belote in (162, 252)


def test_a_planted_misplay_is_reported_when_the_card_appears(cheats):
    kinds = Counter()
    for dealt in cheats:
        misplay = dealt.misplay
        proof = next(
            play
            for play in dealt.plays
            if play.player == misplay.player
            and play.trick > misplay.trick
            and misplay.card not in legal([misplay.card, play.card], misplay.table, dealt.trump)
        )
        error = verdict(dealt)
        assert (error.player, error.card, error.trick) == (proof.player, proof.card, proof.trick)
        assert error.earlier_trick == misplay.trick
        kinds[error.kind] += 1
    assert set(kinds) == {"revoke", "no-trump", "overtrump"}


def test_early_is_never_later_and_suspects_the_culprit(cheats):
    sooner = 0
    for dealt in cheats:
        plain, early = verdict(dealt), verdict(dealt, early=True)
        assert early.trick <= plain.trick
        assert dealt.misplay.player in early.suspects
        sooner += early.trick < plain.trick
    assert sooner > len(cheats) / 10


def can_be_dealt(plays, trump):
    """Try every way to deal the unseen cards, giving nobody a card with which their play was illegal."""
    unseen = sorted(set(PACK) - {play.card for play in plays})
    left = {2 ** len(unseen) - 1}
    for player in (1, 2, 3, 4):
        cards = [1 << bit for bit, card in enumerate(unseen) if could_hold(plays, trump, player, [card])]
        hands = [sum(hand) for hand in combinations(cards, len(unseen) // 4)]
        left = {rest - hand for rest in left for hand in hands if hand & rest == hand}
    return bool(left)


def test_early_agrees_with_a_search_of_every_deal(cheats):
    found = Counter()
    for dealt in cheats[:300]:
        caught = verdict(dealt, early=True).trick
        for trick in range(5, min(caught, 7) + 1):
            possible = can_be_dealt(dealt.plays[: 4 * trick], dealt.trump)
            assert possible == (trick < caught)
            found[possible] += 1
    assert min(found[True], found[False]) > 100
