"""Standings where partners share a score."""

from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from arena.contest import schedule
from arena.results.records.run import Stage, Terms
from arena.results.stats.scorecard import scorecard
from arena.results.stats.standings import Scope, standings
from arena.results.stats.summaries import Summaries
from arena.web.figures import career
from arena.web.ranking import Ranking
from tests.games import SECRET, RandomSeat, house_game, seated_game
from tests.named import BELOTE
from tests.scenarios.belote_intervals import coverage, summaries

SCOPE = Scope("match", 1, rules=BELOTE)


@pytest.mark.parametrize("in_pairs", [True, False])
def test_the_intervals_cover_the_truth(in_pairs):
    assert 0.93 < coverage(8, 56, 150, in_pairs, pool=400) < 0.98


@pytest.mark.slow
def test_a_few_games_with_partners_by_lot_are_not_taken_for_certainty():
    assert coverage(4, 10, 400, in_pairs=False, pool=400) > 0.935


@pytest.mark.parametrize(
    "tables", [[[0, 1, 0, 1], [2, 1, 2, 1], [3, 0, 3, 0]], [[0, 1, 2, 3], [0, 2, 1, 3], [0, 1, 3, 2]]]
)
def test_strength_is_the_gap_against_an_average_pair(tables):
    truth, players = np.array([30, 10, -10, -30]), np.array(tables * 20)
    games = summaries(players, 12 * (truth[players] @ [0.5, -0.5, 0.5, -0.5]), np.arange(len(players)))
    strengths = np.array([row.strength for row in standings(games, SCOPE)])
    assert strengths - strengths.mean() == pytest.approx(truth, abs=0.3)


def test_a_pair_is_counted_once_and_its_forfeit_gives_the_other_nothing():
    seats = [RandomSeat(name, Random(1), ["BID"]) for name in "abab"]
    seats[0].leaves_at, seats[2].leaves_at = 60, 30
    game = seated_game(seats, 1, BELOTE)
    games, real, charged = Summaries.of([game]), (game.scores[0] - game.scores[1]) / 12, -sum(game.charges(0)) / 12
    rows, (score, _) = {row.name: row for row in standings(games, SCOPE)}, scorecard(games, "ab", BELOTE)
    assert [(row.games, row.wins, row.forfeits) for row in (rows["a"], rows["b"])] == [(1, 0, 1), (1, 1, 0)]
    assert (score.points, score.forfeits, rows["a"].points) == pytest.approx((charged, 1, charged), abs=0.001)
    assert rows["b"].strength == pytest.approx(-real / 2, rel=0.02)
    assert rows["a"].strength == pytest.approx(-rows["b"].strength + charged - real, abs=0.01)
    assert list(rows["a"].to_json())[-7:] == ["moons", "faults", "forfeits", "ms_per_move", "taken", "made", "capots"]


def test_a_bots_page_keeps_the_two_games_apart_and_rivals_are_opponents():
    belote, hearts = seated_game([RandomSeat(name, Random(1)) for name in "abab"], 1, BELOTE), house_game(2)
    hearts = replace(hearts, seats=[seat._replace(name=name) for seat, name in zip(hearts.seats, "abcd", strict=True)])
    figures = career(Summaries.of([belote, hearts]), 0, np.zeros(2, bool), {1: belote, 2: hearts}.get)
    gap = round((belote.scores[0] - belote.scores[1]) / 12, 3)
    assert (figures["games"], figures["points"]) == (2, round(hearts.scores[0] / len(hearts.rounds), 3))
    assert [(row["game"], row["games"], row["points"]) for row in figures["by_game"]][1] == ("Belote", 1, gap)
    rivals = Ranking(Summaries.of([belote]), SCOPE).rivals
    assert (rivals["games"], rivals["margins"][0][1]) == ([[0, 1], [1, 0]], abs(gap))


@pytest.mark.parametrize(("entrants", "games", "each"), [(1, 3, 4), (2, 1, 2), (3, 5, 8), (16, 100, 120)])
def test_a_contest_is_a_balanced_round_robin(entrants, games, each):
    terms = Terms({f"bot{number}": "00" for number in range(entrants)}, [], [Stage("all", games)], {}, BELOTE)
    (fixtures,) = schedule.stages(terms, SECRET, None)
    meetings, seated = Counter(tuple(fixture.players) for fixture in fixtures), max(entrants, 2)
    assert schedule.sizes(terms) == [(entrants, each, len(fixtures))]
    assert len(meetings) == seated * (seated - 1) and set(meetings.values()) == {each // 2 // (seated - 1)}
    for first, second in zip(fixtures[::2], fixtures[1::2], strict=True):
        assert first.players == first.players[:2] * 2 == second.players[::-1] and first.info.deal == second.info.deal
    assert len({fixture.info.deal for fixture in fixtures}) == len(fixtures) // 2
