"""Pages that stay open while the server goes on, stops and comes back; and addresses that lead nowhere."""

import re
from dataclasses import replace
from random import Random
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from arena.results.store.database import Database
from arena.results.store.games import add_games
from tests.games import RandomSeat, seated_game
from tests.support import Server, arena, meanwhile, rewind
from tests.web.browsing import DESKTOP, allow_failed_requests, button, resize
from tests.web.viewing import api, watching

pytestmark = pytest.mark.slow


def test_the_front_page_turns_from_an_old_game_to_a_quick_bots_and_its_lists_keep_still(serve, page):
    server = serve(web=True)
    server.connect("early against=duck games=12").play_to("BYE")
    resize(page, DESKTOP)
    page.goto(server.url)
    expect(page.locator(".featured .seat", has_text="early")).to_be_visible()
    page.evaluate("""() => {
        const places = () => [...document.querySelectorAll(".panel")].map(node => node.getBoundingClientRect().top);
        window.layouts = new Set();
        setInterval(() => layouts.add(places().join()), 30);
    }""")
    meanwhile(server.connect("quick against=fox").play_to, "BYE")
    expect(page.locator(".featured .seat", has_text="quick")).to_be_visible()
    game = page.locator(".featured a").inner_text().split()[-1]
    for _ in range(3):
        expect(page.locator(".game-row b").first).not_to_have_text(page.locator(".game-row b").first.inner_text())
    assert page.locator(".featured a").inner_text().split()[-1] == game
    assert len(page.evaluate("[...layouts]")) == 1
    allow_failed_requests(page)


def test_the_list_of_games_takes_in_new_ones_and_keeps_the_readers_place(page, tmp_path):
    game = seated_game([RandomSeat(name, Random(1)) for name in "abcd"])

    def store(*numbers):
        infos = [game.info._replace(id=number, set=number) for number in numbers]
        add_games(database, [replace(game, info=info) for info in infos])

    with Database(tmp_path / "a.db", "write") as database:
        store(*range(1, 121))
        with watching(tmp_path / "a.db") as url:
            page.goto(f"{url}#/games")
            expect(page.locator(".title p")).to_contain_text("120 games")
            store(121)
            expect(page.locator(".title p")).to_contain_text("121 games")
            expect(page.locator(".game-row b").first).to_have_text("Game 121")

            button(page, "Older games").click()
            row = page.locator("[href='#/game/40']")
            row.evaluate("node => node.scrollIntoView({block: 'center'})")
            place = row.bounding_box()
            store(122, 123)
            expect(button(page, "Show 2 new games")).to_be_visible()
            row.click()
            expect(page.locator("h1")).to_have_text("Game 40")
            page.go_back()
            expect(row).to_be_focused()
            assert row.bounding_box() == pytest.approx(place, abs=1)
            button(page, "Show 2 new games").click()
            expect(page.locator(".game-row b").first).to_have_text("Game 123")
            expect(page.locator(".game-row").first).to_be_in_viewport()
            page.goto("about:blank")


def test_a_stopped_server_is_spoken_of_and_after_it_a_dead_table_gives_way(page, tmp_path):
    front = page.context.new_page()
    with Server(tmp_path, "--move-ms", 0, web=True) as server:
        server.connect("alice against=duck").prompt()
        page.goto(f"{server.url}#/table/1")
        expect(page.locator(".badge")).to_have_text("Live")
        front.goto(server.url)
        expect(front.locator(".featured .seat", has_text="alice")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("out of reach")
    expect(front.locator(".featured, .tile").locator("visible=true")).to_have_count(0)

    port = urlsplit(server.url).port
    with Server(tmp_path, "--web-port", port, "--move-ms", 0, web=True) as server:
        expect(page.get_by_role("alert")).to_be_hidden()
        expect(page.locator(".notice p")).to_contain_text("Game 1 was abandoned before its end")
        expect(front.locator(".welcome")).to_be_visible()
        expect(front.locator(".featured")).to_be_hidden()
        bob = server.connect("bob against=duck games=1")
        for each in (page, front):
            expect(each.locator(".seat", has_text="bob")).to_be_visible()
        bob.play_to("END")
        last = api(server.url, "games")["games"][0]["id"]
        for number, reason in {1: "no game with that id was played to its end", 9999: f"go up to {last}"}.items():
            page.goto(f"{server.url}#/game/{number}")
            expect(page.locator(".notice p")).to_have_text(re.compile(f"^There is no game {number}; .*{reason}.$"))
    page.get_by_role("link", name="Games", exact=True).click()
    expect(page.locator("h1")).to_have_text("Waiting for the server")
    with Server(tmp_path, "--web-port", port, web=True):
        expect(page.locator(".game-row")).to_contain_text("bob")
        allow_failed_requests(page)


def test_a_place_that_a_game_does_not_have(page, contest_url, contest_games):
    reasons = {
        "game/1/round/99": f"Game 1 has {len(contest_games[0].rounds)} rounds, so there is no round 99.",
        "game/1/round/0/score": "so there is no round 0.",
        "game/1/round/2/card/53": "Round 2 of game 1 has 52 cards, so there is no card 53.",
        "game/1/round/2/trick/14/seat/0": "has 13 tricks, so there is no trick 14.",
        "game/1/round/2/pass/1": "has no pass/1.",
        "final/9": "The final has 4 games, so there is no game 9.",
    }
    for address, reason in reasons.items():
        page.goto(f"{contest_url}#/{address}")
        expect(page.locator(".notice p")).to_contain_text(reason)


def test_a_bots_page_comes_with_its_first_game_and_keeps_up(serve, page):
    server = serve(web=True)
    page.goto(f"{server.url}#/bot/alice")
    expect(page.locator("h1")).to_have_text("Not in this deck")
    for games in ("1", "2"):
        server.connect("alice against=duck games=1").play_to("BYE")
        expect(page.locator(".figures dd").first).to_have_text(games)
    expect(page.locator(".game-row")).to_have_count(2)
    allow_failed_requests(page)


def test_a_game_that_is_kept_back_opens_when_its_deals_have_been_played(page, contest, contest_games, tmp_path):
    arena("backup", tmp_path / "a.db", "--db", contest)
    rewind(tmp_path / "a.db", 1)
    with watching(tmp_path / "a.db") as url:
        page.goto(f"{url}#/game/1")
        expect(page.locator("h1")).to_have_text("Not yet")
        with Database(tmp_path / "a.db", "write") as database:
            add_games(database, contest_games[1:4])
        expect(page.locator("h1")).to_have_text("Game 1")
        allow_failed_requests(page)
