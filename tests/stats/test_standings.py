import numpy as np

from arena.contest.design import design
from arena.core.registry import PLAIN
from arena.results.stats.intervals import RunningDifference, points_a_round
from arena.results.stats.standings import Scope, standings
from tests.scenarios.intervals import compare_trials, simulate, standings_coverage, summaries

POOL = 400
RATED, CONTEST = Scope("rated"), Scope("contest", 1)


def play(tables, truth, seed=0):
    return simulate(np.array(tables), np.array(truth, float), np.random.default_rng(seed), False, POOL)


def by_name(rows):
    return {row.name: row for row in rows}


def test_intervals_cover_the_truth():
    assert 0.93 <= standings_coverage(8, 100, 300, pool=POOL) <= 0.97
    assert standings_coverage(4, 8, 100, pool=POOL) >= 0.93


def test_compare_seldom_calls_equal_bots_different_and_finds_a_real_difference():
    assert compare_trials(0, 200, 1000, POOL)[1] <= 0.05
    covered, decided, _ = compare_trials(2, 50, 2000, POOL)
    assert covered >= 0.93 and decided == 1


def test_strength_allows_for_the_opponents():
    """Bot 0 is better than bot 1, but meets only the strong, and so takes more points."""
    tables = [(0, 2, 3, 4), (1, 5, 6, 7), (2, 3, 5, 6), (3, 4, 6, 7)] * 120
    rows = by_name(standings(play(tables, [1, -1, 2, 2, 2, -2, -2, -2]), RATED))
    assert rows["bot0"].points > rows["bot1"].points and rows["bot0"].low > rows["bot1"].high


def test_a_handful_of_games_that_agree_is_no_certainty():
    games = summaries(np.tile(np.arange(4), (3, 1)), np.tile([20, 60, 80, 100], (3, 1)), 10, np.arange(3), True)
    rows = standings(games, RATED)
    assert all(row.provisional and row.high - row.low > 5 for row in rows)
    assert [row.close_to_next for row in rows] == [True, True, True, False]
    assert points_a_round(np.array([50, 50]), np.array([10, 10]), PLAIN).high > 10
    running = RunningDifference(PLAIN)
    for _ in range(3):
        running.add([5] * 10)
    assert running.estimate().low < 0


def test_games_that_share_deals_count_as_one_sample():
    games = play(design(4, 30), [0, 0, 0, 0])
    copied = games.where(np.repeat(np.arange(30), 4))
    for once, fourfold in zip(standings(games, CONTEST), standings(copied, CONTEST), strict=True):
        assert 0.95 < (fourfold.high - fourfold.low) / (once.high - once.low) < 1.05


def test_a_bot_that_improves_on_a_server_climbs():
    before, after = play([(0, 1, 2, 3)] * 3000, [-3, 1, 1, 1]), play([(0, 1, 2, 3)] * 500, [1.5, -0.5, -0.5, -0.5], 1)
    after["set"][...] += 3000
    games = type(before)(np.concatenate([before.matrix, after.matrix]), before.names)
    assert standings(before, RATED)[-1].name == standings(games, RATED)[0].name == "bot0"
    assert standings(games, RATED)[0].games == 3500


def test_a_forfeit_costs_its_own_bot_and_gives_the_others_nothing():
    games = play(design(8, 20), [0] * 8)
    honest = by_name(standings(games, CONTEST))
    games["charged"][games["player"] == 0] += 50
    rows = by_name(standings(games, CONTEST))
    assert rows.pop("bot0").strength < honest["bot0"].strength - 4
    assert all(row.strength == honest[name].strength for name, row in rows.items())


def test_a_tie_goes_to_fewer_faults_and_is_otherwise_shared():
    games = summaries(np.tile(np.arange(4), (2, 1)), np.tile([50, 50, 50, 110], (2, 1)), 10, np.arange(2))
    games["faults"][0, 0] = 1
    assert [(row.rank, row.name) for row in standings(games, CONTEST)] == [
        (1, "bot1"),
        (1, "bot2"),
        (3, "bot0"),
        (4, "bot3"),
    ]


def test_a_server_with_very_many_names_ranks_the_thousand_most_active():
    tables = [(0, 1, 2, 3 + number) for number in range(1100)]
    rows = standings(play(tables, [0] * 1103), RATED)
    assert len(rows) == 1000 and {row.name for row in rows[:3]} == {"bot0", "bot1", "bot2"}
