"""The final in a presenter's hands, and in a static site."""

import re

import pytest
from playwright.sync_api import expect

from arena.results.store.database import Database
from arena.results.store.games import add_games
from arena.web import site
from tests.games import house_game
from tests.support import arena
from tests.web.browsing import PHONE, allow_failed_requests, button, is_wholly_in_view, press, resize
from tests.web.viewing import watching

pytestmark = pytest.mark.slow
HEADING = ".play header p"


def test_a_second_press_while_the_next_game_loads_skips_nothing(page, contest_url):
    held = []
    page.goto(f"{contest_url}#/final/3")
    expect(page.locator(HEADING)).to_have_text("Game 3 of 4")
    press(page, " ", "n")
    page.route("**/api/games/*", lambda route: held.append(route))
    press(page, "PageDown", "PageDown", "n")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator(HEADING)).to_have_text("Game 4 of 4")
    assert not any("after=4" in url for url in page.asked)


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_the_podium_is_revealed_a_place_at_a_time(page, contest_url, motion):
    page.emulate_media(reduced_motion=motion)
    page.clock.install()
    page.goto(f"{contest_url}#/final")
    expect(button(page, "Deal Space")).to_be_visible()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    press(page, "p")
    shown = page.locator(".block b:visible, .podium h1:visible")
    expect(page.locator(".step")).to_have_count(3)
    expect(shown).to_have_count(0)
    page.clock.run_for(1000)
    expect(shown).to_have_text(["3"])
    press(page, "PageDown")
    expect(shown).to_have_text(["2", "3"])
    for _ in range(2):
        press(page, "PageDown")
        expect(shown).to_have_count(4)


@pytest.mark.parametrize("size", [(1920, 1080), (1024, 768), (800, 360), PHONE], ids=str)
def test_a_title_card_of_twelve_long_names_fits_and_names_its_key(page, course_url, size):
    resize(page, size)
    page.goto(f"{course_url}#/final")
    expect(page.locator(".title-card li")).to_have_count(12)
    expect(page.locator(".title-card kbd")).to_have_text("Space")
    assert is_wholly_in_view(page.locator(".title-card > *, .title-card li"))


def test_a_site_has_all_of_a_final_of_212_games(page, tmp_path):
    arena("match", "fox", "duck", "random", "--games", 212, "--db", tmp_path / "a.db")
    assert site.write_site(tmp_path / "a.db", tmp_path / "site") == (212, [])
    page.goto(f"{(tmp_path / 'site/index.html').as_uri()}#/final/200")
    for number in range(200, 213):
        expect(page.locator(HEADING)).to_have_text(f"Game {number} of 212")
        press(page, "n", "n")
    expect(page.locator(".podium h1")).to_have_text("fox")


def test_a_site_of_a_servers_games_has_a_final_and_says_what_it_lacks(page, tmp_path, monkeypatch):
    monkeypatch.setattr(site, "MOST_FINAL_GAMES", 2)
    with Database(tmp_path / "a.db", "write") as database:
        add_games(database, [house_game(number) for number in range(1, 6)])
    site.write_site(tmp_path / "a.db", tmp_path / "site")
    page.goto((tmp_path / "site/index.html").as_uri())
    expect(page.locator("footer")).to_have_text("This site leaves out 3 of the 5 games of the final, which shows 2.")
    page.get_by_role("link", name="Final").click()
    expect(page.locator(".title-card")).to_be_visible()
    press(page, "n")
    for number in (1, 2):
        expect(page.locator(HEADING)).to_have_text(f"Game {number} of 5")
        press(page, "n", "n")
    expect(page.locator(".gap p")).to_contain_text("does not hold game 3 of the final's 5")
    press(page, " ")
    expect(page).to_have_url(re.compile("podium$"))
    press(page, "b")
    expect(page.locator(HEADING)).to_have_text("Game 2 of 5")
    page.goto(page.url.replace("final/2", "final/4"))
    expect(page.locator(".gap p")).to_contain_text("does not hold game 4")
    allow_failed_requests(page)


def test_page_up_from_a_sites_podium_goes_to_its_last_game(page, contest, tmp_path):
    site.write_site(contest, tmp_path / "site")
    page.goto(f"{(tmp_path / 'site/index.html').as_uri()}#/final/podium")
    page.wait_for_selector(".podium")
    press(page, "PageUp")
    expect(page.locator(HEADING)).to_have_text("Game 4 of 4")


@pytest.mark.parametrize("leaders", [[], ["fox"]], ids=["first", "second"])
def test_all_who_tie_are_on_the_podium_and_at_their_rank_in_the_chart(page, tmp_path, leaders):
    tied, rank = [f"duck_{letter}" for letter in "abcdef"], 1 + len(leaders)

    def with_tie(route):
        answer = route.fetch().json()
        ranks = dict.fromkeys(leaders, 1) | dict.fromkeys(tied, rank)
        if "bots" in answer:
            answer["bots"] = [{"name": name, "ranks": [each] * len(answer["games"])} for name, each in ranks.items()]
        elif answer["standings"]:
            answer["standings"] = [
                answer["standings"][0] | {"name": name, "rank": each} for name, each in ranks.items()
            ]
        route.fulfill(json=answer)

    arena("match", "fox", "duck", "--games", 12, "--db", tmp_path / "a.db")
    page.route(re.compile("api/(final|history)"), with_tie)
    with watching(tmp_path / "a.db") as url:
        page.goto(f"{url}#/final/podium")
        expect(page.locator(f".step.rank-{rank} .name")).to_have_text(tied)
        page.goto(f"{url}#/standings")
        expect(page.locator(".series text")).to_have_text([*leaders, *tied])
        rules, ends, labels = (
            page.locator(selector).evaluate_all(
                "(nodes, key) => nodes.map(node => Number(node.getAttribute(key)))", key
            )
            for selector, key in ((".chart .rule", "y1"), (".series circle:last-of-type", "cy"), (".series text", "y"))
        )
        assert {label - end for label, end in zip(labels, ends, strict=True)} == {5} and len(set(ends)) == len(ends)
        assert sum(ends[len(leaders) :]) / 6 == rules[rank - 1] and max(ends) < rules[rank] - 15
        allow_failed_requests(page)
