"""Every page, by keyboard and under axe-core."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.browsing import DESKTOP, PHONE, Mouse, button, checked_page, next_question, press
from tests.web.viewing import api

pytestmark = [pytest.mark.slow, pytest.mark.timeout(400)]
STOPS = """() => [...document.querySelectorAll("a[href], button, input, select, summary, [tabindex]")].filter(node =>
    !node.matches("[tabindex='-1'], [inert], [inert] *") && node.checkVisibility({visibilityProperty: true}))"""


def every_page(page, server, contest_url, contest_games):
    """Opens each in turn, and gives its name."""
    faulty = next(game for game in contest_games if game.faults)
    fault = faulty.faults[0]
    server.connect("early games=1").play_to("BYE")
    server.connect("alice against=duck rules=belote answers=BID").prompt()
    live = api(server.url, "arena")["server"]["tables"][0]["id"]
    marks = {
        f"{contest_url}#/": ".featured .seat",
        f"{contest_url}#/games": ".game-row",
        f"{contest_url}#/standings": ".series",
        f"{contest_url}#/bot/Clumsy": ".notes",
        f"{contest_url}#/bot/broken": ".notice",
        f"{contest_url}#/game/{faulty.id}/round/{fault.round}/trick/{fault.trick}/seat/{fault.seat}": ".callout b",
        f"{contest_url}#/game/1/round/1/score": ".tally h2",
        f"{contest_url}#/final": ".title-card",
        f"{contest_url}#/final/2": ".scoreboard li",
        f"{contest_url}#/final/podium": ".podium h1",
        f"{server.url}#/": ".tile",
        f"{server.url}#/table/{live}": ".badge.live",
        f"{server.url}#/play": "form",
        f"{server.url}#/play/belote/table/friends": "form",
    }
    for url, mark in marks.items():
        page.goto(url)
        page.wait_for_selector(mark)
        if url.endswith("final/2"):
            press(page, " ")
        yield url.partition("#")[2]
    button(page, "Sit down").click()
    server.connect("bot table=friends rules=belote")
    expect(page.get_by_label("Your partner")).to_be_visible()
    yield "gathering"
    button(page, "Deal").click()
    next_question(page)
    yield "bidding"
    page.goto(f"{server.url}#/play/standard/against/duck")
    page.wait_for_selector(".notice")
    yield "another game"
    button(page, "Give it up for this one").click()
    page.wait_for_selector("[data-offer=pass]")
    yield "passing"
    press(page, *"++++")
    for _ in range(3):
        Mouse(page).answer(next_question(page))
    next_question(page)
    press(page, "l")
    yield "playing"


def test_tab_goes_once_through_every_control_of_every_page_and_shows_where_it_is(
    serve, page, contest_url, contest_games
):
    for name in every_page(page, serve("--move-ms", 0, "--fill-after", 0, web=True), contest_url, contest_games):
        count = page.evaluate(f"(window.stops = ({STOPS})()).length")
        seen = []
        for _ in range(count + 2):
            press(page, "Tab")
            seen.append(page.evaluate("stops.indexOf(document.activeElement)"))
            outline = page.evaluate("getComputedStyle(document.activeElement).outlineStyle")
            assert seen[-1] < 0 or outline != "none", name
        assert count and set(seen) >= set(range(count)), name


def test_the_pages_keys_work_from_the_speed_menu(page, contest_url):
    for address in ("game/1", "final/1"):
        page.goto(f"{contest_url}#/{address}")
        expect(page.locator(".progress")).to_contain_text("Round 1")
        page.get_by_label("Speed").focus()
        press(page, "ArrowDown")
        expect(page.get_by_label("Speed")).to_have_value("2")
        press(page, "+", "PageDown", "PageDown")
        expect(page.get_by_label("Speed")).to_have_value("4")
        expect(page.locator(".progress")).to_contain_text("Round 3" if address == "game/1" else "Round 2")
        press(page, "Tab")
        expect(page.get_by_label("Full screen")).to_be_focused()


@pytest.mark.parametrize(("scheme", "size"), [("light", DESKTOP), ("dark", PHONE)], ids=str)
def test_axe_finds_no_serious_fault(serve, browser, contest_url, contest_games, scheme, size):
    server, found = serve("--move-ms", 0, "--fill-after", 0, web=True), []
    with checked_page(browser, size, color_scheme=scheme) as page:
        for name in every_page(page, server, contest_url, contest_games):
            results = Axe().run(page, options={"preload": False}).response
            assert results["passes"]
            found += [
                (name, fault["id"], node["html"][:100], node["failureSummary"][:220])
                for fault in results["violations"]
                for node in fault["nodes"][:2]
                if fault["impact"] in ("serious", "critical")
            ]
    assert found == []
