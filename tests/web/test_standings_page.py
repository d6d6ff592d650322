"""The standings and the bots' pages, for a class of 40."""

import json

import pytest
from playwright.sync_api import expect

from arena.results.store.database import Database
from arena.results.store.games import add_games, all_games
from arena.results.store.runs import all_runs, finish_run, start_run
from tests.support import arena
from tests.web.browsing import DESKTOP, PHONE, as_shown, resize
from tests.web.viewing import api, watching

pytestmark = pytest.mark.slow


def test_forfeits_are_shown_as_the_command_shows_them(page, course, course_url):
    row = json.loads(arena("standings", "--db", course, "--json").stdout)[-1]
    assert (row["name"], row["faults"], row["forfeits"]) == ("frail", 0, 16)
    resize(page, DESKTOP)
    page.goto(f"{course_url}#/standings")
    expect(page.locator(".standings thead")).to_contain_text("FaultsForfeits")
    frail = page.locator(".standings tr", has_text="frail")
    expect(frail.locator("td").nth(-2)).to_have_text("16")
    resize(page, PHONE)
    expect(frail.get_by_text("16 forfeits")).to_be_visible()


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=str)
def test_like_names_are_told_apart_and_the_charts_say_that_they_are_of_the_top(page, course_url, size):
    resize(page, size)
    page.goto(f"{course_url}#/standings")
    expect(page.locator(".panel h2 small")).to_have_text(["the top 12 of 40", "the top 16 of 40"])
    expect(page.locator(".series text")).to_have_count(12)
    assert len(set(page.locator(".series text").all_text_contents())) == 12
    for place, count in {".rivals thead th": 16, ".rivals tbody th": 16, ".standings .name": 40}.items():
        assert len(set(shown := as_shown(page.locator(place)))) == count, shown
    assert "student_" in as_shown(page.locator(".rivals thead th"))[-1]


def test_qualifiers_are_named_as_a_stage_starts_and_the_card_shark_when_it_has_ended(page, course, tmp_path):
    with Database(course) as database:
        (finished,), games = all_runs(database), list(all_games(database))
    heats = sum(game.info.stage == 1 for game in games)
    finalists = {name for game in games[heats:] for name in game.players}
    with Database(tmp_path / "a.db", "write") as database:
        run = start_run(database, "contest", finished.secret, finished.settings)
        add_games(database, games[: heats + 4])
        with watching(tmp_path / "a.db") as url:
            waiting = finalists - set(games[heats].players)
            assert set(api(url, "standings")["yet_to_play"]) == waiting
            assert min(waiting) in arena("standings", "--db", tmp_path / "a.db").stderr
            headings = ["final", "Qualified for final, and yet to play", "Out after heats"]
            page.goto(url)
            expect(page.locator(".stage th")).to_have_text(headings[:2])
            page.get_by_role("link", name="Standings").click()
            expect(page.locator(".stage th")).to_have_text(headings)
            assert set(page.locator(".standings .name").all_text_contents()[4:12]) == waiting
            expect(page.locator(".crown")).to_have_count(0)

            add_games(database, games[heats + 4 :])
            finish_run(database, run, finished.outcome)
            expect(page.locator(".stage th")).to_have_text(headings[::2])
            champions = [row for row in api(url, "standings")["standings"] if row["rank"] == 1]
            expect(page.locator(".title p")).to_contain_text(f"It has ended, and {len(champions)} bots share the title")
            expect(page.locator(".leader .crown")).to_have_text(["Card Shark"] * len(champions))
            page.goto("about:blank")


def test_a_bots_worst_rounds_are_its_worst_with_moons_marked(page, contest_url, contest_games):
    rounds = [
        (record.points[seat], game.id, number, game.players[record.points.index(0)] if sum(record.points) > 26 else "")
        for game in contest_games
        for seat in range(4)
        for number, record in enumerate(game.rounds, 1)
        if game.players[seat] == "coin"
    ]
    worst = sorted(rounds, key=lambda each: (-each[0], -each[1], each[2]))[:8]
    assert len({game for _, game, _, _ in worst}) < 8 and any(moon for *_, moon in worst)
    page.goto(f"{contest_url}#/bot/coin")
    expect(page.locator(".worst li")).to_have_text(
        [f"{cost}Game {game}, round {number}{moon and f' {moon} shot the moon'}" for cost, game, number, moon in worst]
    )


def test_an_entry_that_was_left_out_is_said_to_be(page, contest_url):
    page.goto(f"{contest_url}#/standings")
    expect(page.locator(".title p")).to_contain_text("It has ended, and ada is the Card Shark.")
    expect(page.locator(".panel", has_text="Left out").locator("li")).to_have_text(["broken"])
    page.goto(f"{contest_url}#/bot/Broken")
    expect(page.locator("h1")).to_have_text("broken was left out")
