"""The matchmaker and the fit, on simulated bots."""

from collections import Counter

import numpy as np

from arena.games.rule_sets import PLAIN
from arena.records.ladder import LadderSettings
from arena.stats.intervals import Estimate
from arena.stats.standings import LadderRatings, Scope, standings
from tests.scenarios.intervals import summaries
from tests.scenarios.ladder import SimulatedLadder


def settled(strengths, seed=1):
    ladder = SimulatedLadder(seed, narrow=0.6, pool=300)
    for owner, strength in enumerate(strengths):
        ladder.hand_in(owner, strength)
    while ladder.play():
        pass
    return ladder


def test_it_rests_when_all_are_narrow_and_a_new_version_goes_first():
    ladder = settled([-2, 0, 1, 1, 3, 0])
    assert ladder.ratings["duck"][:2] == (0, 0)
    assert all(
        ladder.ratings[name].half_width <= 0.6 > abs(ladder.error(name)) - 0.4 for name in ladder.playing.values()
    )
    before, old, new = len(ladder.tables), ladder.playing[0], ladder.hand_in(0, 4)
    while ladder.play():
        pass
    seats = Counter(name for table in ladder.tables[before:] for name in table)
    assert new in ladder.tables[before] and old not in seats and len(seats) > 5
    assert seats["duck"] == len(ladder.tables) - before and seats[new] > 0.8 * seats["duck"]


def test_a_bot_that_is_slow_to_start_is_seldom_an_opponent():
    ladder = settled([0, 0, 0])
    slow, quick, _ = ladder.playing.values()
    ladder.matchmaker.time([slow, quick], [15, 0.1])
    before = len(ladder.tables)
    ladder.hand_in(2, 0)
    while ladder.play():
        pass
    seats = Counter(name for table in ladder.tables[before:] for name in table)
    assert seats[slow] <= 1 and seats[quick] >= 5


def test_a_rating_owes_nothing_to_its_owners_earlier_version():
    errors = []
    for earlier in (-5, 5):
        ladder = settled([earlier, 0, 1, 2])
        name = ladder.hand_in(0, 1)
        ladder.play()
        errors.append(ladder.error(name))
    assert np.abs(errors).max() < 2


def test_entrants_who_cannot_be_told_apart_share_a_rank():
    games = summaries(np.array([[0, 1, 2, 3], [4, 1, 2, 3]]), np.zeros((2, 4), int), 1, np.arange(2), rated=True)
    ratings = dict(zip(games.names.values(), [3, 2, 1.9, 1.7, 0], strict=True))
    listed = {name: Estimate(value, value - 0.3, value + 0.3) for name, value in ratings.items()}
    ladder = LadderRatings(LadderSettings(PLAIN, ("bot2",), 0.3, None, 20, 16), listed)
    assert [row.rank for row in standings(games, Scope("ladder", ladder=ladder))] == [1, 2, 0, 2, 4]
