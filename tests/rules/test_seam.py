"""What the dealer, the records and the statistics do for a game that is unlike Hearts."""

import json
from dataclasses import replace
from random import Random

import pytest

from arena.core.errors import ArenaError, CheckError
from arena.core.registry import PLAIN, RULE_SETS
from arena.results.records.checking import check_game
from arena.results.records.export import to_json, to_line
from arena.results.records.reading import from_line
from arena.results.records.run import Stage, Terms
from arena.results.stats.standings import Scope, standings
from arena.results.stats.summaries import Summaries
from tests.games import RandomSeat, seated_game


def game_of(rules, answers, number=1):
    return seated_game([RandomSeat(name, Random(number), answers) for name in "abcd"], number, rules)


@pytest.mark.parametrize(
    ("totals", "forfeits", "places"),
    [
        ([90, 40, 90, 40], [], [1, 3, 1, 3]),
        ([40, 40, 40, 40], [], [1, 1, 1, 1]),
        ([90, 40, 90, 40], [2], [3, 1, 3, 1]),
        ([90, 40, 90, 40], [0, 1], [3, 3, 3, 3]),
    ],
)
def test_partners_are_placed_together(whist, totals, forfeits, places):
    assert whist.places(totals, forfeits) == places


def test_an_export_holds_what_format_1_could_not(whist):
    line = to_line(game_of(whist, ["BID"]))
    game, points = json.loads(line), {points for record in json.loads(line)["rounds"] for points in record["points"]}
    assert (game["format"], game["rules"], game["seats"][0]["answers"]) == (2, "test-whist", ["BID"])
    assert len(game["rounds"]) == 20 and min(points) < 0 and max(points) > 255
    assert any(not record["plays"] for record in game["rounds"]) and to_line(from_line(line)[0]) == line


def test_a_plain_export_says_nothing_of_rules_or_answers():
    game = to_json(game_of(PLAIN, ["PASS"]))
    assert game["format"] == 1 and "rules" not in game and "answers" not in game["seats"][0]


def test_rules_that_this_release_lacks_are_from_a_newer_one(whist, monkeypatch):
    line, terms = to_line(game_of(whist, [])), Terms({"a": "00"}, [], [Stage("all", 4)], {}, whist)
    assert terms.commitment(b"") != replace(terms, rules=PLAIN).commitment(b"")
    monkeypatch.delitem(RULE_SETS, whist.name)
    with pytest.raises(ArenaError, match="'test-whist', from a newer release"):
        from_line(line)
    with pytest.raises(ArenaError, match="newer release"):
        Terms.from_json(terms.to_json())


def test_a_seat_that_was_not_asked_must_have_done_as_duck_does(whist):
    game = game_of(whist, ["PASS", "BID"])
    prompts = [sum(seat.turns for seat in each.seats) for each in (game, game_of(whist, []))]
    assert prompts[0] > prompts[1]
    played = 8 * sum(len(record.actions) > 4 for record in game.rounds)
    with pytest.raises(CheckError, match="is not asked, so"):
        check_game(replace(game, seats=[game.seats[0]._replace(answers=(), turns=played), *game.seats[1:]]))


def test_the_side_that_scores_more_is_the_stronger(whist):
    games = [game_of(whist, ["PASS", "BID"], number) for number in (1, 2)]
    lead = sum(game.scores[0] - game.scores[1] for game in games)
    rows = standings(Summaries.of(games), Scope("match", 1, rules=whist))
    assert lead and {row.name for row in rows[:2]} == ({"a", "c"} if lead > 0 else {"b", "d"})
    assert rows[0].strength - rows[-1].strength == pytest.approx(abs(lead) / 40, rel=0.02)
